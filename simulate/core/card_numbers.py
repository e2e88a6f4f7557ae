"""The numbers on a game's cards, where a rule has changed some.

`CARDS.cost[card]` names no state, and yet each game may have costs of its own. So a position points
at a table of its numbers, or at none if they are as written, and each call of an author's function
first makes that table the one in force on its thread.

A table starts with its size and its count of blocks, and then has the key and the offset of each.
A block is the attributes of one `Cards`, one after the other.
"""

import ctypes
import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache
from typing import Any, cast

import numpy as np

from simulate.core.addresses import address_of, longs_at
from simulate.core.kinds import Pointer
from simulate.core.marks import F, inline, primitive
from simulate.core.records import ConstantRow, Shared, allocate

WORD = 8
SIZE, BLOCKS, FIRST_KEY = range(3)
# For plain Python: the address of the table, 0 for none, or None outside any game.
in_force: ContextVar[int | None] = ContextVar("card numbers", default=None)


class CardNumbers(Shared):
    """A table. Its length is its own, so it has no fields."""

    def _kept(self) -> "CardNumbers":
        return self

    def __bytes__(self) -> bytes:
        size = longs_at(self._address)[SIZE] if self._address else 0
        return ctypes.string_at(self._address, size) if size else b""

    def __reduce__(self) -> tuple[Any, ...]:
        return kept_table, (bytes(self),)


VIEW_FIELDS = {"_card_numbers": Pointer(CardNumbers, may_be_null=True)}


@cache
def kept_table(content: bytes) -> CardNumbers:
    """It is never freed, as any copy of a position may point at it."""
    return CardNumbers._at(*allocate(len(content), content))


def table_of(blocks: Mapping[int, bytes]) -> bytes:
    """The blocks are by their keys."""
    head, size = [0, len(blocks)], WORD * (FIRST_KEY + 2 * len(blocks))
    for key, block in blocks.items():
        head += [key, size]
        size += len(block)
    head[SIZE] = size
    return np.array(head, np.int64).tobytes() + b"".join(blocks.values())


def block_in(table: int, key: int) -> int:
    """Its address, or 0 if there is no table or no such block."""
    if table:
        head = longs_at(table)
        for place in range(FIRST_KEY, FIRST_KEY + 2 * head[BLOCKS], 2):
            if head[place] == key:
                return int(table + head[place + 1])
    return 0


@inline
def numbers_in(position: Any) -> int:
    """The address of its table, or 0."""
    return address_of(position._card_numbers)


def table_address(position: Any) -> int:
    """The same in plain Python for any game. Pom Pom and Pompeji have no such field."""
    return numbers_in(position) if "_card_numbers" in position._fields else 0


class ChangeableRow(ConstantRow[Any]):
    """A row whose items the table in force may replace."""

    __slots__ = ("place",)
    place: tuple[int, int] | None  # the key of its block, and its offset there


def place_of(row: Any) -> tuple[int, int] | None:
    return getattr(row, "place", None) if isinstance(row, ChangeableRow) else None


def with_numbers_in_force(function: F) -> F:
    """For a function whose first argument is a position."""

    @primitive("with numbers in force", function)
    def call(position: Any, *others: Any) -> Any:
        before = in_force.set(table_address(position))
        try:
            return function(position, *others)
        finally:
            in_force.reset(before)

    vars(call)["__wrapped__"] = function
    return cast(F, call)


def unwrapped(function: Callable[..., Any]) -> Any:
    return inspect.unwrap(function, stop=lambda outer: "primitive" not in vars(outer))
