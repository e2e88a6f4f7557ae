"""Records in compiled code: a reference is a bare pointer whose fields load as 64-bit values.

Strategies get read-only references. Through one, a write does not compile and every index is
checked, in a strategy and in all that it calls. Only the rules and the engine hold writable ones.
"""

import inspect
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.core.typing.templates import infer_global as infer
from numba.extending import models, overload, register_model

from simulate.compiler.functions import lower_call, reject, template_of
from simulate.compiler.wide import I64, I128, wide
from simulate.core import records
from simulate.core.errors import suggestion
from simulate.core.records import Kind, Pointer, Repeated, Scalar

BYTES = ir.IntType(8).as_pointer()
_LOADED_AS = {records.FLOAT: types.float64, records.BOOL: types.boolean, records.WIDE: wide}


class Reference(types.Type):
    """`owned` references are to the heap, and carry numba's count of who still uses it."""

    def __init__(self, kind: Any, writable: bool, owned: bool) -> None:
        self.kind, self.writable, self.owned = kind, writable, owned
        name = kind.__name__ if isinstance(kind, type) else "array"
        super().__init__("writable " * writable + "owned " * owned + name)

    @property
    def key(self) -> tuple[Any, ...]:
        return self.kind, self.writable, self.owned

    def part(self, kind: Kind) -> Any:
        """The numba type of a field or item."""
        if isinstance(kind, Scalar):
            return _LOADED_AS.get(kind, types.int64)
        if isinstance(kind, Pointer):
            return reference(kind.target, self.writable)
        return reference(kind, self.writable, self.owned)


class RecordReference(Reference):
    pass


class RowReference(Reference, types.IterableType):
    @property
    def iterator_type(self) -> Any:
        return types.UniTupleIter(types.UniTuple(self.part(self.kind.item), self.kind.length))


def reference(kind: Kind, writable: bool = False, owned: bool = False) -> Any:
    return (RowReference if isinstance(kind, Repeated) else RecordReference)(kind, writable, owned)


