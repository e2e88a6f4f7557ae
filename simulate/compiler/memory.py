"""Making, copying and reinterpreting records, in Python and in compiled code."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, types

from simulate.compiler.functions import Lowering, native, reject
from simulate.compiler.references import BYTES, address_in, refer_to, reference
from simulate.compiler.wide import I64
from simulate.core.records import Record

R = TypeVar("R", bound=Record)


def require(given: Any, kind: type[Record], what: str) -> None:
    """Refuse to compile a call that would treat other memory as a `kind`."""
    held = getattr(given, "kind", None)
    if not (isinstance(held, type) and issubclass(held, kind)):
        raise reject(f"expected {what}, got {given}")


def reader(kind: type[R], writable: bool = False) -> Callable[[int], R]:
    """A function that sees the memory at an address as a `kind`."""

    def lower(address: Any) -> Lowering:
        return reference(kind, writable)(types.int64), lambda _, builder, values: refer_to(
            builder, builder.inttoptr(values[0], BYTES)
        )

    @native(lower)
    def at(address: int) -> R:
        return kind._at(address, writable=writable)

    return at


def allocator(kind: type[R]) -> Callable[[], R]:
    """A function that makes a read-only `kind` on the heap, to be filled through `unlocked`."""

    def emit(context: Any, builder: Any, values: Any) -> Any:
        owner = context.nrt.meminfo_alloc(builder, I64(kind.dtype.itemsize))
        return refer_to(builder, context.nrt.meminfo_data(builder, owner), owner)

    @native(lambda: (reference(kind, owned=True)(), emit))
    def new() -> R:
        record = kind()
        record._writable = False
        return record

    return new


def unlocker(kind: type[R], what: str) -> Callable[[R], R]:
    """A function that gives a writable alias of a `kind`, valid while the original is in use."""

    def lower(record: Any) -> Lowering:
        require(record, kind, what)
        return reference(kind, writable=True)(record), lambda _, builder, values: refer_to(
            builder, address_in(builder, values[0])
        )

    @native(lower)
    def unlocked(record: R) -> R:
        if not isinstance(record, kind):
            raise TypeError(f"expected {what}, got {type(record).__name__}")
        return kind._at(record._address, record, writable=True)

    return unlocked


def _lower_copy(target: Any, source: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        addresses = [address_in(builder, value) for value in values]
        cgutils.raw_memcpy(builder, *addresses, I64(source.kind.dtype.itemsize), 1)
        return context.get_dummy_value()

    require(target, source.kind, "a record to copy into")
    return types.none(target, source), emit


@native(_lower_copy)
def copy_into(target: Record, source: Record) -> None:
    """Copy all of `source` over the start of `target`."""
    ctypes.memmove(target._address, source._address, source.dtype.itemsize)


def _lower_clear(record: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        size = I64(record.kind.dtype.itemsize)
        cgutils.memset(builder, address_in(builder, values[0]), size, ir.IntType(8)(0))
        return context.get_dummy_value()

    return types.none(record), emit


@native(_lower_clear)
def clear(record: Record) -> None:
    ctypes.memset(record._address, 0, record.dtype.itemsize)
