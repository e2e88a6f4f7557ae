"""A figure laid out by hand, in points from its top left corner.

matplotlib's own layout passes would double the time that a page takes. Every figure is about as
wide as a phone, so that its text stays legible there.
"""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from rich.cells import cell_len, chop_cells

from reports.palette import INK, MUTED, RULE
from reports.units import Unit

WIDTH, EDGE = 340, 4
FONT, LINE = 9.5, 12
STYLE = {
    # Not "sans-serif", which a figure that is saved later would look up in the user's settings.
    "font.family": "DejaVu Sans",
    "font.size": FONT,
    "text.color": INK,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "lines.solid_capstyle": "butt",
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.labelcolor": MUTED for axis in "xy"},
}
DASHED: dict[str, Any] = {"color": MUTED, "linewidth": 0.9, "linestyle": (0, (4, 3))}
_LETTER = 0.58 * FONT  # the width of an average letter
_SWATCH = 14
_FOOTNOTE_FONT, _FOOTNOTE_LINE = 8, 10


def text_width(text: str) -> float:
    return cell_len(text) * _LETTER


def shortened(text: str, width: float) -> str:
    """The text cut to this width. It loses its middle, as long names tend to differ at the end."""
    if text_width(text) <= width:
        return text
    half = max(int(width / _LETTER - 1) // 2, 2)
    return f"{chop_cells(text, half)[0]}…{chop_cells(text[::-1], half)[0][::-1]}"


def wrapped(text: str, width: float = WIDTH - 2 * EDGE) -> list[str]:
    """The text as one line, or two, which part between words where they can."""
    letters = int(width / _LETTER)
    words = text.split(" ")
    for cut in reversed(range(1, len(words))):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        if max(cell_len(head), cell_len(tail)) <= letters < cell_len(text):
            return [head, tail]
    return chop_cells(shortened(text, 2 * (letters - 1) * _LETTER), letters) or [""]


def number_text(value: float, unit: Unit) -> str:
    sign = "+" if unit.signed and value > 1e-12 else ""
    return f"{sign}{round(value * unit.factor, 9):z.10g}{unit.suffix}".replace("-", "−")


def text_colour_on(colour: Any) -> str:
    red, green, blue = to_rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 else "white"


def padded(values: Iterable[float], share: float = 0.06) -> tuple[float, float]:
    """Limits that leave some room round the values, even if there is one or none."""
    found = list(values) or [0.0]
    low, high = min(found), max(found)
    room = (high - low) * share or abs(high) * share or 1
    return low - room, high + room


def tick_values(low: float, high: float, most: int = 7, whole: bool = False) -> list[float]:
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 3)
    return [float(tick) for tick in locator.tick_values(low, high) if low <= tick <= high]


def set_number_ticks(
    axis: Axis, limits: tuple[float, float], unit: Unit, whole: bool = False
) -> None:
    ticks = tick_values(*limits, most=8 if whole else 7, whole=whole)
    if unit.suffix == "%":  # the room left for labels is no part of the scale
        ticks = [tick for tick in ticks if -1e-9 < tick < 1 + 1e-9]
    axis.set_ticks(ticks, [number_text(tick, unit) for tick in ticks])
    axis.grid(True)


def legend_layout(labels: Sequence[str]) -> tuple[list[tuple[float, float]], float]:
    """Where each entry of a legend starts, flowing like words, and the height of them all."""
    places, x, y = [], float(EDGE), 0.0
    for label in labels:
        width = _SWATCH + text_width(label)
        if x > EDGE and x + width > WIDTH:
            x, y = EDGE, y + LINE + 2
        places.append((x, y))
        x += width + 10
        y += LINE * (len(wrapped(label, WIDTH - _SWATCH - EDGE)) - 1)
    height = y + LINE + 6 if labels else 0
    return places, height


class Sheet:
    """A figure of the fixed `WIDTH`, with its footnote, on which things are placed in points."""

    def __init__(self, height: float, footnote: str) -> None:
        lines = textwrap.wrap(footnote, int((WIDTH - 2 * EDGE) / _LETTER * FONT / _FOOTNOTE_FONT))
        self._foot = height
        height += _FOOTNOTE_LINE * len(lines) + 4
        self.figure, self._height = Figure((WIDTH / 72, height / 72)), height
        to_inches = Affine2D().scale(1, -1).translate(0, height).scale(1 / 72)
        self._points = to_inches + self.figure.dpi_scale_trans
        for number, line in enumerate(lines):
            y = self._foot + 8 + number * _FOOTNOTE_LINE
            self.write(EDGE, y, line, color=MUTED, size=_FOOTNOTE_FONT)

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = 1 - (top + height) / self._height
        return self.figure.add_axes((left / WIDTH, bottom, width / WIDTH, height / self._height))

    def canvas(self) -> Axes:
        """Bare axes over the whole figure, in its own points."""
        axes = self.axes(0, 0, WIDTH, self._height)
        axes.set(xlim=(0, WIDTH), ylim=(self._height, 0))
        axes.set_axis_off()
        return axes

    def write(self, x: float, y: float, text: str, **style: Any) -> None:
        self.figure.text(x, y, text, transform=self._points, va="center", **style)

    def write_lines(self, x: float, y: float, lines: Sequence[str], **style: Any) -> None:
        for number, line in enumerate(lines):
            self.write(x, y + number * LINE, line, **style)

    def name_axis(self, x: float, text: str) -> None:
        """Write the horizontal axis's label along the foot of the figure."""
        self.write(x, self._foot - 8, shortened(text, WIDTH - 30), ha="center", color=MUTED)

    def legend(self, top: float, entries: Sequence[tuple[str, str, str]]) -> None:
        """Each entry is a label, a colour and a marker, or no marker for the dashed line."""
        places, _ = legend_layout([label for label, _, _ in entries])
        for (x, y), (label, colour, marker) in zip(places, entries, strict=True):
            middle = top + y + LINE / 2
            xs, style = ([x + 5], {"marker": marker}) if marker else ([x, x + 11], DASHED)
            swatch = Line2D(
                xs, [middle] * len(xs), transform=self._points, **style | {"color": colour}
            )
            self.figure.add_artist(swatch)
            self.write_lines(x + _SWATCH, middle, wrapped(label, WIDTH - _SWATCH - EDGE))
