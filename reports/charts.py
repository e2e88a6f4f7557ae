"""What a chart shows, as plain data, so that describing a result needs no matplotlib."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reports.claims import verdict_on
from reports.palette import NEUTRAL
from reports.units import Unit
from simulate.stats.intervals import Estimate


class Reference(NamedTuple):
    """A dashed line to measure against, with a shaded band that reaches `margin` either way."""

    value: float
    label: str = ""
    margin: float = 0


class Mark(NamedTuple):
    """One row of an `Intervals` chart."""

    label: str
    estimate: Estimate | None
    colour: str = NEUTRAL


class Series(NamedTuple):
    label: str
    points: Mapping[Any, Any]  # by place on the horizontal axis
    colour: str = NEUTRAL


class NamedDot(NamedTuple):
    x: float
    estimate: Estimate
    name: str  # empty if it is not worth naming
    kind: str


class Tile(NamedTuple):
    """One cell of a `HeatMap`."""

    value: float | None
    note: str = ""  # small print in the corner
    text: str = ""  # stands in for a missing value
    faint: bool = False  # too close to call
    clear: bool = False  # clearly off the centre, and so given a visible tint even if close to it
    outline: str | None = None
    fill: str | None = None  # for a tile without a value


@dataclass(frozen=True)
class Chart:
    name: str  # its key in `reports.figures`
    measure: str  # what the numbers are, in words
    unit: Unit
    # Who played, in small print, since a chart is often copied without its page.
    footnote: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Intervals(Chart):
    """A dot and its interval on each row."""

    marks: Sequence[Mark]
    reference: Reference | None = None
    # A mark below the floor is an arrow at the edge, so as not to squash the rest.
    floor: float = -math.inf
    span: Sequence[float] = ()  # values that the scale covers, besides the estimates' own


@dataclass(frozen=True)
class Histograms(Chart):
    """On each row, the share of cases at each whole number."""

    rows: Sequence[Series]
    # The rows of each chart with which it shares its bars and both scales, its own among them.
    compared: Sequence[Sequence[Series]] = ()


@dataclass(frozen=True)
class Stacks(Chart):
    """A bar on each row, divided into parts. A part's points are its size by row."""

    parts: Sequence[Series]
    span: Sequence[float] = ()  # lengths that the scale covers, besides the bars' own

    @property
    def lengths(self) -> list[float]:
        return [sum(part.points[row] for part in self.parts) for row in self.parts[0].points]


@dataclass(frozen=True)
class Curves(Chart):
    """Estimates along an axis of numbers, or of words."""

    x_label: str
    series: Sequence[Series]
    reference: Reference | None = None
    span: Sequence[float] = ()  # heights that the scale covers, besides the estimates' own
    vertical_line: Reference | None = None  # a place to mark on the horizontal axis
    has_name_strip: bool = False  # room for the name of such a line, even if it has none itself


@dataclass(frozen=True)
class Scatter(Chart):
    """Plain dots, of which the first is ringed."""

    x_label: str
    dots: Sequence[tuple[float, float]]
    span: Sequence[float] = ()  # heights that the scale covers, besides the dots' own


@dataclass(frozen=True)
class NamedDots(Chart):
    """Estimates against a number, coloured by their kind."""

    x_label: str
    dots: Sequence[NamedDot]
    colours: Mapping[str, str]
    reference: Reference


@dataclass(frozen=True)
class HeatMap(Chart):
    columns: Sequence[str]
    rows: Sequence[str]
    tiles: Mapping[tuple[int, int], Tile]  # by (column, row), from the top left
    x_label: str = ""
    y_label: str = ""
    centre: float | None = None  # the neutral value of a scale that runs both ways
    span: Sequence[float] = ()  # values that the scale covers, besides the tiles' own
    colour_map: str = "Blues"
    square: bool = False


def tile_of(estimate: Estimate | None) -> Tile:
    """Grey where the estimate was judged too close to call, and a word where there were too few."""
    if estimate is None:
        return Tile(None, text="few")
    verdict = verdict_on(estimate)
    return Tile(estimate["mean"], faint=verdict == 0, clear=bool(verdict))


def fair_share_line(players: int) -> Reference:
    return Reference(1 / players, "fair share")


NO_DIFFERENCE = Reference(0, "no difference")
FILLED_DOTS = "Against a line at zero, a filled dot is clear of it, and a hollow one is not."


def ends_of(estimates: Iterable[Estimate | None]) -> list[float]:
    return [end for one in estimates if one for end in (one["low"], one["high"])]
