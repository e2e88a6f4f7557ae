"""What there is to say about a result, before it is laid out for a terminal or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from reports.charts import Chart
from reports.tables import Table
from reports.wording import counted

Summary = Mapping[str, Any]


@dataclass(frozen=True)
class Section:
    title: str
    caption: str  # how to read the charts
    charts: Sequence[Chart]
    tables: Sequence[Table]


@dataclass
class Story:
    findings: list[str] = field(default_factory=list)  # the first is the answer
    sections: list[Section] = field(default_factory=list)
    brief: list[Table] = field(default_factory=list)  # the tables that a terminal shows
    verbatim: list[tuple[str, str]] = field(default_factory=list)  # (title, text never to wrap)
    asides: list[str] = field(default_factory=list)  # findings for which only a page has room
    topic: str = ""  # the page's title, after the game's

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: own + vars(other)[name] for name, own in vars(self).items()})


def scope(summary: Summary) -> str:
    """What was played, in one line."""
    seats = summary.get("axes", {}).get("players", [summary["players"]])
    players = f"{min(seats)} to {max(seats)}" if len(seats) > 1 else seats[0]
    games = f"{counted(summary['games'], 'game')} on {counted(summary['deals'], 'deal')}"
    return f"{players} players, {games}, seed {summary['seed']}"


def interval_note(summary: Summary) -> str:
    if "alpha" in summary:
        level = f"{100 - 100 * summary['alpha']:.10g}%"
        return f"Ranges are {level} confidence sequences, which allow for stopping early."
    return "Ranges are 95% intervals. Claims also allow for the number of comparisons."


PARTIAL = "Partial result: the command was interrupted, and only finished deals are counted."
