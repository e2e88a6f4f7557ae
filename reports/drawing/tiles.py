"""Heat maps, of a table or of a board."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from reports.charts import HeatMap, Tile
from reports.drawing.sheet import (
    EDGE,
    FONT,
    LINE,
    WIDTH,
    Sheet,
    number_text,
    shortened,
    text_colour_on,
    text_width,
    tick_values,
    wrapped,
)
from reports.palette import INK, MUTED

_SHADES = 41
_LEAST_TINT = 4  # shades from the white centre
_UNSURE, _EMPTY = "#e4e6e8", "#f7f8f9"
_WIDEST_NAME = 96
_SMALLEST_FONT, _NOTE_FONT = 7, 8.5
_SCALE_WIDTH = 170

Box = tuple[float, float, float, float]  # left, top, right, bottom


class _Scale:
    def __init__(self, chart: HeatMap) -> None:
        values = [*chart.span, *(t.value for t in chart.tiles.values() if t.value is not None)]
        self.low, self.high = min(values, default=0), max(values, default=0)
        self._two_sided = chart.centre is not None
        colour_map, start, stop = colormaps[chart.colour_map], 0.06, 0.92
        if chart.centre is not None:
            reach = max(self.high - chart.centre, chart.centre - self.low)
            self.low, self.high = chart.centre - reach, chart.centre + reach
            colour_map, start = colormaps["RdBu"], 0.08
        if self.high - self.low < 1e-9:
            self.low, self.high = (end / chart.unit.factor + self.low for end in (-1, 1))
        steps = (start + (stop - start) * step / (_SHADES - 1) for step in range(_SHADES))
        self.colours = [to_hex(colour_map(step)) for step in steps]

    def place(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def colour(self, tile: Tile) -> str:
        if tile.value is None:
            return tile.fill or _EMPTY
        if tile.faint:
            return _UNSURE
        shade, middle = round(self.place(tile.value) * (_SHADES - 1)), _SHADES // 2
        if tile.clear and self._two_sided and abs(shade - middle) < _LEAST_TINT:
            shade = middle + (_LEAST_TINT if self.place(tile.value) > 0.5 else -_LEAST_TINT)
        return self.colours[shade]


def _paint(axes: Axes, boxes: Sequence[Box], **style: Any) -> None:
    """All as one path, which keeps a map of thousands of tiles small and quick."""
    corners = []
    for left, top, right, bottom in boxes:
        corners += [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    codes = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY] * len(boxes)
    axes.add_artist(PathPatch(Path(corners, codes), clip_on=False, **style))


def _value_format(
    chart: HeatMap, width: float, height: float
) -> tuple[Callable[[float], str], float]:
    """How to write a value so that the longest fits its tile, and the size of type for it."""
    values = [tile.value for tile in chart.tiles.values() if tile.value is not None]

    def formatter(digits: int) -> Callable[[float], str]:
        return lambda value: chart.unit.bare(value, digits).replace("-", "−")

    whole_per_cent = chart.square and chart.unit.suffix
    for digits in (0,) if whole_per_cent else range(chart.unit.digits, -1, -1):
        widest = max((text_width(formatter(digits)(value)) for value in values), default=1)
        size = min(FONT - 0.5, FONT * (width - (3 if chart.square else 5)) / widest, height - 2)
        # Small values would all round to much the same whole number.
        is_informative = digits > 0 or max(map(abs, values), default=0) * chart.unit.factor > 5
        if size >= _SMALLEST_FONT and is_informative:
            return formatter(digits), size
    return (lambda value: ""), _SMALLEST_FONT


def heat_map(chart: HeatMap) -> Figure:
    names = [shortened(name, _WIDEST_NAME) for name in chart.rows]
    y_label_room = LINE if chart.y_label else 0
    x_label_room = LINE if chart.x_label else 0
    left = EDGE + y_label_room + max(map(text_width, names)) + 5
    width = min((WIDTH - left - EDGE) / len(chart.columns), 44 if chart.square else 110)
    height = width if chart.square else min(22, max(360 / len(names), 8))
    title = wrapped(chart.measure, WIDTH - 30)
    top = LINE * len(title) + 22 + x_label_room
    bottom = top + height * len(names)
    sheet, scale = Sheet(bottom + 36, chart.footnote), _Scale(chart)
    sheet.write_lines(EDGE, 7, title, weight="bold")
    axes = sheet.canvas()

    middle = left + width * len(chart.columns) / 2
    sheet.write(middle, top - 20, shortened(chart.x_label, 220), ha="center", color=MUTED)
    y_label = shortened(chart.y_label, bottom + 10)
    sheet.write(EDGE + 4, (top + bottom) / 2, y_label, ha="center", color=MUTED, rotation=90)
    step = math.ceil(min(max(map(text_width, chart.columns)) + 4, 70) / width)
    for column in range(0, len(chart.columns), step):
        label = shortened(chart.columns[column], width * step)
        sheet.write(left + (column + 0.5) * width, top - 7, label, ha="center", color=MUTED)
    for row in range(0, len(names), math.ceil(_SMALLEST_FONT / height)):
        y, size = top + (row + 0.5) * height, min(FONT, height - 1)
        sheet.write(left - 4, y, names[row], ha="right", color=MUTED, size=size)

    format_value, size = _value_format(chart, width, height)
    gap = 0.6 if width > 12 else 0.0
    fills, outlines = defaultdict(list), defaultdict(list)
    for (column, row), tile in chart.tiles.items():
        x, y, colour = left + column * width, top + row * height, scale.colour(tile)
        fills[colour].append((x + gap, y + gap, x + width - gap, y + height - gap))
        if tile.outline:
            outlines[tile.outline].append((x + 1.2, y + 1.2, x + width - 1.2, y + height - 1.2))
        ink = text_colour_on(colour)
        if ink == INK and (tile.faint or (tile.value is None and not tile.fill)):
            ink = MUTED
        text = tile.text if tile.value is None else format_value(tile.value)
        if text:
            centre = y + height * (0.7 if chart.square else 0.54)
            sheet.write(x + width / 2, centre, text, ha="center", color=ink, size=size)
        if tile.note:
            sheet.write(x + 3.2, y + 7.6, tile.note, color=ink, size=_NOTE_FONT)
    for colour, boxes in fills.items():
        _paint(axes, boxes, facecolor=colour, edgecolor=colour, linewidth=0.3)
    for colour, boxes in outlines.items():
        _paint(axes, boxes, fill=False, edgecolor=colour, linewidth=1.4)

    start, slice_width = middle - _SCALE_WIDTH / 2, _SCALE_WIDTH / _SHADES
    start = max(start, 20)
    for number, colour in enumerate(scale.colours):
        x = start + number * slice_width
        _paint(axes, [(x, bottom + 11, x + slice_width, bottom + 17)], color=colour, linewidth=0.3)
    for tick in tick_values(scale.low, scale.high, 4):
        x, text = start + scale.place(tick) * _SCALE_WIDTH, number_text(tick, chart.unit)
        sheet.write(x, bottom + 26, text, ha="center", color=MUTED, size=FONT - 1)
    return sheet.figure
