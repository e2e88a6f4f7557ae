"""How far each square is from safety, and which the lava can reach next."""

from typing import NamedTuple

from simulate.core.bits import each, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.grid import NO_SQUARES, around
from simulate.games.pompeji.legality import inhabited
from simulate.games.pompeji.state import MAX_SYMBOLS, View

_FURTHEST = 15


class Routes(NamedTuple):
    """Sets of squares. The first four are the binary digits of each one's distance from a gate."""

    ones: int
    twos: int
    fours: int
    eights: int
    ready: int  # whose crowd is large enough to carry a piece out in one move
    front: int  # next to lava or a vent


def routes_of(view: View) -> Routes:
    ones = twos = fours = eights = ready = sources = NO_SQUARES
    reached = ring = view.rules.gates & view.open
    distance, people = 0, inhabited(view)
    while ring:
        for square in each(ring & people):
            ready |= only(square if view.crowd[square] > distance else -1)
        distance = min(distance + 1, _FURTHEST)
        ring = around(ring) & view.safe & ~reached
        reached |= ring
        ones |= ring if distance & 1 else NO_SQUARES
        twos |= ring if distance & 2 else NO_SQUARES
        fours |= ring if distance & 4 else NO_SQUARES
        eights |= ring if distance & 8 else NO_SQUARES
    for symbol in range(MAX_SYMBOLS):
        sources |= view.lava[symbol] | view.rules.vent[symbol]
    return Routes(ones, twos, fours, eights, ready, around(sources))


@inline
def steps_out(routes: Routes, square: int) -> int:
    """The steps from a square to outside the city."""
    low = has(routes.ones, square) + 2 * has(routes.twos, square)
    return 1 + low + 4 * has(routes.fours, square) + 8 * has(routes.eights, square)


def threat(view: View, routes: Routes, square: int) -> float:
    """The share of the bag that could be laid on this square."""
    if not has(routes.front, square):
        return 0.0
    neighbours, tiles = around(only(square)), 0
    for symbol in range(MAX_SYMBOLS):
        if neighbours & (view.lava[symbol] | view.rules.vent[symbol]):
            tiles += view.bag[symbol]
    return tiles / max(view.tiles_left, 1)
