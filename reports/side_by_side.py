"""Two versions of a section as one, with each chart beside its twin and on the same scale."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from reports.charts import Chart, Curves, HeatMap, Intervals
from reports.story import Section
from reports.tables import Table

Named = TypeVar("Named", Chart, Table)


def _extent(chart: Chart) -> list[float]:
    if isinstance(chart, HeatMap):
        return [tile.value for tile in chart.tiles.values() if tile.value is not None]
    estimates = []
    if isinstance(chart, Intervals):
        estimates = [
            m.estimate for m in chart.marks if m.estimate and m.estimate["mean"] >= chart.floor
        ]
    elif isinstance(chart, Curves):
        estimates = [found for series in chart.series for found in series.points.values() if found]
    return [end for found in estimates for end in (found["low"], found["high"])]


def _twins(first: list[Named], second: list[Named]) -> Iterator[list[tuple[int, Named]]]:
    """By name, with the version that each is from. Those that have no twin come last."""
    by_name: dict[str, list[tuple[int, Named]]] = {}
    for version, items in enumerate((first, second)):
        for item in items:
            by_name.setdefault(item.name, []).append((version, item))
    yield from sorted(by_name.values(), key=lambda twins: -len(twins))


def beside(first: Section | None, second: Section | None, labels: tuple[str, str]) -> Section:
    """One of them may be missing."""
    known = second or first
    assert known
    empty = Section("", "", [], [])
    before, after = first or empty, second or empty
    charts: list[Chart] = []
    for twins in _twins(list(before.charts), list(after.charts)):
        values = [value for _, chart in twins for value in _extent(chart)]
        for version, chart in twins:
            if values and isinstance(chart, Intervals | Curves | HeatMap):
                chart = replace(chart, span=[*chart.span, min(values), max(values)])
            name = f"{chart.name}_{version + 1}"
            measure = f"{labels[version].capitalize()}: {chart.measure}"
            charts.append(replace(chart, name=name, measure=measure))
    tables = []
    for pair in _twins(list(before.tables), list(after.tables)):
        for version, table in pair:
            label = labels[version]
            tables.append(
                replace(table, name=f"{table.name}_{label}", title=f"{table.title}, {label}")
            )
    return Section(known.title, known.caption, charts, tables)
