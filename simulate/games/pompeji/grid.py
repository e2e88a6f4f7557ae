"""Squares, and sets of them as 128-bit masks: bit 13 * row + column.

The thirteenth column is always empty, so that a shift never wraps from one row into the next.
"""

import re
from collections.abc import Iterable
from typing import Any

from simulate.core.bits import WideSet, as_wide, count, either, only
from simulate.core.marks import inline

NO_SQUARES: int = WideSet(0)
MAX_COLUMNS, MAX_ROWS = 12, 9
STRIDE = MAX_COLUMNS + 1
SQUARES = STRIDE * MAX_ROWS


def square(name: str) -> int:
    """The number of a square such as "e4". For plain Python, or a constant in your file."""
    found = re.fullmatch(r"([a-l])([1-9])", name.strip().lower())
    if not found:
        raise ValueError(f"{name!r} is not a square; they run from a1 to l9")
    return STRIDE * (int(found[2]) - 1) + ord(found[1]) - ord("a")


def square_name(number: int) -> str:
    """The name of a square. For plain Python only."""
    row, column = divmod(number, STRIDE)
    return f"{chr(ord('a') + column)}{row + 1}"


@inline
def only_if(condition: bool, member: int) -> int:
    """The set of one square or target, or the empty set."""
    return only(either(condition, member, -1))


@inline
def around(squares: int) -> int:
    """The neighbours of a set of squares. Mask it, say with `view.open`, to stay in the city."""
    squares = as_wide(squares)
    return as_wide(squares << 1 | squares >> 1 | squares << STRIDE | squares >> STRIDE)


@inline
def beside_several(squares: int) -> int:
    """The squares with two or more neighbours in a set."""
    east, west, south, north = squares << 1, squares >> 1, squares << STRIDE, squares >> STRIDE
    return east & west | south & north | (east | west) & (south | north)


@inline
def connected(start: int, passable: int) -> int:
    """All passable squares with a path to one of `start`."""
    reached = start & passable
    while True:
        grown = (reached | around(reached)) & passable
        if grown == reached:
            return reached
        reached = grown


@inline
def may_divide(square: int, passable: int) -> bool:
    """Whether losing this square might split the passable ones in two.

    Each passable corner joins two of its neighbours, so their number less that of the corners is
    the number of separate groups round it.
    """
    spot = only(square)
    across = (spot << 1 | spot >> 1) & passable
    along = (spot << STRIDE | spot >> STRIDE) & passable
    corners = (across << STRIDE | across >> STRIDE) & (along << 1 | along >> 1) & passable
    return count(across | along) - count(corners) > 1


@inline
def within(start: int, passable: int, steps: int) -> int:
    """The squares at most `steps` steps from `start`, itself included."""
    reached = start
    for _ in range(min(steps, SQUARES)):
        reached |= around(reached) & passable
    return reached


def within_one_bend(start: int, passable: int, steps: int) -> int:
    """As `within`, on paths that change direction at most once."""
    reached = start
    east, west, south, north = start, start, start, start  # the tips of the straight paths
    east_bent, west_bent, south_bent, north_bent = start, start, start, start
    for _ in range(min(steps, MAX_COLUMNS + MAX_ROWS)):
        east_bent = (east_bent | north | south) << 1 & passable
        west_bent = (west_bent | north | south) >> 1 & passable
        south_bent = (south_bent | east | west) << STRIDE & passable
        north_bent = (north_bent | east | west) >> STRIDE & passable
        east, west = east << 1 & passable, west >> 1 & passable
        south, north = south << STRIDE & passable, north >> STRIDE & passable
        reached |= east | west | south | north | east_bent | west_bent | south_bent | north_bent
    return reached


def square_names(columns: int, rows: int) -> list[str]:
    return [square_name(STRIDE * row + column) for row in range(rows) for column in range(columns)]


def mask(names: Iterable[str]) -> int:
    return sum(1 << square(name) for name in set(names))


def city_of(board: dict[str, Any]) -> int:
    """The squares of a board that a piece can stand on."""
    blocked = [*board["outside"], *(vent["square"] for vent in board["vents"].values())]
    return mask(square_names(board["columns"], board["rows"])) & ~mask(blocked)
