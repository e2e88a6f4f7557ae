"""Reading and writing a record's fields, and calling its methods, in compiled code."""

import operator
from typing import Any

from numba.core import errors, types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    overload,
)

from simulate.compiler.aliasing import field_tag
from simulate.compiler.functions import lower_call, register, template_of
from simulate.compiler.lowerings import I64, Lowering, lowers, reject, reject_write
from simulate.compiler.reach import reach
from simulate.compiler.references import (
    RecordReference,
    Reference,
    RowReference,
    address_in,
    check_fits,
    load,
    store,
)
from simulate.core import records
from simulate.core.records import methods_of


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, held: Any, name: str) -> Any:
        fields, methods = getattr(held.kind, "_fields", {}), methods_of(held.kind)
        if name in fields:
            return held.part(fields[name][0])
        if name in methods:
            return types.BoundFunction(template_of(methods[name]), held)
        if name.startswith("__"):
            return None
        raise errors.TypingError(records.missing_message(held.kind, name))


@lower_getattr_generic(RecordReference)
def _get_field(context: Any, builder: Any, record: Any, value: Any, name: str) -> Any:
    kind, offset = record.kind._fields[name]
    return load(context, builder, record, value, kind, I64(offset), field_tag(record.kind, offset))


@lower_setattr_generic(RecordReference)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record, source = signature.args
    if not record.writable:
        raise reject_write()
    if name in record.kind._fixed:
        raise errors.TypingError(records.fixed_message(name))
    kind, offset = record.kind._fields[name]
    if record.checked:
        check_fits(context, builder, kind, source, values[1])
    address = builder.gep(address_in(builder, values[0]), [I64(offset)], inbounds=True)
    store(context, builder, address, kind, source, values[1], field_tag(record.kind, offset))


@lower_builtin(RecordReference, types.VarArg(types.Any))
def _call_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, emit = lower_call(signature.args[0].kind.__call__, signature.args)
    return emit(context, builder, values)


@infer_global(operator.contains)
class _Contains(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
        held, item = args
        if isinstance(held, Reference) and (method := methods_of(held.kind).get("__contains__")):
            return lower_call(method, (held, types.unliteral(item)))[0]
        return None


@lower_builtin(operator.contains, Reference, types.Any)
def _contains(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, emit = lower_call(methods_of(signature.args[0].kind)["__contains__"], signature.args)
    return emit(context, builder, values)


def _is_in(left: Any, right: Any) -> bool:
    return left in right


def _has(left: Any, right: Any) -> bool:
    return right in left


def _differ(left: Any, right: Any) -> bool:
    return not left == right  # noqa: SIM201 - this is `!=` itself


@overload(operator.eq)
def _equals_group(left: Any, right: Any) -> Any:
    if _is_group_and_number(left, right):
        return _has
    return _is_in if _is_group_and_number(right, left) else None


@overload(operator.ne)
def _differs(left: Any, right: Any) -> Any:
    return _differ if isinstance(left, Reference) or isinstance(right, Reference) else None


def _is_group_and_number(group: Any, number: Any) -> bool:
    is_group = isinstance(group, RecordReference) and issubclass(group.kind, records.Group)
    return is_group and isinstance(number, types.Integer)


@lowers("by kind of items")
def _by_kind_of_items(choose: Any, items: Any, *others: Any) -> Lowering:
    kind = items.kind if isinstance(items, RowReference) else getattr(items, "ndim", 1)
    try:
        chosen = choose(kind)
    except TypeError as error:
        raise reject(str(error)) from None
    for function in reach(chosen).functions:
        register(function)
    return lower_call(chosen, (items, *others))
