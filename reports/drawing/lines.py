"""Charts with two axes: curves with their intervals, and scatter plots."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.charts import Curves, NamedDots, Reference, Scatter, ends_of
from reports.claims import verdict_on
from reports.drawing.sheet import (
    DASHED,
    EDGE,
    LINE,
    WIDTH,
    Sheet,
    legend_layout,
    number_text,
    padded,
    set_number_ticks,
    shortened,
    text_width,
    tick_values,
)
from reports.palette import INK, MUTED, NEUTRAL
from reports.units import AMOUNT
from simulate.core.parsing import as_text

MARKERS = "osD^vP"  # so that lines are told apart in grey print too
_HEIGHT, _FOOT = 150, 32
_NAME_STRIP = 0.08  # of the scale, left free at its foot for the name of an upright line
_MOST_MARKED = 30
_MOST_DOTS = 500


class Plot:
    def __init__(
        self,
        chart: Curves | Scatter | NamedDots,
        places: Sequence[Any],
        heights: Sequence[float],
        legend: Sequence[tuple[str, str, str]] = (),
        height: float = _HEIGHT,
    ) -> None:
        limits = padded(heights)
        top = LINE + 8 + legend_layout([label for label, _, _ in legend])[1]
        left = 8 + max(text_width(number_text(y, chart.unit)) for y in tick_values(*limits))
        self.width = WIDTH - left - 8
        self.sheet = Sheet(top + height + _FOOT, chart.footnote)
        self.sheet.write(EDGE, 7, shortened(chart.measure, WIDTH - 30), weight="bold")
        self.sheet.legend(LINE + 5, legend)
        self.sheet.name_axis(left + self.width / 2, chart.x_label)
        self.axes: Axes = self.sheet.axes(left, top, self.width, height)
        set_number_ticks(self.axes.yaxis, limits, chart.unit)
        self.axes.set_ylim(limits)
        self.numeric = all(type(place) in (int, float) for place in places)
        self.x_of = {place: place if self.numeric else x for x, place in enumerate(places)}
        if self.numeric:
            self._set_number_ticks(places)
        else:
            self._set_word_ticks([as_text(place) for place in places])

    def draw_vertical_line(self, place: Reference) -> None:
        """An upright line, named at its foot on the side that has more room."""
        x = self.x_of.get(place.value, place.value)
        self.axes.axvline(x, color=INK, linewidth=0.8, linestyle=":")
        on_right = x > sum(self.axes.get_xlim()) / 2
        self.axes.annotate(
            place.label,
            (x, 0),
            (-4 if on_right else 4, 4),
            self.axes.get_xaxis_transform(),
            "offset points",
            ha="right" if on_right else "left",
        )

    def _set_number_ticks(self, places: Sequence[float]) -> None:
        limits = padded(places, 0.15 if len(places) < 5 else 0.05)
        whole = all(place % 1 == 0 for place in places)
        ticks = tick_values(*limits, 12 if whole and limits[1] < 100 else 6, whole)
        self.axes.set_xticks(ticks, [number_text(tick, AMOUNT) for tick in ticks])
        self.axes.set_xlim(limits)

    def _set_word_ticks(self, words: Sequence[str]) -> None:
        step = math.ceil(len(words) / 10)
        room = self.width / len(words) * step
        self.axes.set_xticks(
            range(0, len(words), step), [shortened(w, room) for w in words[::step]]
        )
        self.axes.set_xlim(-0.5, len(words) - 0.5)


def curves(chart: Curves) -> Figure:
    places = list(dict.fromkeys(place for series in chart.series for place in series.points))
    heights = ends_of(estimate for series in chart.series for estimate in series.points.values())
    heights += chart.span
    marked = list(zip(chart.series, cycle(MARKERS)))
    legend = [(series.label, series.colour, marker) for series, marker in marked if series.label]
    if chart.reference:
        heights.append(chart.reference.value)
        legend.append((chart.reference.label, MUTED, ""))
    if heights and (chart.vertical_line or chart.has_name_strip):
        heights.append(min(heights) - _NAME_STRIP * (max(heights) - min(heights)))
    plot = Plot(chart, places, heights, legend)
    if chart.reference:
        plot.axes.axhline(chart.reference.value, **DASHED)
    if chart.vertical_line:
        plot.draw_vertical_line(chart.vertical_line)
    for number, ((_, points, colour), marker) in enumerate(marked):
        # Words have no order, so their dots stand side by side, unjoined.
        shift = 0 if plot.numeric else 0.1 * (number - (len(marked) - 1) / 2)
        known = sorted(
            (plot.x_of[place] + shift, e["low"], e["mean"], e["high"])
            for place, e in points.items()
            if e
        )
        if not known:
            continue
        xs, lows, means, highs = zip(*known, strict=True)
        few = len(places) <= _MOST_MARKED
        if few:
            plot.axes.vlines(xs, lows, highs, colour, linewidth=1.2)
        else:
            plot.axes.fill_between(xs, lows, highs, color=colour, alpha=0.2, linewidth=0)
        joined = 1.3 if plot.numeric or not few else 0
        dots: dict[str, Any] = {
            "color": colour,
            "marker": marker,
            "markersize": 4.5 if few else 2.5,
        }
        if not few and all(verdict_on(e) is None for e in points.values()):
            dots["marker"] = ""
        plot.axes.plot(xs, means, linewidth=joined, **dots)
        unclear = {plot.x_of[p] + shift: e["mean"] for p, e in points.items() if verdict_on(e) == 0}
        if unclear:
            plot.axes.plot(list(unclear), list(unclear.values()), mfc="white", linewidth=0, **dots)
    return plot.sheet.figure


def scatter(chart: Scatter) -> Figure:
    distinct = list(dict.fromkeys(chart.dots))
    # More would only hide each other and swell the file.
    xs, ys = zip(*distinct[:: math.ceil(len(distinct) / _MOST_DOTS)], strict=True)
    plot = Plot(chart, sorted({x for x, _ in distinct}), [*(y for _, y in distinct), *chart.span])
    positions = [plot.x_of[x] for x in xs]
    plot.axes.plot(positions, ys, "o", color=NEUTRAL, alpha=0.7, markersize=5, markeredgewidth=0)
    plot.axes.plot(positions[0], ys[0], "o", markersize=10, mfc="none", mec=INK, clip_on=False)
    return plot.sheet.figure
