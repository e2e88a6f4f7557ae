"""A `whatif`'s cells from the best to the worst, however many there are."""

import math
from collections.abc import Callable, Sequence

from reports.aims import Aim
from reports.charts import NO_DIFFERENCE, Chart, Intervals, Mark, ends_of
from reports.claims import side
from reports.tables import Row
from reports.wording import listed

MOST_AT_EACH_END = 12
_MOST_NAMED = 5
Label = Callable[[Row], str]


def ranked(aim: Aim, rows: Sequence[Row]) -> list[Row]:
    """The clear gains, the unclear, and the clear losses, and then those with too few cases."""

    def place(row: Row) -> tuple[float, float]:
        effect = row[aim.key]
        return (-aim.sign * side(effect), -aim.sign * effect["mean"]) if effect else (math.inf, 0)

    return sorted(rows, key=place)


def clear_gains_and_losses(aim: Aim, rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The clear gains and the clear losses, each with the largest first."""
    order = ranked(aim, rows)
    gains = [row for row in order if side(row[aim.key]) * aim.sign > 0]
    losses = [row for row in order if side(row[aim.key]) * aim.sign < 0]
    return gains, losses[::-1]


def best_and_worst(aim: Aim, rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The best and the worst of those measured. If they are few, the first list has them all."""
    measured = [row for row in ranked(aim, rows) if row[aim.key]]
    if len(measured) <= 2 * MOST_AT_EACH_END:
        return measured, []
    return measured[:MOST_AT_EACH_END], measured[-MOST_AT_EACH_END:]


def ranked_charts(aim: Aim, rows: Sequence[Row], label: Label) -> list[Chart]:
    best, worst = best_and_worst(aim, rows)
    # One scale for both, or the best and the worst would look alike.
    span = ends_of(row[aim.key] for row in best + worst)
    return [
        Intervals(
            name,
            f"Change in {aim.change_title}",
            aim.change,
            [Mark(label(row), row[aim.key]) for row in shown],
            NO_DIFFERENCE,
            span=span,
        )
        for name, shown in (("effects", best), ("worst_effects", worst))
        if shown
    ]


def which_are_drawn(aim: Aim, rows: Sequence[Row]) -> str:
    """A sentence to end a caption with, if the charts leave some rows out."""
    if not best_and_worst(aim, rows)[1]:
        return ""
    each = MOST_AT_EACH_END
    return f" The charts have the {each} best and the {each} worst, with clear ones taken first."


def first_few(labels: Sequence[str]) -> str:
    shown = labels if len(labels) <= _MOST_NAMED + 1 else labels[:_MOST_NAMED]
    rest = [f"{len(labels) - len(shown):,} more in the table"] if len(shown) < len(labels) else []
    return listed([*(f"“{label}”" for label in shown), *rest])


def better_side(aim: Aim) -> str:
    return "Right" if aim.sign > 0 else "Left"
