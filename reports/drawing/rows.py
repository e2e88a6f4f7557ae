"""Charts with a row for each name. The name stands above its row, where a long one has room."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, count

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.charts import Chart, Histograms, Intervals, Series, Stacks, ends_of
from reports.claims import verdict_on
from reports.drawing.sheet import (
    DASHED,
    EDGE,
    FONT,
    LINE,
    WIDTH,
    Sheet,
    legend_layout,
    padded,
    set_number_ticks,
    text_colour_on,
    text_width,
    wrapped,
)
from reports.palette import INK, MUTED, RULE
from simulate.stats.intervals import Estimate

_SIDE, _FOOT = 14, 32
_MOST_BARS = 150
_WHITE_BACKGROUND = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
_SHORT_NAME = 70  # names up to this wide stand beside their rows instead
_NARROWEST = WIDTH - EDGE - _SHORT_NAME - 8 - _SIDE


class _Rows:
    """Axes with a row for each label. Heights are in points; `middles` has each row's centre."""

    def __init__(
        self,
        chart: Chart,
        labels: Sequence[str],
        limits: tuple[float, float],
        thickness: float,
        top: float = 4,
        whole: bool = False,
        aligned_with: Sequence[str] = (),
    ) -> None:
        """`aligned_with` has the labels of other charts, whose axis is to be just as long."""
        widest = max(map(text_width, [*labels, *aligned_with]), default=0)
        beside = widest <= _SHORT_NAME
        names = [wrapped(label) for label in labels]
        self.middles, height = [], 2.0
        for name in names:
            height += (8 if beside else LINE * len(name) + 5) + thickness + 6
            self.middles.append(height - 6 - thickness / 2)
        self.sheet = Sheet(top + height + _FOOT, chart.footnote)
        left = EDGE + widest + 8 if beside else _SIDE
        self.width = WIDTH - left - _SIDE
        self.axes: Axes = self.sheet.axes(left, top, self.width, height)
        set_number_ticks(self.axes.xaxis, limits, chart.unit, whole)
        self.axes.set(xlim=limits, ylim=(height, 0))
        self.axes.yaxis.set_visible(False)
        self.sheet.name_axis(left + self.width / 2, chart.measure)
        for name, middle in zip(names, self.middles, strict=True):
            rise = 0 if beside else thickness / 2 + LINE * (len(name) - 0.5) + 1
            self.sheet.write_lines(
                EDGE, top + middle - rise, name, bbox=None if beside else _WHITE_BACKGROUND
            )


def _value_text(chart: Intervals, estimate: Estimate, digits: int) -> str:
    return chart.unit.number(estimate["mean"], digits).replace("-", "−")


def _label_side(chart: Intervals, estimate: Estimate) -> int:
    """Which side a value is written on: -1 for left and 1 for right, away from the reference."""
    return -1 if chart.reference and estimate["mean"] < chart.reference.value else 1


def _limits(chart: Intervals, estimates: Sequence[Estimate], digits: int) -> tuple[float, float]:
    """The ends of the horizontal axis, with room for the values beside their intervals."""
    ends = [*ends_of(estimates), *chart.span]
    if line := chart.reference:
        ends += [line.value - line.margin, line.value + line.margin]
    low, high = padded(ends, 0.03)
    widest = max((text_width(_value_text(chart, e, digits)) for e in estimates), default=0)
    sides = {-1, 1} if chart.span else {_label_side(chart, estimate) for estimate in estimates}
    left = widest if -1 in sides else 0
    right = widest if 1 in sides else 0
    units_per_point = (high - low) / (_NARROWEST - left - right)
    return low - left * units_per_point, high + right * units_per_point


def intervals(chart: Intervals) -> Figure:
    estimates = [
        m.estimate for m in chart.marks if m.estimate and m.estimate["mean"] >= chart.floor
    ]
    line, digits = chart.reference, chart.unit.digits_for(estimates)
    low, high = _limits(chart, estimates, digits)
    labels = [mark.label for mark in chart.marks]
    rows = _Rows(chart, labels, (low, high), 10, top=16 if line else 4)
    axes, units_per_point = rows.axes, (high - low) / rows.width
    axes.hlines(rows.middles, low, high, RULE, linewidth=0.6, zorder=0)
    if line:
        if line.margin:
            band = line.value - line.margin, line.value + line.margin
            axes.axvspan(*band, color=MUTED, alpha=0.12, linewidth=0)
        axes.axvline(line.value, **DASHED)
        inset = (text_width(line.label) / 2 - _SIDE) * units_per_point
        centre = min(max(line.value, low + inset), high - inset)
        axes.text(centre, -4, line.label, ha="center", color=MUTED)

    def write(x: float, y: float, text: str, side: int = 1) -> None:
        align = "left" if side > 0 else "right"
        axes.text(
            x + 6 * side * units_per_point,
            y + 0.7,
            text,
            va="center",
            ha=align,
            bbox=_WHITE_BACKGROUND,
        )

    for (_, estimate, colour), y in zip(chart.marks, rows.middles, strict=True):
        if not estimate:
            write(low, y, "too few cases")
            continue
        text = _value_text(chart, estimate, digits)
        if estimate["mean"] < chart.floor:
            axes.plot(low + 4 * units_per_point, y, "<", color=colour, markersize=6)
            write(low + 6 * units_per_point, y, f"{text}, off the scale")
            continue
        axes.plot([estimate["low"], estimate["high"]], [y, y], color=colour, linewidth=2)
        face, edge = ("white", colour) if verdict_on(estimate) == 0 else (colour, "white")
        axes.plot(estimate["mean"], y, "o", markersize=6.5, mfc=face, mec=edge, mew=0.9)
        side = _label_side(chart, estimate)
        write(estimate["high"] if side > 0 else estimate["low"], y, text, side)
    return rows.sheet.figure


