"""Wide signed integers for compiled code, so that a set of squares is one value, as in Python.

A set has 128 bits. An operation that could outgrow them gives 256, and raises beyond that, so the
result is always Python's.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model, typeof_impl

from simulate.compiler.lowerings import Lowering, lowers, reject
from simulate.core.bits import WideSet

_WHOLE = types.Integer | types.Boolean


class WideType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__("set of squares" if bits == 128 else "set of squares, shifted or added")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        is_narrower = isinstance(other, WideType) and other.bits < self.bits
        return Conversion.safe if is_narrower or isinstance(other, _WHOLE) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if self.can_convert_from(context, other) else None


wide, wider = WideType(128), WideType(256)


@register_model(WideType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.IntType(numba_type.bits))


@typeof_impl.register(WideSet)
def _type_of_constant(value: int, _: Any) -> Any:
    return wide if value.bit_length() < 128 else wider


@lower_constant(WideType)
def _constant(context: Any, builder: Any, numba_type: Any, value: int) -> Any:
    return ir.IntType(numba_type.bits)(int(value))


@lower_cast(types.Integer, WideType)
@lower_cast(types.IntegerLiteral, WideType)
@lower_cast(types.Boolean, WideType)
@lower_cast(types.BooleanLiteral, WideType)
def _widen(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    extend = builder.zext if types.unliteral(source) == types.uint64 else builder.sext
    return extend(context.cast(builder, value, source, types.int64), ir.IntType(target.bits))


@lower_cast(WideType, WideType)
def _resize(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    resize = builder.sext if source.bits < target.bits else builder.trunc
    return resize(value, ir.IntType(target.bits))


@lower_cast(WideType, types.Boolean)
def _truth(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return cgutils.is_not_null(builder, value)


def require_set(given: Any) -> None:
    if not isinstance(given, _WHOLE | WideType):
        raise reject(f"expected a set of cards or squares, got {given}")


@lowers("as wide")
def _as_wide(members: Any) -> Lowering:
    require_set(members)
    return wide(members), lambda c, builder, values: c.cast(builder, values[0], members, wide)


def _raise_if(context: Any, builder: Any, condition: Any, kind: type, message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, kind, (message,))


def _shift(context: Any, builder: Any, value: Any, places: Any, *, up: bool) -> Any:
    _raise_if(context, builder, cgutils.is_neg_int(builder, places), ValueError, _NEGATIVE_SHIFT)
    most = places.type(places.type.width - 1)
    is_beyond = builder.icmp_signed(">", places, most)
    places = builder.select(is_beyond, most, places)
    if up:
        return builder.select(is_beyond, value.type(0), builder.shl(value, places))
    return builder.ashr(value, places)


_NEGATIVE_SHIFT = "negative shift count"
_TOO_WIDE = "this is too large even for a set of squares"


def exact_left_shift(context: Any, builder: Any, values: Any) -> Any:
    """For users' code. Ours shifts within 128 bits, and masks the result."""
    shifted = _shift(context, builder, *values, up=True)
    back = _shift(context, builder, shifted, values[1], up=False)
    _raise_if(
        context, builder, builder.icmp_signed("!=", back, values[0]), OverflowError, _TOO_WIDE
    )
    return shifted


def _checked(instruction: str) -> Any:
    def emit(context: Any, builder: Any, *values: Any) -> Any:
        left, right = [values[0].type(0), *values][-2:]  # to negate is to subtract from 0
        result = getattr(builder, f"{instruction}_with_overflow")(left, right)
        _raise_if(context, builder, builder.extract_value(result, 1), OverflowError, _TOO_WIDE)
        return builder.extract_value(result, 0)

    return emit


def _define(operators: list[Any], emit: Any, *, arity: int = 2, result: Any = None) -> None:
    """Operands are brought to the widest one's type, which is also the result's unless given."""
    for operation in operators:

        @infer_global(operation)
        class Template(AbstractTemplate):
            key = operation

            def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
                if not ({wide, wider} & {*args}):
                    return None
                if not all(isinstance(given, _WHOLE | WideType) for given in args):
                    return None
                operand = wider if wider in (*args, result) else wide
                return (result or operand)(*[operand] * arity)

        lower_builtin(operation, *[WideType] * arity)(
            lambda context, builder, _, values: emit(context, builder, *values)
        )


_define([operator.and_, operator.iand], lambda _, b, x, y: b.and_(x, y))
_define([operator.or_, operator.ior], lambda _, b, x, y: b.or_(x, y))
_define([operator.xor, operator.ixor], lambda _, b, x, y: b.xor(x, y))
_define([operator.invert], lambda _, b, x: b.not_(x), arity=1)
_define([operator.lshift, operator.ilshift], lambda *given: _shift(*given, up=True))
_define([operator.rshift, operator.irshift], lambda *given: _shift(*given, up=False))
_define([operator.add, operator.iadd], _checked("sadd"), result=wider)
_define([operator.sub, operator.isub], _checked("ssub"), result=wider)
_define([operator.neg], _checked("ssub"), arity=1, result=wider)
_define([operator.not_], lambda _, b, x: cgutils.is_null(b, x), arity=1, result=types.boolean)
_define([bool], lambda _, b, x: cgutils.is_not_null(b, x), arity=1, result=types.boolean)
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def _comparison(symbol: str) -> Any:
    return lambda _, builder, left, right: builder.icmp_signed(symbol, left, right)


for _symbol, _name in _COMPARISONS.items():
    _define([getattr(operator, _name)], _comparison(_symbol), result=types.boolean)
