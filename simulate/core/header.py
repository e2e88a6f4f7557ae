"""What every game's view starts with, and the strategies' memories that travel with it.

The memories lie just before the position, one stretch for each seat. So whatever copies a position
copies them too, and a strategy finds its own through its view, however it was called.
"""

import ctypes
from typing import Any, ClassVar, Self

from simulate.core.addresses import address_of, copy_bytes, copy_into
from simulate.core.kinds import INT32
from simulate.core.marks import inline
from simulate.core.records import Record, allocate

MAX_SEATS = 8


class ViewHeader(Record):
    _alias_group = "position"
    _game: ClassVar[Any]  # whose class this is
    players: int
    seat: int  # who decides now
    turn: int  # turns begun so far; the first is 1
    _memory_size: int  # the bytes that each seat has for memories
    over: bool
    _unfinished: bool  # it was stopped at its limit of steps
    _replaced: bool  # a choice that a variant forbids was replaced by a legal one
    _dealt: bool  # by the rules, not by hand, so that compiled code can trust every field
    # The offset of the journal in which zones note their moves, or 0 while none is kept.
    _journal: int = INT32  # type: ignore[assignment]

    @classmethod
    def _with_memories(cls, content: bytes, memories: bytes, writable: bool = False) -> Self:
        address, owner = allocate(len(memories) + cls.dtype.itemsize, memories + content)
        position = cls._at(address + len(memories), owner, writable=True)
        position._memory_size = len(memories) // position.players if memories else 0
        position._writable = writable
        return position

    @classmethod
    def _copied_from(cls, address: int) -> Self:
        size = memories_size(ViewHeader._at(address))
        memories = ctypes.string_at(address - size, size)
        return cls._with_memories(ctypes.string_at(address, cls.dtype.itemsize), memories)

    def __reduce__(self) -> tuple[Any, ...]:
        size = memories_size(self)
        memories = ctypes.string_at(self._address - size, size)
        return type(self)._remembering, (super().__reduce__()[1], memories)  # noqa: SLF001

    @classmethod
    def _remembering(cls, saved: tuple[bytes, dict[str, Any], bool], memories: bytes) -> Self:
        bare = cls._restored(*saved)
        return cls._with_memories(bytes(bare), memories, bare._writable)


def copy_of(position: Any, writable: bool = False) -> Any:
    """With the strategies' memories."""
    copy = position._copied_from(position._address)
    copy._writable = writable
    return copy


def bare_copy(position: Any) -> Any:
    """Writable, and without the strategies' memories."""
    return position._with_memories(bytes(position), b"", writable=True)


@inline
def memories_size(position: ViewHeader) -> int:
    return position._memory_size * position.players


@inline
def copy_position(target: ViewHeader, source: ViewHeader) -> None:
    """With every seat's memories. The target must have room for them."""
    copy_into(target, source)
    copy_memories(target, source)


@inline
def copy_memories(target: ViewHeader, source: ViewHeader) -> None:
    size = memories_size(source)
    if size:
        copy_bytes(address_of(target) - size, address_of(source) - size, size)
