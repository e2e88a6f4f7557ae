"""What an author's functions return, as the numbers that the engine stores."""

import math
from typing import Any

from numba.core import cgutils, types

from simulate.compiler.lowerings import I64, Lowering, lowers, reject


@lowers("whole number")
def _whole_number(role: str, given: Any) -> Lowering:
    plain = given.type if isinstance(given, types.Optional) else given
    if not isinstance(plain, types.Integer | types.Boolean):
        raise reject(f"a {role} is a whole number, not {given}; `//` divides to an int", role=role)
    return types.int64(types.int64), lambda _, builder, values: values[0]


@lowers("flag")
def _flag(role: str, problem: str, given: Any) -> Lowering:
    plain = given.type if isinstance(given, types.Optional) else given
    if not isinstance(plain, types.Boolean):
        raise reject(f"{problem}; this gives {given}", role=role)

    def emit(context: Any, builder: Any, values: Any) -> Any:
        if plain == given:
            return values[0]
        optional = context.make_helper(builder, given, values[0])
        return builder.and_(cgutils.as_bool_bit(builder, optional.valid), optional.data)

    return types.boolean(given), emit


@lowers("as number")
def _as_number(given: Any) -> Lowering:
    plain = given.type if isinstance(given, types.Optional) else given
    if not isinstance(plain, types.Integer | types.Boolean | types.Float | types.NoneType):
        raise reject(f"a metric gives a number, a flag or None, not {given}")

    def emit(context: Any, builder: Any, values: Any) -> Any:
        missing = context.get_constant(types.float64, math.nan)
        if plain == types.none:
            return missing
        if plain == given:
            return context.cast(builder, values[0], plain, types.float64)
        optional = context.make_helper(builder, given, values[0])
        number = context.cast(builder, optional.data, plain, types.float64)
        return builder.select(cgutils.as_bool_bit(builder, optional.valid), number, missing)

    return types.float64(given), emit


@lowers("nothing")
def _nothing(*arguments: Any) -> Lowering:
    """Spares compiling a function that does nothing."""
    return types.int64(*arguments), lambda *_: I64(0)
