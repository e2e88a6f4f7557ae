"""Strategies' memories, which lie just before a position: a stretch for each seat."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from simulate.core.addresses import address_of, clear_bytes, copy_bytes, copy_into, inside, size_of
from simulate.core.header import ViewHeader, memories_size
from simulate.core.marks import inline
from simulate.core.records import Constant, Record


@inline
def _own_offset(position: ViewHeader) -> int:
    return -position._memory_size * (position.seat + 1)


@inline
def copy_own_memories(target: ViewHeader, source: ViewHeader) -> None:
    """Those of the seat that decides in `source`."""
    if source._memory_size:
        offset = _own_offset(source)
        copy_bytes(address_of(target) + offset, address_of(source) + offset, source._memory_size)


@inline
def clear_memories(position: ViewHeader) -> None:
    size = memories_size(position)
    if size:
        clear_bytes(address_of(position) - size, size)


class _Label(Record):
    """Stands before each memory in a seat's stretch."""

    owner: int  # 0 where no strategy has claimed the place yet
    size: int  # the label's own bytes included


_label_at = inside(_Label)
LABEL_SIZE = _Label.dtype.itemsize


def own_memories(view: ViewHeader) -> Iterator[tuple[int, bytes]]:
    """The owner and the content of each memory that the deciding seat has used."""
    offset = _own_offset(view)
    end = offset + view._memory_size
    while offset < end and (label := _label_at(view, offset)).owner:
        start = view._address + offset + LABEL_SIZE
        yield label.owner, ctypes.string_at(start, label.size - LABEL_SIZE)
        offset += label.size


def memory_finder(start: Constant) -> Callable[[ViewHeader, int], Any]:
    """A function that gives the deciding seat's memory for an owner, at first a copy of `start`."""
    memory_at = inside(type(start))

    def memory_of(view: ViewHeader, owner: int) -> Any:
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
