"""The arrays that a game's rules work with: zones of cards, and grids."""

from typing import Any

from simulate.core.addresses import resize, room_of
from simulate.core.failures import failing
from simulate.core.marks import inline
from simulate.core.records import Row

_no_room = failing(ValueError, "this zone cannot hold more than {0} cards, which is all there are")
_is_empty = failing(IndexError, "there is no card to take: this zone is empty")
_is_missing = failing(ValueError, "card number {0} is not in this zone")


class Zone(Row[int]):
    """Cards in order, from the bottom one at index 0 to the top. `len`, `for` and `in` work."""

    __slots__ = ()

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
        card = self.top()
        self[len(self) - 1] = 0  # or equal zones would differ in their bytes
        resize(self, len(self) - 1)
        return card

    def index(self, card: int) -> int:
        """Where the lowest copy of a card lies."""
        for place in range(len(self)):
            if self[place] == card:
                return place
        _is_missing(card)
        return -1

    def pop(self, index: int) -> int:
        """Take the card at an index out. Those above it move down."""
        card = self[index]
        for place in range(index, len(self) - 1):
            self[place] = self[place + 1]
        self.draw()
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

    def move(self, card: int, to: "Zone") -> None:
        """Take one copy of a card out, and put it on top of another zone."""
        self.remove(card)
        to.add(card)

    def deal(self, to: "Zone", cards: int = 1) -> None:
        """Move the top card to another zone, so many times."""
        for _ in range(cards):
            to.add(self.draw())

    def move_all(self, to: "Zone") -> None:
        """Put all of the cards on top of another zone, in the same order."""
        size = len(self)
        for place in range(size):
            to.add(self[place])
        for _ in range(size):
            self.draw()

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

    @inline
    def get(self, row: int, column: int, default: Any) -> Any:
        """What a cell holds, or `default` if it is off the grid."""
        return self[row][column] if self.has(row, column) else default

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
