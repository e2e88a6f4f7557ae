"""A sweep's charts: curves for one axis, and heat maps for two."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from reports.aims import aim_of
from reports.charts import Chart, Curves, HeatMap, Reference, Series, ends_of, tile_of
from reports.commands.sweep.axes import axes_of, is_own_setting, own_value
from reports.commands.sweep.measures import (
    OVER_FAIR,
    SEAT_GAP,
    STRATEGY_SCORE,
    WIN_SHARE,
    Measure,
    Track,
)
from reports.options import Option
from reports.palette import INK, NEUTRAL, SLATES, strategy_colours
from reports.scales import on_one_scale
from reports.story import Summary
from reports.tables import Row
from reports.units import Unit, with_unit
from simulate.core.parsing import as_text

_LONGEST_LABEL = 44
_FIRST_SETTING = {"mean": 0, "low": 0, "high": 0, "side": 0}


class _Plot(NamedTuple):
    name: str
    title: str
    key: str
    unit: Unit
    reference: Reference | None
    span: Sequence[float] = ()
    two_sided: bool = True
    is_change: bool = False


def _chart_name(measure: Measure) -> str:
    return {OVER_FAIR: WIN_SHARE.key, STRATEGY_SCORE: "strategy_score"}.get(measure, measure.key)


def levels(summary: Summary, tracks: Sequence[Track]) -> list[Chart]:
    """Charts of the measure itself at each setting."""
    measure, reference = tracks[0].measure, None
    if measure is WIN_SHARE:
        reference = aim_of(summary).fair
    elif measure.unit.noun:
        reference = Reference(0, "fair share")
    if measure.key == SEAT_GAP.key:
        reference = Reference(0, "equal seats" if measure is SEAT_GAP else "equal teams")
    plot = _Plot(_chart_name(measure), measure.title, measure.key, measure.unit, reference)
    if measure.key == SEAT_GAP.key:
        plot = plot._replace(span=[0], two_sided=False)
    return _charts(summary, tracks, plot)


def changes(summary: Summary, tracks: Sequence[Track]) -> list[Chart]:
    """Charts of the change from the first setting, on which the findings rest."""
    measure, first = tracks[0].measure, tracks[0].rows[0]
    if len(summary["settings"]) == 1 or measure is OVER_FAIR or not first[measure.key]:
        return []
    # The axis spans at least the measure's own interval. Zoomed in further, a change that is
    # known to be tiny would fill the chart, and look uncertain.
    reach = (first[measure.key]["high"] - first[measure.key]["low"]) / 2
    plot = _Plot(
        f"{_chart_name(measure)}_change",
        f"Change in {measure.title.lower()}",
        measure.change_key,
        measure.change,
        Reference(0, f"as at {first['setting']}"),
        [-reach, reach],
        is_change=True,
    )
    return _charts(summary, tracks, plot)


def _charts(summary: Summary, tracks: Sequence[Track], plot: _Plot) -> list[Chart]:
    if len(summary["axes"]) == 1:
        return [_curves(summary, tracks, plot)]
    return on_one_scale([_heat_map(summary, track, plot, n) for n, track in enumerate(tracks, 1)])


def _estimate(summary: Summary, row: Row, plot: _Plot) -> Any:
    """None where a metric had too few cases, or the first setting no such seat."""
    is_first = row["setting"] == summary["settings"][0]["setting"]
    return _FIRST_SETTING if is_first and plot.is_change else row[plot.key]


def _curves(summary: Summary, tracks: Sequence[Track], plot: _Plot) -> Curves:
    (axis,) = axes_of(summary)
    colours = strategy_colours(summary)
    series = [
        Series(
            track.strategy,
            {row["values"][axis.name]: _estimate(summary, row, plot) for row in track.rows},
            colours.get(track.strategy, SLATES[number % 3] if track.strategy else NEUTRAL),
        )
        for number, track in enumerate(tracks)
    ]
    title, own = with_unit(plot.title, plot.unit), own_value(summary, axis)
    marked = None if own is None else Reference(own, axis.whose)
    along = _axis_label(axis)
    return Curves(plot.name, title, plot.unit, along, series, plot.reference, plot.span, marked)


def _axis_label(axis: Option) -> str:
    """With its meaning, if there is room for that."""
    label = f"{axis.name}: {axis.meaning}"
    is_described = axis.description and not axis.strategy
    return label if is_described and len(label) <= _LONGEST_LABEL else axis.name


def _heat_map(summary: Summary, track: Track, plot: _Plot, number: int) -> HeatMap:
    (across, columns), (down, rows) = summary["axes"].items()
    estimates, tiles = {}, {}
    for row in track.rows:
        place = columns.index(row["values"][across]), rows.index(row["values"][down])
        estimates[place] = _estimate(summary, row, plot)
        outline = INK if is_own_setting(summary, row) else None
        tiles[place] = tile_of(estimates[place])._replace(outline=outline)
    title = with_unit(plot.title, plot.unit)
    return HeatMap(
        f"{plot.name}_{number}" if track.strategy else plot.name,
        f"{title}: {track.strategy}" if track.strategy else title,
        plot.unit,
        columns=[as_text(value) for value in columns],
        rows=[as_text(value) for value in rows],
        tiles=tiles,
        x_label=across,
        y_label=down,
        centre=plot.reference.value if plot.reference and plot.two_sided else None,
        # A scale as wide as the intervals keeps mere noise from looking like a pattern.
        span=[*plot.span, *ends_of(estimates.values())],
    )
