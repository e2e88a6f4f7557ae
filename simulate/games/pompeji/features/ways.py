"""The shortest ways out of the city, and whom blocked squares would keep from them."""

from typing import NamedTuple

from simulate.core.bits import as_wide
from simulate.core.marks import inline
from simulate.games.pompeji.grid import NO_SQUARES, STRIDE, connected
from simulate.games.pompeji.routes import Distances
from simulate.games.pompeji.state import View


class Ways(NamedTuple):
    """The squares from which a step in each direction leads nearer to a gate."""

    west: int
    east: int
    north: int
    south: int


@inline
def _one_further(distances: Distances, ones: int, twos: int) -> int:
    """The squares whose distance is one more than a neighbour's, which ends in these two digits."""
    return (distances[0] ^ ones) & (distances[1] ^ twos ^ distances[0])


def ways_of(view: View, distances: Distances) -> Ways:
    ones, twos, safe = distances[0], distances[1], view.safe
    return Ways(
        safe & safe << 1 & _one_further(distances, ones << 1, twos << 1),
        safe & safe >> 1 & _one_further(distances, ones >> 1, twos >> 1),
        safe & safe << STRIDE & _one_further(distances, ones << STRIDE, twos << STRIDE),
        safe & safe >> STRIDE & _one_further(distances, ones >> STRIDE, twos >> STRIDE),
    )


@inline
def _leading_to(ways: Ways, squares: int) -> int:
    across = squares << 1 & ways.west | squares >> 1 & ways.east
    return as_wide(across | squares << STRIDE & ways.north | squares >> STRIDE & ways.south)


@inline
def behind(ways: Ways, blocked: int) -> int:
    """The other squares whose shortest ways out all cross the blocked ones."""
    inner, shut = ways.west | ways.east | ways.north | ways.south, as_wide(blocked)
    while True:
        more = inner & ~shut & ~_leading_to(ways, ~shut)
        if not more:
            return shut & ~blocked
        shut |= more


@inline
def hindered(view: View, ways: Ways, blocked: int, needed: int) -> tuple[int, int]:
    """Of the needed squares, those with a longer way out round the blocked ones, or with none."""
    late, passable = behind(ways, blocked), view.safe & ~blocked
    if not late & needed:
        return NO_SQUARES, NO_SQUARES
    reached = connected(passable & ~late, passable)
    return needed & late & reached, needed & late & ~reached
