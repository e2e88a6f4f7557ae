"""Regrouping a summary's rows for charts and tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from reports.charts import Series
from reports.palette import strategy_colours
from reports.story import Summary
from reports.tables import Column, Row


def series_of(rows: Iterable[Row], group: str, along: str, value: str) -> dict[Any, dict[Any, Any]]:
    """`value` by `group`, and then by `along`."""
    found: dict[Any, dict[Any, Any]] = defaultdict(dict)
    for row in rows:
        found[row[group]][row[along]] = row[value]
    return dict(found)


def by_strategy(summary: Summary, rows: Iterable[Row], along: str, value: str) -> list[Series]:
    colours = strategy_colours(summary)
    found = series_of(rows, "strategy", along, value)
    return [Series(name, points, colours[name]) for name, points in found.items()]


def means(points: dict[Any, Any]) -> dict[Any, float]:
    return {place: estimate["mean"] for place, estimate in points.items() if estimate}


def stacked(rows: Sequence[Row], parts: Sequence[Column], colours: Sequence[str]) -> list[Series]:
    """Columns of a table that has a row for each strategy, as the parts of stacked bars."""
    return [
        Series(part.heading, means({row["strategy"]: row[part.key] for row in rows}), colour)
        for part, colour in zip(parts, colours, strict=False)
    ]
