"""Making, copying and reinterpreting records. Each function here has machine code of its own."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from simulate.core.kinds import INT16, INT32, INT64, Kind, Repeated, Scalar
from simulate.core.marks import primitive
from simulate.core.records import Memory, Record, Row, allocate, memory_at

R = TypeVar("R", bound=Record)


def reader(kind: type[R], writable: bool = False, checked: bool = False) -> Callable[[int], R]:
    """A function that sees the memory at an address as a `kind`."""

    @primitive("read at", kind, writable, checked)
    def at(address: int) -> R:
        return kind._at(address, writable=writable)

    return at


def row_reader(kind: Repeated) -> Callable[[int], Any]:
    """The same for a writable array, whose indexes compiled code does not check."""

    @primitive("read at", kind, True, False)
    def at(address: int) -> Any:
        return memory_at(kind, address, None, writable=True)

    return at


def _numbers_reader(kind: Scalar) -> Callable[[int], Any]:
    """As `row_reader`, but Python checks nothing either, which makes it thirty times as quick."""
    unbounded = kind.cell * 2**26

    @primitive("read at", Repeated(kind, 0), True, False)
    def at(address: int) -> Any:
        return unbounded.from_address(address)

    return at


shorts_at, ints_at, longs_at = map(_numbers_reader, (INT16, INT32, INT64))


def allocator(kind: type[R]) -> Callable[[int], R]:
    """A function that makes a read-only `kind`, with some spare bytes before it.

    Compiled code leaves it unset. Fill it through an `alias`.
    """

    @primitive("allocate", kind)
    def new(spare: int) -> R:
        address, memory = allocate(spare + kind.dtype.itemsize)
        return kind._at(address + spare, memory)

    return new


def alias(kind: type[R], what: str, writable: bool = True) -> Callable[[Any], R]:
    """A function that sees a record as its class or parent `kind`, while the record is in use."""

    @primitive("alias", kind, what, writable)
    def aliased(record: Any) -> R:
        if not isinstance(record, kind):
            raise TypeError(f"expected {what}, got {type(record).__name__}")
        return kind._at(record._address, record._owner, writable)

    return aliased


def inside(kind: Kind) -> Callable[[Record, int], Any]:
    """A function that sees a writable `kind` at an offset from a record."""

    @primitive("inside", kind)
    def at(record: Record, offset: int) -> Any:
        return memory_at(kind, record._address + int(offset), record._owner, writable=True)

    return at


class ByteCopy(NamedTuple):
    """Bytes to copy within a record. An offset grows by its stride for each step of an index."""

    target: int
    source: int
    size: int
    target_stride: int = 0
    source_stride: int = 0


def copier(moves: tuple[ByteCopy, ...]) -> Callable[[Record, int], None]:
    @primitive("copy within", moves)
    def copy_within(record: Record, index: int) -> None:
        for move in moves:
            target = record._address + move.target + index * move.target_stride
            source = record._address + move.source + index * move.source_stride
            ctypes.memmove(target, source, move.size)

    return copy_within


@primitive("address of")
def address_of(record: Memory) -> int:
    return record._address


@primitive("address of array")
def address_of_array(values: NDArray[Any]) -> int:
    return int(values.ctypes.data)


@primitive("copy bytes")
def copy_bytes(target: int, source: int, size: int) -> None:
    ctypes.memmove(target, source, size)


@primitive("clear bytes")
def clear_bytes(address: int, size: int) -> None:
    ctypes.memset(address, 0, size)


@primitive("size of")
def size_of(record: Record) -> int:
    return record.dtype.itemsize


@primitive("copy into")
def copy_into(target: Record, source: Record) -> None:
    """Copy all of `source` over the start of `target`."""
    if not isinstance(target, type(source)):
        raise TypeError(f"expected a record to copy into, got {type(target).__name__}")
    ctypes.memmove(target._address, source._address, source.dtype.itemsize)


@primitive("clear")
def clear(record: Record) -> None:
    ctypes.memset(record._address, 0, record.dtype.itemsize)


@primitive("room of")
def room_of(row: Row[Any]) -> int:
    """The most items that a row can hold."""
    return row._kind.length


@primitive("resize")
def resize(row: Row[Any], size: int) -> None:
    """Set a counted row's length, which the caller has checked against its room."""
    row._write(INT16, 0, size)
