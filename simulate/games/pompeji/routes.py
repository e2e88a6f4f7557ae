"""How far each square is from safety, and which the lava can reach next."""

from simulate.core.bits import either, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.grid import NO_SQUARES, around
from simulate.games.pompeji.state import MAX_SYMBOLS, View

# The four binary digits of every square's distance from a gate, each as a set of squares.
Distances = tuple[int, int, int, int]
FURTHEST = 0b1111


@inline
def distances_of(view: View, needed: int) -> Distances:
    """Squares further out than all that are `needed` count as the furthest."""
    reached = view.rules.gates & view.open
    ones = twos = fours = eights = view.safe & ~reached
    for distance in range(1, FURTHEST):
        if not needed & view.safe & ~reached:
            break
        ring = around(reached) & view.safe & ~reached
        reached |= ring
        if not distance & 1:
            ones &= ~ring
        if not distance & 2:
            twos &= ~ring
        if not distance & 4:
            fours &= ~ring
        if not distance & 8:
            eights &= ~ring
    return ones, twos, fours, eights


@inline
def steps_out(distances: Distances, square: int) -> int:
    """The steps from a square to outside the city."""
    ones, twos, fours, eights = distances
    low = has(ones, square) + 2 * has(twos, square)
    return 1 + low + 4 * has(fours, square) + 8 * has(eights, square)


@inline
def furthest(distances: Distances) -> int:
    """The squares whose true distance may be greater than the one noted."""
    ones, twos, fours, eights = distances
    return ones & twos & fours & eights


def lava_front(view: View) -> int:
    """The squares next to lava or a vent."""
    sources = NO_SQUARES
    for symbol in range(MAX_SYMBOLS):
        sources |= view.lava[symbol] | view.rules.vent[symbol]
    return around(sources)


def threat(view: View, square: int) -> float:
    """The share of the bag that could be laid on this square."""
    neighbours, tiles = around(only(square)), 0
    for symbol in range(MAX_SYMBOLS):
        is_beside = neighbours & (view.lava[symbol] | view.rules.vent[symbol]) != 0
        tiles += either(is_beside, view.bag[symbol], 0)
    return tiles / max(view.tiles_left, 1)
