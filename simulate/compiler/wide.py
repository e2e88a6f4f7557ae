"""A 128-bit integer for compiled code, so that a set of squares is one value, as in Python."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.imputils import lower_builtin, lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import models, register_model

I64, I128 = ir.IntType(64), ir.IntType(128)


class WideType(types.Type):
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


wide = WideType("set of squares")


@register_model(WideType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, I128)


@lower_cast(types.Integer, WideType)
@lower_cast(types.IntegerLiteral, WideType)
def _widen(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    extend = builder.sext if types.unliteral(source).signed else builder.zext
    return extend(context.cast(builder, value, source, types.int64), I128)


def _define(operators: list[Any], result: Any, emit: Any) -> None:
    for operation in operators:

        @infer_global(operation)
        class Template(AbstractTemplate):
            key = operation

            def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
                if wide in args and all(isinstance(a, types.Integer | WideType) for a in args):
                    return result(*[wide] * len(args))
                return None

        operands = [WideType] * (emit.__code__.co_argcount - 1)
        lower_builtin(operation, *operands)(lambda _c, builder, _s, values: emit(builder, *values))


_define([operator.and_, operator.iand], wide, lambda b, x, y: b.and_(x, y))
_define([operator.or_, operator.ior], wide, lambda b, x, y: b.or_(x, y))
_define([operator.xor, operator.ixor], wide, lambda b, x, y: b.xor(x, y))
_define([operator.sub, operator.isub], wide, lambda b, x, y: b.sub(x, y))
_define([operator.lshift, operator.ilshift], wide, lambda b, x, n: b.shl(x, b.and_(n, I128(127))))
_define([operator.rshift, operator.irshift], wide, lambda b, x, n: b.lshr(x, b.and_(n, I128(127))))
_define([operator.invert], wide, lambda b, x: b.not_(x))
_define([operator.eq], types.boolean, lambda b, x, y: b.icmp_unsigned("==", x, y))
_define([operator.ne], types.boolean, lambda b, x, y: b.icmp_unsigned("!=", x, y))
_define([operator.not_], types.boolean, lambda b, x: b.icmp_unsigned("==", x, I128(0)))
_define([bool], types.boolean, lambda b, x: b.icmp_unsigned("!=", x, I128(0)))
