"""The dice and shuffles of a game's rules."""

from collections.abc import Callable
from typing import Any

from simulate.core.addresses import inside
from simulate.core.kinds import Repeated
from simulate.core.marks import inline, primitive
from simulate.core.records import Row
from simulate.core.rng import Rng, shuffle
from simulate.kit.zones import Grid


@inline
def _shuffle_numbers(items: Any, rng: Rng) -> None:
    shuffle(items, 0, len(items), rng)


def _shuffle_arrays(arrays: Any, rng: Rng) -> None:
    for last in range(len(arrays) - 1, 0, -1):
        arrays[last].swap(arrays[rng.below(last + 1)])


def _shuffler(kind: Repeated | int) -> Callable[[Any, Rng], None]:
    """`kind` is that of a field, or else the number of dimensions of a list or a NumPy array."""
    if isinstance(kind, int):
        if kind > 1:
            raise TypeError("only a NumPy array of one dimension can be shuffled; use .ravel()")
        return _shuffle_numbers
    if not isinstance(kind.item, Repeated):
        return _shuffle_numbers
    if kind.refusal:
        raise TypeError("these are several zones; shuffle each, as in `for deck in state.decks:`")
    if kind.methods is not Grid:
        return _shuffle_arrays
    cells = Repeated(kind.item.item, kind.length * kind.item.length)
    in_one_row, shuffle_row = inside(cells), _shuffler(cells)

    def shuffle_cells(grid: Any, rng: Rng) -> None:
        shuffle_row(in_one_row(grid, 0), rng)

    return shuffle_cells


@primitive("by kind of items", _shuffler)
def _shuffle(items: Any, rng: Rng) -> None:
    _shuffler(items._kind if isinstance(items, Row) else getattr(items, "ndim", 1))(items, rng)


class Chance(Rng):
    """Each seat's moves draw on a stream of their own, so one more roll shifts no rival's luck."""

    def roll(self, sides: int = 6) -> int:
        """A die: a whole number from 1 to `sides`."""
        return 1 + self.below(sides)

    def shuffle(self, zone: Row[Any]) -> None:
        """Put a zone's cards, an array's items or a grid's cells in a random order."""
        _shuffle(zone, self)
