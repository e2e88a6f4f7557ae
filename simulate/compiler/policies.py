"""Calls from compiled code to a strategy: through a policy's address, or by the strategy's name."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import infer_global
from numba.extending import models, register_model
from numba.np.numpy_support import from_dtype

from simulate.compiler.convention import ADDRESSES
from simulate.compiler.functions import lower_call, template_of
from simulate.compiler.lowerings import BYTES, I64, Lowering, lowers, reject
from simulate.compiler.reach import Linked, apart_kernel
from simulate.compiler.references import RecordReference, address_in, load, require, store
from simulate.compiler.tracebacks import emit_failure
from simulate.core.game import game_of
from simulate.core.header import ViewHeader
from simulate.core.kinds import FLOAT, ArrayReference, Scalar
from simulate.core.marks import primitive
from simulate.core.policy import NO_ACTION, Policy
from simulate.core.rng import Rng
from simulate.core.settings import Setting


@lowers("by game")
def _by_game(resolve: Any, position: Any, *others: Any) -> Lowering:
    require(position, ViewHeader, "a view or a world")
    return lower_call(resolve(game_of(position.kind)), (position, *others))


def _emit_call(context: Any, builder: Any, entry: Any, view: Any, params: Any, rng: Any) -> Any:
    """Call the strategy at the address `entry`, pass on what it raises, and give its action."""
    view, rng = (builder.ptrtoint(address_in(builder, value), I64) for value in (view, rng))
    shape = context.call_conv.get_function_type(types.int64, ADDRESSES)
    callee = builder.inttoptr(entry, shape.as_pointer())
    return _passing_errors_on(context, builder, callee, [view, params, rng])


def _passing_errors_on(context: Any, builder: Any, callee: Any, values: list[Any]) -> Any:
    """Call another kernel, which takes and gives ints."""
    convention, arguments = context.call_conv, (types.int64,) * len(values)
    status, result = convention.call_function(builder, callee, types.int64, arguments, values)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status.code)):
        convention.return_status_propagate(builder, status)
    return result


def _unpack(builder: Any, policy: Any) -> list[Any]:
    words = builder.bitcast(policy, I64.as_pointer())
    return [builder.load(builder.gep(words, [I64(index)])) for index in range(2)]


def _require_view_and_rng(view: Any, rng: Any) -> None:
    require(view, ViewHeader, "the view (call a strategy as name(view, rng))")
    require(rng, Rng, "rng (call a strategy as name(view, rng))")


@lowers("decide")
def _decide(policy: Any, view: Any, rng: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        entry, params = _unpack(builder, address_in(builder, values[0]))
        return _emit_call(context, builder, entry, values[1], params, values[2])

    _require_view_and_rng(view, rng)
    return types.int64(policy, view, rng), emit


@lowers("apart")
def _apart(function: Any, *given: Any) -> Lowering:
    arguments = (types.int64,) * len(given)

    def emit(context: Any, builder: Any, values: Any) -> Any:
        shape = context.call_conv.get_function_type(types.int64, arguments)
        callee = cgutils.get_or_insert_function(
            builder.module, shape, apart_kernel(function).symbol
        )
        return _passing_errors_on(context, builder, callee, values)

    return types.int64(*arguments), emit


@lowers("needs knowledge")
def _needs_knowledge(policy: Any) -> Lowering | None:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        if not isinstance(policy, RecordReference):
            return cgutils.true_bit
        kind, offset = Policy._fields["needs_knowledge"]
        return cgutils.is_not_null(
            builder, load(context, builder, policy, values[0], kind, I64(offset))
        )

    return types.boolean(policy), emit


class _Delegate(types.Function):
    """The type of a strategy's name in compiled code."""

    strategy: Linked


register_model(_Delegate)(models.OpaqueModel)


def _default_policy(builder: Any, strategy: Linked, view: Any) -> Any:
    symbol = strategy.symbol_in(game_of(view.kind))
    known = builder.module.globals.get(symbol)
    return builder.bitcast(known or ir.GlobalVariable(builder.module, I64, symbol), BYTES)


