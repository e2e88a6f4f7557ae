"""The arrays that a game's rules work with: zones of cards, and grids."""

from typing import Any

from simulate.core.addresses import inside, resize, room_of
from simulate.core.failures import failing
from simulate.core.kinds import INT16
from simulate.core.marks import inline, primitive
from simulate.core.records import Record, Row

_FEW = 16  # so many cards fit one of the processor's vectors
_no_room = failing(ValueError, "this zone cannot hold more than {0} cards, which is all there are")
_is_empty = failing(IndexError, "there is no card to take: this zone is empty")
_is_missing = failing(ValueError, "card number {0} is not in this zone")


class _Slot(Record):
    card: int = INT16  # type: ignore[assignment]


_slot_at = inside(_Slot)
_SLOT_SIZE = INT16.dtype.itemsize


@inline
def _slot(zone: Any, index: int) -> Any:
    """An unchecked place. Call `resize` before writing: it refuses a read-only one."""
    return _slot_at(zone, _SLOT_SIZE * (index + 1))  # the zone's length lies first


def _find(zone: Any, card: int) -> int:
    for place in range(len(zone)):
        if _slot(zone, place).card == card:
            return place
    return len(zone)


def _close_gap(zone: Any, index: int) -> None:
    """Move the cards above an index down. The zone's length is one less already."""
    for place in range(index, len(zone)):
        _slot(zone, place).card = _slot(zone, place + 1).card
    _slot(zone, len(zone)).card = 0


@primitive("find among few", _FEW)
def _find_among_few(zone: Any, card: int) -> int:
    """For a card that the zone does not have, the result means nothing."""
    return _find(zone, card)


@primitive("close gap among few", _FEW)
def _close_gap_among_few(zone: Any, index: int) -> None:
    _close_gap(zone, index)


class Pile(Row[int]):
    """Cards in order, from the bottom one at index 0 to the top. `len`, `for` and `in` work."""

    __slots__ = ()
    _refusal = "`=` would copy a zone's cards; write zone.move_all(other) or zone.swap(other)"

    @inline
    def add(self, card: int) -> None:
        """Put a card on top. To keep the count of cards right, prefer `move`."""
        size = len(self)
        if size == room_of(self):
            _no_room(size)
        resize(self, size + 1)
        self[size] = card

    @inline
    def top(self) -> int:
        """The top card, which stays where it is."""
        if not self:
            _is_empty()
        return self[len(self) - 1]

    @inline
    def draw(self) -> int:
        """Take the top card out."""
        card, last = self.top(), len(self) - 1
        resize(self, last)
        _slot(self, last).card = 0  # or equal zones would differ in their bytes
        return card

    @inline
    def index(self, card: int) -> int:
        """Where the lowest copy of a card lies."""
        found = _find_among_few(self, card) if len(self) <= _FEW else _find(self, card)
        if found >= len(self) or _slot(self, found).card != card:
            _is_missing(card)
        return found

    @inline
    def pop(self, index: int) -> int:
        """Take the card at an index out. Those above it move down."""
        card, last = self[index], len(self) - 1
        resize(self, last)
        if last < _FEW:
            _close_gap_among_few(self, index)
        else:
            _close_gap(self, index)
        return card

    def remove(self, card: int) -> None:
        """Take one copy of a card out."""
        self.pop(self.index(card))

    def insert(self, index: int, card: int) -> None:
        """Put a card in at an index: 0 is the bottom."""
        self.add(card)
        for place in range(len(self) - 1, index, -1):
            self[place] = self[place - 1]
        self[index] = card

    def move(self, card: int, to: "Pile") -> None:
        """Take one copy of a card out, and put it on top of another zone."""
        self.remove(card)
        to.add(card)

    def deal(self, to: "Pile", cards: int = 1) -> None:
        """Move the top card to another zone, so many times."""
        for _ in range(cards):
            to.add(self.draw())

    def move_all(self, to: "Pile") -> None:
        """Put all of the cards on top of another zone, in the same order."""
        size = len(self)
        for place in range(size):
            to.add(self[place])
        for _ in range(size):
            self.draw()

    def swap(self, other: "Pile") -> None:  # type: ignore[override]
        """Exchange all of the cards with those of another zone, in the same order."""
        mine = [self.draw() for _ in range(len(self))]
        theirs = [other.draw() for _ in range(len(other))]
        while mine:
            other.add(mine.pop())
        while theirs:
            self.add(theirs.pop())

    def sort(self) -> None:
        """Order the cards by their numbers."""
        for last in range(1, len(self)):
            card, place = self[last], last
            while place and self[place - 1] > card:
                self[place] = self[place - 1]
                place -= 1
            self[place] = card


class Grid(Row[Any]):
    """Cells by `[row, column]`, each from 0."""

    __slots__ = ()

    @inline
    def has(self, row: int, column: int) -> bool:
        """Whether this cell is on the grid."""
        return 0 <= row < len(self) and 0 <= column < len(self[0])

    def count(self, value: object) -> int:
        """How many cells hold this value."""
        found = 0
        for line in self:
            found += line.count(value)
        return found

    def fill(self, value: Any) -> None:
        """Set every cell to this value."""
        for line in self:
            line.fill(value)
