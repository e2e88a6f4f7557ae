"""What every game's view starts with, and the strategies' memories that travel with it.

The memories lie just before the position, one stretch for each seat. So whatever copies a position
copies them too, and a strategy finds its own through its view, however it was called.
"""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

from simulate.core.addresses import address_of, clear_bytes, copy_bytes, copy_into, inside, size_of
from simulate.core.kinds import player_count
from simulate.core.marks import inline
from simulate.core.records import Constant, Record, allocate

MAX_SEATS = 8


class Position(Record):
    _family = "position"
    _game: ClassVar[Any]  # whose class this is
    players: int = player_count()
    seat: int  # who decides now
    turn: int  # turns begun so far; the first is 1
    _memory_size: int  # the bytes that each seat has for memories
    over: bool
    _unfinished: bool  # it was stopped at its limit of steps
    _replaced: bool  # a choice that a variant forbids was replaced by a legal one
    _dealt: bool  # by the rules, not by hand, so that compiled code can trust every field

    @classmethod
    def _with_memories(cls, content: bytes, memories: bytes, writable: bool = False) -> Self:
        address, owner = allocate(len(memories) + cls.dtype.itemsize, memories + content)
        position = cls._at(address + len(memories), owner, writable=True)
        position._memory_size = len(memories) // position.players if memories else 0
        position._writable = writable
        return position

    @classmethod
    def _copied_from(cls, address: int) -> Self:
        size = memories_size(Position._at(address))
        memories = ctypes.string_at(address - size, size)
        return cls._with_memories(ctypes.string_at(address, cls.dtype.itemsize), memories)

    def __reduce__(self) -> tuple[Any, ...]:
        size = memories_size(self)
        memories = ctypes.string_at(self._address - size, size)
        return type(self)._remembering, (super().__reduce__()[1], memories)

    @classmethod
    def _remembering(cls, saved: tuple[bytes, dict[str, Any], bool], memories: bytes) -> Self:
        bare = cls._restored(*saved)
        return cls._with_memories(bytes(bare), memories, bare._writable)


@inline
def memories_size(position: Position) -> int:
    return position._memory_size * position.players


@inline
def _own_offset(position: Position) -> int:
    return -position._memory_size * (position.seat + 1)


@inline
def copy_position(target: Position, source: Position) -> None:
    """With every seat's memories. The target must have room for them."""
    copy_into(target, source)
    size = memories_size(source)
    if size:
        copy_bytes(address_of(target) - size, address_of(source) - size, size)


@inline
def copy_own_memories(target: Position, source: Position) -> None:
    """Those of the seat that decides in `source`."""
    if source._memory_size:
        offset = _own_offset(source)
        copy_bytes(address_of(target) + offset, address_of(source) + offset, source._memory_size)


@inline
def forget(position: Position) -> None:
    size = memories_size(position)
    if size:
        clear_bytes(address_of(position) - size, size)


class _Label(Record):
    """Stands before each memory in a seat's stretch."""

    owner: int  # 0 where no strategy has claimed the place yet
    size: int  # the label's own bytes included


_label_at = inside(_Label)
LABEL_SIZE = _Label.dtype.itemsize


def own_memories(view: Position) -> Iterator[tuple[int, bytes]]:
    """The owner and the content of each memory that the deciding seat has used."""
    offset = _own_offset(view)
    end = offset + view._memory_size
    while offset < end and (label := _label_at(view, offset)).owner:
        start = view._address + offset + LABEL_SIZE
        yield label.owner, ctypes.string_at(start, label.size - LABEL_SIZE)
        offset += label.size


def memory_finder(start: Constant) -> Callable[[Position, int], Any]:
    """A function that gives the deciding seat's memory for an owner, at first a copy of `start`."""
    memory_at = inside(type(start))

    def memory_of(view: Position, owner: int) -> Any:
        offset, needed = _own_offset(view), LABEL_SIZE + size_of(start)
        end = offset + view._memory_size
        while offset + needed <= end:
            label, memory = _label_at(view, offset), memory_at(view, offset + LABEL_SIZE)
            if not label.owner:
                label.owner, label.size = owner, needed
                copy_into(memory, start)
            if label.owner == owner:
                return memory
            offset += label.size
        raise ValueError("this view is from a game that kept no room for this strategy's memory")

    return memory_of
