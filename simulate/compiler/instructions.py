"""Machine instructions behind the operations of `bits` and `rng`.

A set comes as a 64-bit or a 128-bit number. A negative 64-bit one also holds 64 to 127.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model

from simulate.compiler.lowerings import I1, I64, I128, Lowering, lowers, reject
from simulate.compiler.wide import WideType, require_set, wide

_SLOW_PDEP = {"bdver4", "znver1", "znver2"}  # they have the instruction, but in microcode


def _held_as(members: Any) -> Any:
    return wide if isinstance(members, WideType) or members == types.uint64 else types.int64


def _on_set(result: Any, members: Any, emit: Callable[..., Any], *indexes: Any) -> Lowering:
    """`emit(builder, members, *indexes)` gets the set in 64 bits if it has no more."""
    require_set(members)
    held = _held_as(members)

    def converted(context: Any, builder: Any, values: Any) -> Any:
        return emit(builder, context.cast(builder, values[0], members, held), *values[1:])

    return result(members, *map(_index_type, indexes)), converted


def _index_type(given: Any) -> Any:
    if not isinstance(given, types.Integer | types.Boolean):
        raise reject(f"expected an int, got {given}; `//` divides to an int")
    return types.int64


def _halves(builder: Any, members: Any) -> tuple[Any, Any]:
    if members.type == I64:
        return members, builder.ashr(members, I64(63))
    return builder.trunc(members, I64), builder.trunc(builder.lshr(members, I128(64)), I64)


def _without_jump(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """LLVM would turn a plain `select` into a jump where it thinks that quicker."""
    chosen = builder.select(condition, if_true, if_false)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _count(builder: Any, members: Any) -> Any:
    lower, upper = _halves(builder, members)
    in_upper = builder.and_(upper, I64(64)) if members.type == I64 else builder.ctpop(upper)
    return builder.add(builder.ctpop(lower), in_upper)


def _lowest(builder: Any, members: Any) -> Any:
    return builder.trunc(builder.cttz(members, I1(0)), I64)


def _bit(builder: Any, index: Any, width: Any) -> Any:
    """The set of just `index`, empty if it is out of range."""
    fits = builder.zext(builder.icmp_unsigned("<", index, I64(width.width)), width)
    return builder.shl(fits, builder.zext(builder.and_(index, I64(width.width - 1)), width))


@lowers("count")
def _lower_count(members: Any) -> Lowering:
    return _on_set(types.int64, members, _count)


@lowers("lowest")
def _lower_lowest(members: Any) -> Lowering:
    def emit(builder: Any, members: Any) -> Any:
        return builder.select(cgutils.is_null(builder, members), I64(-1), _lowest(builder, members))

    return _on_set(types.int64, members, emit)


@lowers("highest")
def _lower_highest(members: Any) -> Lowering:
    def emit(builder: Any, members: Any) -> Any:
        leading = builder.trunc(builder.ctlz(members, I1(0)), I64)
        highest = builder.sub(I64(members.type.width - 1), leading)
        return builder.select(cgutils.is_neg_int(builder, members), I64(127), highest)

    return _on_set(types.int64, members, emit)


@lowers("has")
def _lower_has(members: Any, index: Any) -> Lowering:
    def emit(builder: Any, members: Any, index: Any) -> Any:
        lower, upper = _halves(builder, members)
        in_upper = cgutils.is_not_null(builder, builder.and_(index, I64(64)))
        half = builder.select(in_upper, upper, lower)
        found = builder.trunc(builder.lshr(half, builder.and_(index, I64(63))), I1)
        return builder.and_(found, builder.icmp_unsigned("<", index, I64(128)))

    return _on_set(types.boolean, members, emit, index)


@lowers("only")
def _lower_only(index: Any) -> Lowering:
    return wide(_index_type(index)), lambda _, builder, values: _bit(builder, values[0], I128)


def has_fast_pdep() -> bool:
    _, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    return "+bmi2" in features.split(",") and cpu not in _SLOW_PDEP


@lowers("nth")
def _lower_nth(members: Any, rank: Any) -> Lowering | None:
    def emit(builder: Any, members: Any, rank: Any) -> Any:
        lower, upper = _halves(builder, members)
        in_upper = builder.icmp_signed(">=", rank, builder.ctpop(lower))
        if members.type == I64:  # a jump, as this is rare and would slow every other call
            beyond = builder.add(builder.sub(rank, builder.ctpop(lower)), I64(64))
            is_member = builder.and_(
                cgutils.is_not_null(builder, upper), builder.icmp_unsigned("<", beyond, I64(128))
            )
            found = cgutils.alloca_once_value(builder, _nth_in_word(builder, lower, rank, I64(0)))
            with cgutils.if_unlikely(builder, in_upper):
                builder.store(builder.select(is_member, beyond, I64(-1)), found)
            return builder.load(found)
        rank = _without_jump(builder, in_upper, builder.sub(rank, builder.ctpop(lower)), rank)
        base = builder.select(in_upper, I64(64), I64(0))
        return _nth_in_word(builder, _without_jump(builder, in_upper, upper, lower), rank, base)

    lowering = _on_set(types.int64, members, emit, rank)
    return lowering if has_fast_pdep() else None


def _nth_in_word(builder: Any, word: Any, rank: Any, base: Any) -> Any:
    pdep = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(I64, [I64, I64]), "llvm.x86.bmi.pdep.64"
    )
    found = builder.call(pdep, [_bit(builder, rank, I64), word])
    index = builder.add(base, _lowest(builder, found))
    return builder.select(cgutils.is_null(builder, found), I64(-1), index)


class Members(types.SimpleIteratorType):
    """What `each` gives. It holds the members still to come."""

    def __init__(self, held: Any) -> None:
        self.held = held
        super().__init__(f"members of {held}", types.int64)


@register_model(Members)
class _Model(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        left, upper = (types.EphemeralPointer(kind) for kind in (numba_type.held, types.int64))
        super().__init__(manager, numba_type, [("left", left), ("upper", upper)])


@lowers("each")
def _lower_each(members: Any) -> Lowering:
    def emit(builder: Any, members: Any) -> Any:
        # A negative 64-bit set goes on from 64 once its own bits have run out.
        upper = builder.select(cgutils.is_neg_int(builder, members), I64(64), I64(128))
        cells = [cgutils.alloca_once_value(builder, value) for value in (members, upper)]
        return cgutils.make_anonymous_struct(builder, cells)

    return _on_set(Members(_held_as(members)), members, emit)


@lower_builtin("iternext", Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left_cell, upper_cell = (builder.extract_value(values[0], index) for index in range(2))
    left = builder.load(left_cell)
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(_lowest(builder, left))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), left_cell)
    if left.type == I64:
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, left)):
            upper = builder.load(upper_cell)
            with cgutils.if_unlikely(builder, builder.icmp_signed("<", upper, I64(128))):
                result.set_valid()
                result.yield_(upper)
                builder.store(builder.add(upper, I64(1)), upper_cell)


@lowers("either")
def _lower_either(condition: Any, if_true: Any, if_false: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        return _without_jump(builder, *values)

    result = cpu_target.typing_context.unify_types(if_true, if_false)
    return result(types.boolean, result, result), emit


@lowers("wrapping")
def _lower_wrapping(instruction: str, left: Any, right: Any) -> Lowering:
    """A 64-bit LLVM instruction that overflows quietly; numba's own are undefined when they do."""
    signature = types.int64(types.int64, types.int64)
    return signature, lambda _, builder, values: getattr(builder, instruction)(*values)
