"""Array fields in compiled code: indexing, length and iteration."""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, overload, register_model

from simulate.compiler.aliasing import LENGTH_TAG, item_tag
from simulate.compiler.lowerings import BYTES, I64, Lowering, lowers, reject, reject_write
from simulate.compiler.references import (
    RowIterator,
    RowReference,
    address_in,
    check_fits,
    load,
    require_storable,
    store,
)
from simulate.compiler.tracebacks import emit_failure
from simulate.core.kinds import INT16, Repeated
from simulate.core.records import ARRAY_AND_NUMBER, ARRAYS_OF_ZONES, UNLIKE_ARRAYS

_WHOLE = types.Integer | types.Boolean


def _is_cell(row: Any, index: Any) -> bool:
    """Whether this is `grid[row, column]`."""
    is_grid = isinstance(row, RowReference) and isinstance(row.kind.item, Repeated)
    return is_grid and isinstance(index, types.BaseTuple) and len(index) == 2


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        row, index = args
        if isinstance(row, RowReference) and isinstance(index, _WHOLE):
            return row.part(row.kind.item)(row, types.int64)
        return None


@overload(operator.getitem)
def _get_cell(row: Any, index: Any) -> Any:
    def get(row: Any, index: Any) -> Any:
        return row[index[0]][index[1]]

    return get if _is_cell(row, index) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        row, index, source = args
        if not isinstance(row, RowReference):
            return None
        if not row.writable:
            raise reject_write()
        require_storable(row.kind.item, source)
        return types.none(row, types.int64, source) if isinstance(index, _WHOLE) else None


@overload(operator.setitem)
def _set_cell(row: Any, index: Any, value: Any) -> Any:
    def put(row: Any, index: Any, value: Any) -> None:
        row[index[0]][index[1]] = value

    return put if _is_cell(row, index) and row.writable else None


_SEQUENCE = RowReference | types.List | types.UniTuple | types.Array


@overload(operator.eq)
def _equal(left: Any, right: Any) -> Any:
    def are_equal(left: Any, right: Any) -> bool:
        if len(left) != len(right):
            return False
        for index in range(len(left)):  # noqa: SIM110 - a generator does not compile here
            if not left[index] == right[index]:  # noqa: SIM201 - this is what `!=` rests on
                return False
        return True

    return are_equal if _compares_rows(left, right) else None


def _compares_rows(*sides: Any) -> bool:
    if not any(isinstance(side, RowReference) for side in sides):
        return False
    if any(isinstance(side, types.Number | types.Boolean) for side in sides):
        raise reject(ARRAY_AND_NUMBER)
    return all(isinstance(side, _SEQUENCE) for side in sides)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], RowReference) else None


@infer_global(bool)
class _Truth(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        return types.boolean(*args) if isinstance(args[0], RowReference) else None


@infer_global(operator.not_)
class _Emptiness(_Truth):
    pass


def _length_of(context: Any, builder: Any, row: Any, value: Any) -> Any:
    if row.kind.counted:
        return load(context, builder, row, value, INT16, I64(0), LENGTH_TAG)
    return I64(row.kind.length)


def _offset_of(builder: Any, row: Any, index: Any) -> Any:
    return builder.add(I64(row.kind.start), builder.mul(index, I64(row.kind.item.dtype.itemsize)))


def _checked_offset(context: Any, builder: Any, row: Any, value: Any, index: Any) -> Any:
    if row.checked:
        length = _length_of(context, builder, row, value)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            emit_failure(context, builder, row.kind.out_of_range, index, length)
    return _offset_of(builder, row, index)


@lower_builtin(operator.getitem, RowReference, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = signature.args[0]
    offset = _checked_offset(context, builder, row, *values)
    return load(context, builder, row, values[0], row.kind.item, offset, item_tag(row.kind))


@lower_builtin(operator.setitem, RowReference, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    row, _, source = signature.args
    offset = _checked_offset(context, builder, row, *values[:2])
    if row.checked:
        check_fits(context, builder, row.kind.item, source, values[2])
    address = builder.gep(address_in(builder, values[0]), [offset], inbounds=True)
    store(context, builder, address, row.kind.item, source, values[2], item_tag(row.kind))


@lower_builtin(len, RowReference)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _length_of(context, builder, signature.args[0], values[0])


@lower_builtin(bool, RowReference)
def _has_items(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.is_not_null(builder, _length(context, builder, signature, values))


@lower_builtin(operator.not_, RowReference)
def _is_empty(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.is_null(builder, _length(context, builder, signature, values))


@lowers("room of")
def _room_of(row: Any) -> Lowering:
    return types.int64(row), lambda *_: I64(row.kind.length)


@lowers("resize")
def _resize(row: Any, size: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        address = address_in(builder, values[0])
        store(context, builder, address, INT16, types.int64, values[1], LENGTH_TAG)
        return context.get_dummy_value()

    if not row.writable:
        raise reject_write()
    return types.none(row, types.int64), emit


@lowers("exchange")
def _exchange(first: Any, second: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        size = first.kind.dtype.itemsize
        kept = cgutils.alloca_once(builder, BYTES.pointee, size)
        ours, theirs = (address_in(builder, value) for value in values)
        for target, source in (kept, ours), (ours, theirs), (theirs, kept):
            cgutils.raw_memmove(builder, target, source, I64(size), 1)
        return context.get_dummy_value()

    if not (isinstance(second, RowReference) and first.kind == second.kind):
        raise reject(UNLIKE_ARRAYS)
    if first.kind.refusal:
        raise reject(ARRAYS_OF_ZONES)
    if not (first.writable and second.writable):
        raise reject_write()
    return types.none(first, second), emit


@register_model(RowIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        members = [("row", numba_type.row), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, numba_type, members)


@lower_builtin("getiter", RowReference)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = cgutils.alloca_once_value(builder, I64(0))
    iterator = cgutils.make_anonymous_struct(builder, [values[0], index])
    return impl_ret_borrowed(context, builder, signature.return_type, iterator)


@lower_builtin("iternext", RowIterator)
@iternext_impl(RefType.NEW)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    row = signature.args[0].row
    value, cell = (builder.extract_value(values[0], member) for member in range(2))
    index = builder.load(cell)
    is_valid = builder.icmp_signed("<", index, _length_of(context, builder, row, value))
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        offset = _offset_of(builder, row, index)
        result.yield_(load(context, builder, row, value, row.kind.item, offset, item_tag(row.kind)))
        builder.store(builder.add(index, I64(1)), cell)