@register_model(RecordReference)
@register_model(RowReference)
class _Model(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        owner = [("owner", types.MemInfoPointer(types.voidptr))] * numba_type.owned
        super().__init__(manager, numba_type, [("address", types.voidptr), *owner])


def address_in(builder: Any, value: Any) -> Any:
    return builder.extract_value(value, 0)


def refer_to(builder: Any, address: Any, *owner: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [builder.bitcast(address, BYTES), *owner])


def _cell(builder: Any, address: Any, kind: Scalar) -> Any:
    stored = ir.DoubleType() if kind == records.FLOAT else ir.IntType(8 * kind.dtype.itemsize)
    return builder.bitcast(address, stored.as_pointer())


def _load(context: Any, builder: Any, parent: Any, value: Any, kind: Kind, offset: Any) -> Any:
    address = builder.gep(address_in(builder, value), [offset], inbounds=True)
    if isinstance(kind, Scalar):
        loaded = builder.load(_cell(builder, address, kind), align=kind.dtype.alignment)
        if kind == records.BOOL:
            return builder.trunc(loaded, ir.IntType(1))
        return loaded if kind in _LOADED_AS else builder.sext(loaded, I64)
    if isinstance(kind, Pointer):
        return refer_to(builder, builder.load(builder.bitcast(address, BYTES.as_pointer())))
    if not parent.owned:
        return refer_to(builder, address)
    context.nrt.incref(builder, parent, value)
    return refer_to(builder, address, builder.extract_value(value, 1))


def store(context: Any, builder: Any, address: Any, kind: Kind, source: Any, value: Any) -> None:
    """Write `value`, of numba type `source`, to a `kind` at `address`. Records are copied."""
    if isinstance(kind, Scalar):
        value = context.cast(builder, value, source, _LOADED_AS.get(kind, types.int64))
        cell = _cell(builder, address, kind)
        if kind == records.BOOL:
            value = builder.zext(value, cell.type.pointee)
        elif value.type not in (cell.type.pointee, I128):
            value = builder.trunc(value, cell.type.pointee)
        builder.store(value, cell, align=kind.dtype.alignment)
    elif isinstance(kind, Pointer):
        builder.store(address_in(builder, value), builder.bitcast(address, BYTES.as_pointer()))
    else:
        size = I64(kind.dtype.itemsize)
        cgutils.raw_memcpy(builder, address, address_in(builder, value), size, 1)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = RecordReference

    def generic_resolve(self, record: Any, name: str) -> Any:
        if name in record.kind.fields:
            return record.part(record.kind.fields[name][0])
        members = inspect.getmembers(record.kind, inspect.isfunction)
        methods = {n: method for n, method in members if n == "__call__" or n[0] != "_"}
        if name in methods:
            return types.BoundFunction(template_of(methods[name]), record)
        if name.startswith("__"):
            return None
        hint = suggestion(name, [*record.kind.fields, *methods])
        raise errors.TypingError(f"{record.kind.__name__} has no {name!r}. {hint}")


@lower_getattr_generic(RecordReference)
def _get_field(context: Any, builder: Any, record: Any, value: Any, name: str) -> Any:
    kind, offset = record.kind.fields[name]
    return _load(context, builder, record, value, kind, I64(offset))


@lower_setattr_generic(RecordReference)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record, source = signature.args
    if not record.writable:
        raise errors.TypingError(records.READ_ONLY)
    kind, offset = record.kind.fields[name]
    address = builder.gep(address_in(builder, values[0]), [I64(offset)], inbounds=True)
    store(context, builder, address, kind, source, values[1])


@lower_builtin(RecordReference, types.VarArg(types.Any))
def _call_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, emit = lower_call(signature.args[0].kind.__call__, signature.args)
    return emit(context, builder, values)


@infer(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        row, index = args
        if isinstance(row, RowReference) and isinstance(index, types.Integer):
            return row.part(row.kind.item)(row, types.int64)
        return None


@infer(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        row, _, source = args
        if not isinstance(row, RowReference):
            return None
        if not row.writable:
            raise reject(records.READ_ONLY)
        return types.none(row, types.int64, source)


@infer(len)
class _Length(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], RowReference) else None


@overload(sum)
def _sum(row: Any) -> Any:
    def add_up(row: Any) -> Any:
        total = 0
        for item in row:
            total += item
        return total

    return add_up if isinstance(row, RowReference) else None


def _item_offset(context: Any, builder: Any, row: Any, index: Any) -> Any:
    if not row.writable:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, I64(row.kind.length))):
            message = records.out_of_range(row.kind)
            context.call_conv.return_user_exc(builder, IndexError, (message,))
    return builder.mul(index, I64(row.kind.item.dtype.itemsize))


@lower_builtin(operator.getitem, RowReference, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = signature.args[0]
    offset = _item_offset(context, builder, row, values[1])
    return _load(context, builder, row, values[0], row.kind.item, offset)


@lower_builtin(operator.setitem, RowReference, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    row, _, source = signature.args
    offset = _item_offset(context, builder, row, values[1])
    address = builder.gep(address_in(builder, values[0]), [offset], inbounds=True)
    store(context, builder, address, row.kind.item, source, values[2])


@lower_builtin(len, RowReference)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return I64(signature.args[0].kind.length)


@lower_builtin("getiter", RowReference)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row, iterator = signature.args[0], signature.return_type
    size = row.kind.item.dtype.itemsize
    items = [
        _load(context, builder, row, values[0], row.kind.item, I64(index * size))
        for index in range(row.kind.length)
    ]
    packed = context.make_tuple(builder, iterator.container, items)
    result = context.get_function("getiter", iterator(iterator.container))(builder, [packed])
    context.nrt.decref(builder, iterator.container, packed)
    return result