def _bar_width(rows: Sequence[Series]) -> tuple[int, float]:
    """How many whole numbers a bar covers, and the centre of one bar."""
    shares = Counter[int]()
    for row in rows:
        shares.update(row.points)
    places = sorted(shares) or [0]
    step = math.gcd(*(place - places[0] for place in places)) or 1
    # A few far outliers must not squeeze all the rest into one bar.
    below = list(accumulate(shares[place] for place in places))
    low, high = (places[bisect_left(below, below[-1] * part)] for part in (0.001, 0.999))
    if (high - low) / step <= _MOST_BARS:
        return step, places[0] % step
    sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(step * size for size in sizes if (high - low) / (step * size) <= _MOST_BARS / 2)
    return width, places[0] % step + (width - step) / 2


def _bars(row: Series, width: int, centre: float) -> Counter[int]:
    bars = Counter[int]()
    for place, share in row.points.items():
        bars[math.ceil((place - centre) / width - 0.5)] += share
    return bars


def _worth_drawing(bars: Counter[int]) -> list[int]:
    """A bar too low to see, or a far outlier, would only stretch the axis."""
    tallest, peak = max(((share, bar) for bar, share in bars.items()), default=(1, 0))
    return [
        bar
        for bar, share in bars.items()
        if share > tallest / 200 and abs(bar - peak) <= _MOST_BARS
    ]


def histograms(chart: Histograms) -> Figure:
    compared = chart.compared or [chart.rows]
    all_rows = [row for rows in compared for row in rows]
    width, centre = _bar_width(all_rows)
    all_bars = [_bars(row, width, centre) for row in all_rows]
    tallest = max((share for bars in all_bars for share in bars.values()), default=1)
    seen = [bar for bars in all_bars for bar in _worth_drawing(bars)]
    first, last = min(seen, default=0) - 1, max(seen, default=0) + 1
    edges = [centre + (bar - 0.5) * width for bar in range(first, last + 2)]
    thickness = 90 if all(len(rows) == 1 for rows in compared) else 34
    if width > 1:
        chart = replace(chart, measure=f"{chart.measure}, in bars of {width:,}")
    labels, others = [row.label for row in chart.rows], [row.label for row in all_rows]
    rows = _Rows(chart, labels, (edges[0], edges[-1]), thickness, whole=True, aligned_with=others)
    for row, middle in zip(chart.rows, rows.middles, strict=True):
        own, shares, colour = _bars(row, width, centre), row.points, row.colour
        base = middle + thickness / 2
        tops = [base - own[bar] / tallest * thickness for bar in range(first, last + 1)]
        rows.axes.fill_between(edges, [*tops, base], base, step="post", color=colour, linewidth=0)
        if shares:
            mean = sum(x * share for x, share in shares.items()) / sum(shares.values())
            rows.axes.plot(mean, base + 3, "^", color=INK, markersize=5, markeredgewidth=0)
    return rows.sheet.figure


def stacks(chart: Stacks) -> Figure:
    labels = list(chart.parts[0].points)
    starts = [0.0] * len(labels)
    longest = max([*chart.lengths, *chart.span]) or 1
    _, top = legend_layout([part.label for part in chart.parts])
    rows = _Rows(chart, labels, (0, longest * 1.001), 17, top)
    rows.sheet.legend(0, [(part.label, part.colour, "s") for part in chart.parts])
    for _, points, colour in chart.parts:
        sizes = [points[label] for label in labels]
        rows.axes.barh(rows.middles, sizes, 17, starts, color=colour, edgecolor="white", lw=0.5)
        for start, size, y in zip(starts, sizes, rows.middles, strict=True):
            text = chart.unit.number(size, 0 if chart.unit.suffix else None)
            if size / longest * rows.width > text_width(text) + 2:
                style = {
                    "ha": "center",
                    "va": "center",
                    "size": FONT - 1,
                    "color": text_colour_on(colour),
                }
                rows.axes.text(start + size / 2, y + 0.7, text, style)
        starts = [start + size for start, size in zip(starts, sizes, strict=True)]
    return rows.sheet.figure