def register_strategy(strategy: Any) -> None:
    """Let compiled code call `strategy(view, rng, **overrides)`."""

    @primitive("delegate", strategy)
    def delegate() -> None: ...

    delegate.__name__ = strategy.name
    vars(delegate)["__signature__"] = strategy.__signature__
    numba_type = _Delegate(template_of(delegate))
    numba_type.strategy = strategy
    infer_global(strategy, numba_type)


@lowers("delegate")
def _delegate(strategy: Any, view: Any, rng: Any, *overrides: Any) -> Lowering:
    _require_view_and_rng(view, rng)
    record, settings = strategy.params_class, list(strategy.parameters.values())
    changed = [index for index, given in enumerate(overrides) if given != types.none]
    for index in changed:
        name = settings[index].name
        _require_suitable(name, record._fields[name][0], overrides[index])

    def override(context: Any, builder: Any, params: Any, index: int, value: Any) -> None:
        source, (kind, offset) = overrides[index], record._fields[settings[index].name]
        if isinstance(source, _Delegate):
            address = _default_policy(builder, source.strategy, view)
            size = I64(Policy.dtype.itemsize)
            cgutils.raw_memcpy(builder, builder.gep(params, [I64(offset)]), address, size, 1)
            return
        if settings[index].low is not None:
            number = context.cast(builder, value, source, types.float64)
            _check_range(context, builder, strategy.name, settings[index], number)
        store(context, builder, builder.gep(params, [I64(offset)]), kind, source, value)

    def emit(context: Any, builder: Any, values: Any) -> Any:
        entry, params = _unpack(builder, _default_policy(builder, strategy, view))
        if changed:
            size = record.dtype.itemsize
            copy = builder.bitcast(cgutils.alloca_once(builder, I64, size // 8 + 1), BYTES)
            cgutils.raw_memcpy(builder, copy, builder.inttoptr(params, BYTES), I64(size), 1)
            for index in changed:
                override(context, builder, copy, index, values[2 + index])
            params = builder.ptrtoint(copy, I64)
        return _emit_call(context, builder, entry, values[0], params, values[1])

    return types.int64(view, rng, *overrides), emit


def _require_suitable(name: str, kind: Any, given: Any) -> None:
    if isinstance(kind, Scalar):
        allowed = types.Integer | types.Boolean | (types.Float if kind == FLOAT else types.Integer)
        if not isinstance(given, allowed):
            raise reject(f"the parameter {name} cannot be a {given}")
    elif isinstance(kind, ArrayReference):
        wanted = from_dtype(np.dtype(kind.code)), kind.dimensions, "C"
        if not isinstance(given, types.Array) or (given.dtype, given.ndim, given.layout) != wanted:
            raise reject(f"the parameter {name} is {types.Array(*wanted)}, not {given}")
    elif not isinstance(given, _Delegate):
        require(given, Policy, f"a strategy for {name}")


def _check_range(context: Any, builder: Any, owner: str, setting: Setting, number: Any) -> None:
    is_below = builder.fcmp_unordered("<", number, number.type(setting.low))
    is_above = builder.fcmp_unordered(">", number, number.type(setting.high))
    with cgutils.if_unlikely(builder, builder.or_(is_below, is_above)):
        emit_failure(context, builder, setting.out_of_range(owner), number)


@lowers("as action")
def _as_action(returned: Any) -> Lowering:
    plain = returned.type if isinstance(returned, types.Optional) else returned
    if not isinstance(plain, types.Integer | types.NoneType):
        raise reject(f"it returns {plain}, but an action is an int")

    def emit(context: Any, builder: Any, values: Any) -> Any:
        if plain == types.none:
            return I64(NO_ACTION)
        if plain == returned:
            return context.cast(builder, values[0], plain, types.int64)
        optional = context.make_helper(builder, returned, values[0])
        action = context.cast(builder, optional.data, plain, types.int64)
        return builder.select(cgutils.as_bool_bit(builder, optional.valid), action, I64(NO_ACTION))

    return types.int64(returned), emit
