"""Figures are measured in interleaved rounds, and judged only as ratios within one round."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from rich.console import Console
from rich.table import Table

Figures = dict[str, float]


@dataclass(frozen=True)
class Probe:
    name: str
    measure: Callable[[], Figures]  # by unit, such as "games/s"


@dataclass(frozen=True)
class Target:
    """`ours` over `yardstick`. Less is better where the aim lies below what must be reached."""

    name: str
    ours: str
    yardstick: str | None  # None for a figure that is judged as it stands
    must: float | None
    aim: float | None
    style: str = ".2f"
    is_a_limit: bool = False  # less is better, though it has no aim to say so

    def in_round(self, figures: Figures) -> float:
        return figures[self.ours] / (figures[self.yardstick] if self.yardstick else 1)

    def verdict(self, value: float) -> str:
        is_less_better = self.aim is not None and self.must is not None and self.aim < self.must
        reaches = operator.le if is_less_better or self.is_a_limit else operator.ge
        if self.aim is not None and reaches(value, self.aim):
            return "aim"
        return "ok" if self.must is None or reaches(value, self.must) else "MISS"


@dataclass(frozen=True)
class Suite:
    probes: Sequence[Probe]
    targets: Sequence[Target]


def one_round(suite: Suite) -> Figures:
    figures: Figures = {}
    for probe in suite.probes:
        figures |= {f"{probe.name}, {unit}": value for unit, value in probe.measure().items()}
    return figures


def _table(first: str, *others: str) -> Table:
    table = Table(first, box=None, pad_edge=False)
    for heading in others:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def show(suite: Suite, rounds: list[Figures], console: Console) -> bool:
    """Print the medians, and say whether all that was measured reaches its target."""
    figures = _table("figure", "median")
    for name in rounds[0]:
        value = median(figures[name] for figures in rounds)
        figures.add_row(
            name,
            f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value < 1 else f"{value:.2f}",
        )
    targets, verdicts = _table("target", "median", "range", "must", "aim", ""), []
    for target in suite.targets:
        if target.ours not in rounds[0]:
            continue
        bars = ["" if bar is None else f"{bar:g}" for bar in (target.must, target.aim)]
        if target.yardstick and target.yardstick not in rounds[0]:
            targets.add_row(target.name, "no yardstick", "", *bars)
            continue
        values = [target.in_round(figures) for figures in rounds]
        verdicts.append(target.verdict(median(values)))
        spread = f"{min(values):.2f} to {max(values):.2f}" if len(values) > 1 else ""
        targets.add_row(
            target.name, f"{median(values):{target.style}}", spread, *bars, verdicts[-1]
        )
    console.print(figures, "", targets, "")
    return "MISS" not in verdicts
