"""A sweep's table of one measure, with a row for each setting."""

from collections.abc import Sequence

from reports.commands.sweep.measures import OVER_FAIR, WIN_SHARE, Measure
from reports.story import Summary
from reports.tables import Column, Row, Table
from reports.units import SHARE_CHANGE, with_unit


def table(
    summary: Summary, name: str, measure: Measure, rows: Sequence[Row], *labels: Column
) -> Table:
    last = Column(measure.change_key, with_unit("Change", measure.change), measure.change)
    if OVER_FAIR.key in rows[0] and measure is WIN_SHARE:
        last = Column(OVER_FAIR.key, with_unit("Minus fair", SHARE_CHANGE), SHARE_CHANGE)
    columns = [
        # A colon keeps an option's name from hiding a measure's.
        *(Column(f"vary:{axis}", axis) for axis in summary["axes"]),
        *labels,
        Column(measure.key, with_unit(measure.title, measure.unit), measure.unit),
        last,
    ]
    flat = [{**row, **{f"vary:{k}": v for k, v in row["values"].items()}} for row in rows]
    title = measure.title + "".join(f" by {label.heading.lower()}" for label in labels)
    return Table(name, title, columns, flat)
