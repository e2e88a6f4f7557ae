"""Machine instructions behind the operations of `bits` and `rng`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from simulate.compiler.functions import Lowering, reject
from simulate.compiler.wide import I64, I128, wide

_NO = ir.IntType(1)(0)
_SLOW_PDEP = {"bdver4", "znver1", "znver2"}  # they have the instruction, but in microcode


def _set_type(given: Any) -> Any:
    if given != wide and not isinstance(given, types.Integer):
        raise reject(f"expected a set of cards or squares, got {given}")
    return wide if given == wide else types.int64


def _index_type(given: Any) -> Any:
    if not isinstance(given, types.Integer | types.Boolean):
        raise reject(f"expected an int, got {given}; `//` divides to an int")
    return types.int64


def _count(builder: Any, members: Any) -> Any:
    return builder.trunc(builder.ctpop(members), I64)


def _lowest(builder: Any, members: Any) -> Any:
    return builder.trunc(builder.cttz(members, _NO), I64)


def _bit(builder: Any, index: Any, width: Any) -> Any:
    """The set of just `index`, empty if it is out of range."""
    fits = builder.zext(builder.icmp_unsigned("<", index, I64(width.width)), width)
    return builder.shl(fits, builder.zext(builder.and_(index, I64(width.width - 1)), width))


def count(members: Any) -> Lowering:
    return types.int64(_set_type(members)), lambda _, builder, values: _count(builder, values[0])


def lowest(members: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        empty = cgutils.is_null(builder, values[0])
        return builder.select(empty, I64(-1), _lowest(builder, values[0]))

    return types.int64(_set_type(members)), emit


def highest(members: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        leading = builder.trunc(builder.ctlz(values[0], _NO), I64)
        return builder.sub(I64(values[0].type.width - 1), leading)

    return types.int64(_set_type(members)), emit


def has(members: Any, index: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        members, index = values
        width = members.type.width
        if width == 128:
            upper = builder.trunc(builder.lshr(members, I128(64)), I64)
            in_upper = cgutils.is_not_null(builder, builder.and_(index, I64(64)))
            members = builder.select(in_upper, upper, builder.trunc(members, I64))
        found = builder.trunc(builder.lshr(members, builder.and_(index, I64(63))), _NO.type)
        return builder.and_(found, builder.icmp_unsigned("<", index, I64(width)))

    return types.boolean(_set_type(members), _index_type(index)), emit


def only(index: Any) -> Lowering:
    return wide(_index_type(index)), lambda _, builder, values: _bit(builder, values[0], I128)


def nth(members: Any, rank: Any) -> Lowering | None:
    signature = types.int64(_set_type(members), _index_type(rank))
    _, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    if "+bmi2" not in features.split(",") or cpu in _SLOW_PDEP:
        return None

    def emit(context: Any, builder: Any, values: Any) -> Any:
        members, rank = values
        base = I64(0)
        if members.type == I128:
            lower, upper = (builder.trunc(builder.lshr(members, I128(s)), I64) for s in (0, 64))
            in_upper = builder.icmp_signed(">=", rank, _count(builder, lower))
            members = builder.select(in_upper, upper, lower)
            rank = builder.select(in_upper, builder.sub(rank, _count(builder, lower)), rank)
            base = builder.select(in_upper, I64(64), base)
        pdep = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(I64, [I64, I64]), "llvm.x86.bmi.pdep.64"
        )
        found = builder.call(pdep, [_bit(builder, rank, I64), members])
        index = builder.add(base, _lowest(builder, found))
        return builder.select(cgutils.is_null(builder, found), I64(-1), index)

    return signature, emit


class Members(types.SimpleIteratorType):
    def __init__(self, set_type: Any) -> None:
        self.set_type = set_type
        super().__init__(f"members of {set_type}", types.int64)


@register_model(Members)
class _Model(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(
            manager, numba_type, [("left", types.EphemeralPointer(numba_type.set_type))]
        )


def each(members: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        left = cgutils.alloca_once_value(builder, values[0])
        return cgutils.make_anonymous_struct(builder, [left])

    return Members(_set_type(members))(_set_type(members)), emit


@lower_builtin("iternext", Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    cell = builder.extract_value(values[0], 0)
    left = builder.load(cell)
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(_lowest(builder, left))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), cell)


def wrapping(instruction: str) -> Any:
    """A 64-bit LLVM instruction that overflows quietly; numba's own are undefined when they do."""

    def lower(left: Any, right: Any) -> Lowering:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _, builder, values: getattr(builder, instruction)(*values)

    return lower
