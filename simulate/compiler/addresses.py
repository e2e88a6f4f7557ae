"""Machine code for `core.addresses`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from simulate.compiler.lowerings import BYTES, I64, Lowering, lowers
from simulate.compiler.references import address_in, refer_to, reference, require
from simulate.core.addresses import ByteCopy
from simulate.core.kinds import Repeated

_ZERO = ir.IntType(8)(0)


@lowers("read at")
def _read_at(kind: Any, writable: bool, checked: bool, address: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        return refer_to(builder, builder.inttoptr(values[0], BYTES))

    return reference(kind, writable, checked=checked)(types.int64), emit


@lowers("allocate")
def _allocate(kind: Any, spare: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        owner = context.nrt.meminfo_alloc(builder, builder.add(values[0], I64(kind.dtype.itemsize)))
        address = builder.gep(context.nrt.meminfo_data(builder, owner), [values[0]])
        return refer_to(builder, address, owner)

    return reference(kind, owned=True)(types.int64), emit


@lowers("alias")
def _alias(kind: Any, what: str, writable: bool, record: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        return refer_to(builder, address_in(builder, values[0]))

    require(record, kind, what)
    return reference(kind, writable)(record), emit


@lowers("inside")
def _inside(kind: Any, record: Any, offset: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        return refer_to(builder, builder.gep(address_in(builder, values[0]), [values[1]]))

    return reference(kind, writable=True, checked=isinstance(kind, Repeated))(
        record, types.int64
    ), emit


@lowers("copy within")
def _copy_within(moves: tuple[ByteCopy, ...], record: Any, index: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        def at(offset: int, stride: int) -> Any:
            shifted = builder.add(I64(offset), builder.mul(values[1], I64(stride)))
            return builder.gep(address_in(builder, values[0]), [shifted], inbounds=True)

        for move in moves:
            ends = at(move.target, move.target_stride), at(move.source, move.source_stride)
            cgutils.raw_memcpy(builder, *ends, I64(move.size), 1)
        return context.get_dummy_value()

    return types.none(record, types.int64), emit


@lowers("address of")
def _address_of(record: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        return builder.ptrtoint(address_in(builder, values[0]), I64)

    return types.int64(record), emit


@lowers("address of array")
def _address_of_array(array: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, values[0]).data, I64)

    return types.int64(array), emit


@lowers("size of")
def _size_of(record: Any) -> Lowering:
    return types.int64(record), lambda *_: I64(record.kind.dtype.itemsize)


@lowers("copy bytes")
def _copy_bytes(*_: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        target, source = (builder.inttoptr(address, BYTES) for address in values[:2])
        cgutils.raw_memcpy(builder, target, source, values[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), emit


@lowers("clear bytes")
def _clear_bytes(*_: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        cgutils.memset(builder, builder.inttoptr(values[0], BYTES), values[1], _ZERO)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit


@lowers("copy into")
def _copy_into(target: Any, source: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        addresses = [address_in(builder, value) for value in values]
        cgutils.raw_memcpy(builder, *addresses, I64(source.kind.dtype.itemsize), 1)
        return context.get_dummy_value()

    require(target, source.kind, "a record to copy into")
    return types.none(target, source), emit


@lowers("clear")
def _clear(record: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        size = I64(record.kind.dtype.itemsize)
        cgutils.memset(builder, address_in(builder, values[0]), size, _ZERO)
        return context.get_dummy_value()

    return types.none(record), emit
