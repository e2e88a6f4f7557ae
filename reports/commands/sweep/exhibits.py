"""A sweep's charts and tables: curves for one axis, and heat maps for two."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from reports.charts import Chart, Curves, HeatMap, Reference, Series, parity, tile_of
from reports.commands.sweep.measures import OVER_FAIR, SEAT_GAP, WIN_SHARE, Measure, Track
from reports.palette import NEUTRAL, strategy_colours
from reports.story import Summary
from reports.tables import Column, Row, Table
from reports.units import SHARE_CHANGE, Unit
from simulate.core.settings import as_text

_FIRST_SETTING = {"mean": 0, "low": 0, "high": 0, "side": 0}


class _Plot(NamedTuple):
    name: str
    title: str
    key: str
    unit: Unit
    reference: Reference | None
    span: Sequence[float] = ()
    two_sided: bool = True


def _titled(title: str, unit: Unit) -> str:
    return f"{title}, % points" if unit.noun else title


def table(
    summary: Summary, name: str, measure: Measure, rows: Sequence[Row], *labels: Column
) -> Table:
    last = Column(measure.change_key, _titled("Change", measure.change), measure.change)
    if OVER_FAIR.key in rows[0] and measure is WIN_SHARE:
        last = Column(OVER_FAIR.key, _titled("Minus fair", SHARE_CHANGE), SHARE_CHANGE)
    columns = [
        # A colon keeps an option's name from hiding a measure's.
        *(Column(f"vary:{axis}", axis) for axis in summary["axes"]),
        *labels,
        Column(measure.key, _titled(measure.title, measure.unit), measure.unit),
        last,
    ]
    flat = [{**row, **{f"vary:{k}": v for k, v in row["values"].items()}} for row in rows]
    title = measure.title + "".join(f" by {label.heading.lower()}" for label in labels)
    return Table(name, title, columns, flat)


def levels(summary: Summary, tracks: Sequence[Track]) -> list[Chart]:
    measure, reference = tracks[0].measure, None
    if measure is WIN_SHARE:
        reference = parity(summary["players"])
    elif measure.unit.noun:
        reference = Reference(0, "equal seats" if measure is SEAT_GAP else "fair share")
    name = WIN_SHARE.key if measure is OVER_FAIR else measure.key
    plot = _Plot(name, measure.title, measure.key, measure.unit, reference)
    if measure is SEAT_GAP:
        plot = plot._replace(span=[0], two_sided=False)
    return _charts(summary, tracks, plot)


def changes(summary: Summary, tracks: Sequence[Track]) -> list[Chart]:
    """The paired differences, on which the findings rest."""
    measure, first = tracks[0].measure, tracks[0].rows[0]
    if len(summary["settings"]) == 1 or measure is OVER_FAIR:
        return []
    # The scale is never finer than the measure is known, or no change would look like a vague one.
    reach = (first[measure.key]["high"] - first[measure.key]["low"]) / 2
    plot = _Plot(
        f"{measure.key}_change",
        f"Change in {measure.title.lower()}",
        measure.change_key,
        measure.change,
        Reference(0, f"as at {first['setting']}"),
        [-reach, reach],
    )
    return _charts(summary, tracks, plot)


def _charts(summary: Summary, tracks: Sequence[Track], plot: _Plot) -> list[Chart]:
    if len(summary["axes"]) == 1:
        return [_curves(summary, tracks, plot)]
    return [_heat_map(summary, track, plot, number) for number, track in enumerate(tracks, 1)]


def _estimate(row: Row, plot: _Plot) -> Any:
    return row[plot.key] or _FIRST_SETTING


def _curves(summary: Summary, tracks: Sequence[Track], plot: _Plot) -> Curves:
    (along,), colours = summary["axes"], strategy_colours(summary)
    series = [
        Series(
            track.strategy,
            {row["values"][along]: _estimate(row, plot) for row in track.rows},
            colours.get(track.strategy, NEUTRAL),
        )
        for track in tracks
    ]
    title = _titled(plot.title, plot.unit)
    return Curves(plot.name, title, plot.unit, along, series, plot.reference, plot.span)


def _heat_map(summary: Summary, track: Track, plot: _Plot, number: int) -> HeatMap:
    (across, columns), (down, rows) = summary["axes"].items()
    estimates = {
        (columns.index(row["values"][across]), rows.index(row["values"][down])): _estimate(
            row, plot
        )
        for row in track.rows
    }
    title = _titled(plot.title, plot.unit)
    return HeatMap(
        f"{plot.name}_{number}" if track.strategy else plot.name,
        f"{title}: {track.strategy}" if track.strategy else title,
        plot.unit,
        columns=[as_text(value) for value in columns],
        rows=[as_text(value) for value in rows],
        tiles={place: tile_of(estimate) for place, estimate in estimates.items()},
        across=across,
        down=down,
        centre=plot.reference.value if plot.reference and plot.two_sided else None,
        # A scale as wide as the intervals keeps mere noise from looking like a pattern.
        span=[*plot.span, *(e[end] for e in estimates.values() for end in ("low", "high"))],
    )
