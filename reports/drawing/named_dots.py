"""Estimates against a number, with names that keep out of each other's way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle

from matplotlib.figure import Figure

from reports.charts import NamedDot, NamedDots, ends_of
from reports.drawing.lines import MARKERS, Plot
from reports.drawing.sheet import DASHED, FONT, shortened, text_width
from reports.palette import MUTED

Box = tuple[float, float, float, float]  # left, bottom, right, top, in points
_HEIGHT, _FONT, _LINE, _WIDEST_NAME = 250, 8.5, 10, 110
_DOT, _BETWEEN_DOTS = 3, 5  # in points
_MOST_RISE = 12  # lines


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _shifts(dots: Sequence[NamedDot], room: float) -> list[float]:
    """Dots at one place on the axis stand side by side, within so many points."""
    alike = defaultdict(list)
    for number, dot in enumerate(dots):
        alike[dot.x].append(number)
    shifts = [0.0] * len(dots)
    for numbers in alike.values():
        gap = min(_BETWEEN_DOTS, room / len(numbers))
        for place, number in enumerate(numbers):
            shifts[number] = gap * (place - (len(numbers) - 1) / 2)
    return shifts


def _spots(x: float, y: float, width: float) -> Iterator[Box]:
    """Where a name may stand, the nearest first."""
    for rise in sorted(range(-_MOST_RISE, _MOST_RISE + 1), key=lambda lines: (abs(lines), -lines)):
        bottom = y + (rise - 0.5) * _LINE
        for left in (x + 2 * _DOT, x - 2 * _DOT - width):
            yield left, bottom, left + width, bottom + _LINE


def named_dots(chart: NamedDots) -> Figure:
    """A name for which there is no room is left out, so the dots that matter most come first."""
    kinds = [kind for kind in chart.colours if any(dot.kind == kind for dot in chart.dots)]
    markers = dict(zip(chart.colours, cycle(MARKERS)))
    legend = [(kind, chart.colours[kind], markers[kind]) for kind in kinds]
    legend.append((chart.reference.label, MUTED, ""))
    heights = ends_of(dot.estimate for dot in chart.dots)
    places = sorted({dot.x for dot in chart.dots})
    plot = Plot(chart, places, [*heights, 0, chart.reference.value], legend, _HEIGHT)
    axes = plot.axes
    axes.axhline(chart.reference.value, **DASHED)
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    across, up = plot.width / (right - left), _HEIGHT / (top - bottom)  # points to a unit
    shifts = _shifts(chart.dots, plot.width / (len(places) + 1) * 0.6)
    points = [
        ((dot.x - left) * across + shift, (dot.estimate["mean"] - bottom) * up)
        for dot, shift in zip(chart.dots, shifts, strict=True)
    ]
    taken: list[Box] = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in points]

    def is_free(box: Box) -> bool:
        is_inside = box[0] >= 0 and box[1] >= 0 and box[2] <= plot.width and box[3] <= _HEIGHT
        return is_inside and not any(_overlap(box, other) for other in taken)

    for dot, (x, y) in zip(chart.dots, points, strict=True):
        colour, place, estimate = chart.colours[dot.kind], left + x / across, dot.estimate
        axes.vlines(place, estimate["low"], estimate["high"], colour, linewidth=1, alpha=0.5)
        axes.plot(place, estimate["mean"], markers[dot.kind], color=colour, markersize=4.5)
        name = shortened(dot.name, _WIDEST_NAME)
        spots = _spots(x, y, text_width(name) * _FONT / FONT) if name else ()
        if box := next(filter(is_free, spots), None):
            taken.append(box)
            is_right, middle = box[0] > x, (box[1] + box[3]) / 2
            end = left + box[0 if is_right else 2] / across, bottom + middle / up
            axes.text(
                *end,
                name,
                size=_FONT,
                va="center",
                ha="left" if is_right else "right",
                color=colour,
            )
            if abs(middle - y) > 1:
                axes.plot((place, end[0]), (estimate["mean"], end[1]), color=MUTED, linewidth=0.4)
    return plot.sheet.figure
