"""The cells of a `whatif`, in the forms that every question shares."""

from collections.abc import Callable, Sequence

from reports.charts import NO_DIFFERENCE, Intervals, Mark, Tile
from reports.claims import side
from reports.story import Summary
from reports.tables import Column, Row, Table
from reports.units import CHANGE, COUNT, SHARE_CHANGE
from reports.wording import heading

TOO_FEW = "too few"
EFFECT = "Change in win share, percentage points"


def effects_table(summary: Summary, name: str, title: str, rows: Sequence[Row]) -> Table:
    keys = [key for key in summary["coordinates"] if any(key in row for row in rows)]
    columns = [
        *(Column(key, heading(key)) for key in keys),
        Column("cases", "Cases", COUNT),
        Column("win_share", "Win share, % points", SHARE_CHANGE, TOO_FEW),
        Column("score", "Score", CHANGE, TOO_FEW),
    ]
    scarce = any(row["too_few"] for row in rows)
    return Table(name, title, columns, rows, too_few_note(summary) if scarce else "")


def too_few_note(summary: Summary) -> str:
    return f'"{TOO_FEW}" marks a cell with fewer than {summary["fewest_cases"]} cases.'


def effects_chart(name: str, rows: Sequence[Row], label: Callable[[Row], str]) -> Intervals:
    marks = [Mark(label(row), row["win_share"]) for row in rows]
    return Intervals(name, EFFECT, SHARE_CHANGE, marks, NO_DIFFERENCE)


def effect_tile(row: Row) -> Tile:
    """Grey where the effect is too close to call."""
    effect = row["win_share"]
    return Tile(effect["mean"], faint=not side(effect)) if effect else Tile(None, text="few")


def effect_findings(rows: Sequence[Row], subject: Callable[[Row], str]) -> list[str]:
    """A sentence for each row that has enough cases, the clear effects first."""
    clear, unclear = [], []
    for row in rows:
        if not (effect := row["win_share"]):
            continue
        if sign := side(effect, among=len(rows)):
            verb = "gains" if sign > 0 else "costs"
            clear.append(f"{subject(row)} {verb} {SHARE_CHANGE.size(effect)} of win share.")
        else:
            caution = f", which among {len(rows)} comparisons may be chance" * bool(side(effect))
            unclear.append(
                f"{subject(row)} makes no clear difference to the win share: "
                f"{SHARE_CHANGE.phrase(effect)}{caution}."
            )
    return clear + unclear
