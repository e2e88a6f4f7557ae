"""What the features of a position and those of a move both rest on."""

from typing import NamedTuple

from simulate.core.bits import each
from simulate.core.marks import inline
from simulate.games.pompeji.features.ways import Ways, ways_of
from simulate.games.pompeji.grid import NO_SQUARES, only_if
from simulate.games.pompeji.legality import inhabited
from simulate.games.pompeji.routes import Distances, distances_of, lava_front, steps_out
from simulate.games.pompeji.state import View
from simulate.kit.features import head_start_of


class Routes(NamedTuple):
    distances: Distances
    ready: int  # the squares whose crowd is large enough to carry a piece out in one move
    front: int
    ways: Ways


def routes_of(view: View) -> Routes:
    distances, ready = distances_of(view, view.safe), NO_SQUARES
    for square in each(inhabited(view) & view.safe):
        ready |= only_if(view.crowd[square] >= steps_out(distances, square), square)
    return Routes(distances, ready, lava_front(view), ways_of(view, distances))


@inline
def within(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


@inline
def opening_left(view: View) -> int:
    """The turns after this one in which nobody may move yet."""
    return max(view.rules.opening_tiles + view.eruption_turn - view.turn, 0)


@inline
def points_of(view: View, seat: int) -> int:
    return view.saved[seat] + head_start_of(view, seat)


@inline
def lead_of(view: View, seat: int) -> float:
    """Roughly by how many saved pieces a seat is ahead of us."""
    lead = points_of(view, seat) - points_of(view, view.seat)
    return lead + (view.in_city[seat] - view.in_city[view.seat]) / 4
