"""Charts that are to be compared, put on the same scales."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from reports.charts import Chart, Curves, HeatMap, Histograms, Intervals, Scatter, Stacks, ends_of

_SPANNED = Intervals, HeatMap, Scatter, Stacks


def _extent(chart: Chart) -> list[float]:
    """The values that the chart's scale has to cover."""
    match chart:
        case HeatMap():
            values = [tile.value for tile in chart.tiles.values() if tile.value is not None]
        case Intervals():
            marked = (mark.estimate for mark in chart.marks)
            values = ends_of(one for one in marked if one and one["mean"] >= chart.floor)
        case Curves():
            values = ends_of(one for series in chart.series for one in series.points.values())
        case Scatter():
            values = [height for _, height in chart.dots]
        case Stacks():
            values = chart.lengths
        case _:
            return []
    return [*values, *chart.span]


def on_one_scale(charts: Sequence[Chart]) -> list[Chart]:
    """The charts are of one kind, and of one measure."""
    values = [value for chart in charts for value in _extent(chart)]
    span = [min(values), max(values)] if values else []
    histograms = [chart for chart in charts if isinstance(chart, Histograms)]
    compared = [rows for chart in histograms for rows in chart.compared or [chart.rows]]
    has_line = any(isinstance(chart, Curves) and chart.vertical_line for chart in charts)

    def scaled(chart: Chart) -> Chart:
        if isinstance(chart, Histograms):
            return replace(chart, compared=compared)
        if isinstance(chart, Curves):
            return replace(chart, span=span, has_name_strip=has_line)
        return replace(chart, span=span) if isinstance(chart, _SPANNED) else chart

    return [scaled(chart) for chart in charts]


def namesakes_on_one_scale(versions: Sequence[Sequence[Chart]]) -> list[list[Chart]]:
    """Each version's charts, with those of one name sharing their scales."""
    by_name = defaultdict(list)
    for charts in versions:
        for chart in charts:
            by_name[chart.name].append(chart)
    scaled = {name: iter(on_one_scale(charts)) for name, charts in by_name.items()}
    return [[next(scaled[chart.name]) for chart in charts] for charts in versions]
