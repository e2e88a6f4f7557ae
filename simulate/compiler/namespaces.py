"""Names, cards and actions in compiled code: numba reads their attributes as a module's."""

import operator
from typing import Any

from numba.core import errors, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    models,
    overload,
    register_model,
    typeof_impl,
)

from simulate.compiler.lowerings import I64, reject
from simulate.core.errors import InputError
from simulate.core.namespaces import Namespace, Numbered


class NamespaceType(types.Module):
    pass


class NumberedType(NamespaceType, types.IterableType):
    @property
    def iterator_type(self) -> Any:
        return types.range_iter64_type


register_model(NamespaceType)(models.OpaqueModel)
register_model(NumberedType)(models.OpaqueModel)


@typeof_impl.register(Namespace)
def _type_of(value: Namespace, _: Any) -> Any:
    return NumberedType(value) if isinstance(value, Numbered) else NamespaceType(value)


@infer_getattr
class _Missing(AttributeTemplate):
    """Python's own message, which has the nearest name, in place of numba's."""

    key = NamespaceType

    def generic_resolve(self, namespace: Any, name: str) -> None:
        try:
            getattr(namespace.pymod, name)
        except (AttributeError, InputError) as error:
            if not name.startswith("__"):
                raise errors.TypingError(str(error)) from None


@overload(len)
def _length(numbered: Any) -> Any:
    if not isinstance(numbered, NumberedType):
        return None
    length = len(numbered.pymod)

    def give_length(numbered: Any) -> int:
        return length

    return give_length


@overload(operator.contains)
def _contains(numbered: Any, number: Any) -> Any:
    def has_number(numbered: Any, number: Any) -> bool:
        return bool(0 <= number < len(numbered))

    is_asked = isinstance(numbered, NumberedType) and isinstance(number, types.Integer)
    return has_number if is_asked else None


@overload(operator.getitem, prefer_literal=True)
def _by_name(numbered: Any, name: Any) -> Any:
    if not (isinstance(numbered, NumberedType) and isinstance(name, types.StringLiteral)):
        return None
    try:
        number = numbered.pymod[name.literal_value]
    except InputError as error:
        raise reject(str(error)) from None

    def give_number(numbered: Any, name: Any) -> Any:
        return number

    return give_number


@lower_builtin("getiter", NumberedType)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    make_range = context.get_function(range, types.range_state64_type(types.int64))
    numbers = make_range(builder, [I64(len(signature.args[0].pymod))])
    iterate = context.get_function("getiter", signature.return_type(types.range_state64_type))
    return iterate(builder, [numbers])
