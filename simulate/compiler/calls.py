"""Call a strategy through its address, so that each compiles once, whoever else is at the table.

A strategy is a function of three addresses: the view, its parameters and its random stream. One
written in plain Python gets an address too, through a ctypes callback.
"""

import ctypes
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.typing.templates import infer_global
from numba.extending import models, register_model

from simulate.compiler.functions import Lowering, native, reject, template_of
from simulate.compiler.kernel import Kernel
from simulate.compiler.memory import require
from simulate.compiler.references import BYTES, address_in, store
from simulate.compiler.wide import I64
from simulate.core.records import FLOAT, Record, Scalar
from simulate.core.rng import Rng

NO_ACTION = -(2**62)
_ADDRESSES = (types.int64,) * 3
_RESULT = ctypes.POINTER(ctypes.c_int64)
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, _RESULT, ctypes.c_void_p, *[ctypes.c_int64] * 3)
_kernels: WeakValueDictionary[int, Kernel] = WeakValueDictionary()
_raised = threading.local()


class Position(Record):
    """What every game's view starts with."""

    players: int
    seat: int  # who decides now
    turn: int  # turns begun so far; the first is 1
    phase: int


class Policy(Record):
    """A strategy with its parameters filled in. Call it as `policy(view, rng)`."""

    entry: int
    parameters: int

    def __call__(self, view: Position, rng: Rng) -> int:
        return _decide(self, view, rng)


def _emit_call(context: Any, builder: Any, entry: Any, view: Any, params: Any, rng: Any) -> Any:
    function_type = context.call_conv.get_function_type(types.int64, _ADDRESSES)
    callee = builder.inttoptr(entry, function_type.as_pointer())
    view, rng = (builder.ptrtoint(address_in(builder, value), I64) for value in (view, rng))
    status, action = context.call_conv.call_function(
        builder, callee, types.int64, _ADDRESSES, [view, params, rng]
    )
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status.code)):
        context.call_conv.return_status_propagate(builder, status)
    return action


def _unpack(builder: Any, policy: Any) -> list[Any]:
    words = builder.bitcast(policy, I64.as_pointer())
    return [builder.load(builder.gep(words, [I64(index)])) for index in range(2)]


def _require_view_and_rng(view: Any, rng: Any) -> None:
    require(view, Position, "the view (call a strategy as name(view, rng))")
    require(rng, Rng, "rng (call a strategy as name(view, rng))")


def _lower_decide(policy: Any, view: Any, rng: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        entry, params = _unpack(builder, address_in(builder, values[0]))
        return _emit_call(context, builder, entry, values[1], params, values[2])

    _require_view_and_rng(view, rng)
    return types.int64(policy, view, rng), emit


@native(_lower_decide)
def _decide(policy: Policy, view: Position, rng: Rng) -> int:
    if not (isinstance(view, Position) and isinstance(rng, Rng)):
        raise TypeError("call a strategy as name(view, rng)")
    return _kernels[policy.entry].call(view._address, policy.parameters, rng._address)


def make_policy(kernel: Kernel, parameters: Record) -> Policy:
    _kernels[kernel.address] = kernel
    policy = Policy(entry=kernel.address, parameters=parameters._address)
    policy._owner = policy._owner, parameters, kernel
    return policy


def python_kernel(function: Callable[[int, int, int], int]) -> Kernel:
    """An address for a Python function. An exception waits in `take_raised` for the engine."""

    def callback(result: Any, _: int, view: int, params: int, rng: int) -> int:
        try:
            result[0] = function(view, params, rng)
        except BaseException as error:
            vars(_raised).setdefault("error", error)
            result[0] = NO_ACTION
        return 0

    compiled = _Callback(callback)
    vars(function)["callback"] = compiled  # alive as long as the kernel is
    return Kernel(function, ctypes.cast(compiled, ctypes.c_void_p).value or 0)


def take_raised() -> BaseException | None:
    error: BaseException | None = vars(_raised).pop("error", None)
    return error


class _Delegate(types.Function):
    """The type of a strategy's name in compiled code."""

    symbol: str


register_model(_Delegate)(models.OpaqueModel)


def _default_policy(builder: Any, symbol: str) -> Any:
    known = builder.module.globals.get(symbol)
    return builder.bitcast(known or ir.GlobalVariable(builder.module, I64, symbol), BYTES)


def export(strategy: Any, symbol: str, policy: Policy, parameters: type[Record]) -> None:
    """Let compiled code call `strategy(view, rng, **overrides)`; `policy` holds its defaults."""

    def lower(view: Any, rng: Any, *overrides: Any) -> Lowering:
        _require_view_and_rng(view, rng)
        changes = []
        for index, (name, (kind, offset)) in enumerate(parameters.fields.items()):
            if overrides[index] != types.none:
                _check_override(name, kind, overrides[index])
                changes.append((index, kind, offset))

        def emit(context: Any, builder: Any, values: Any) -> Any:
            entry, params = _unpack(builder, _default_policy(builder, symbol))
            if changes:
                size = parameters.dtype.itemsize
                copy = builder.bitcast(cgutils.alloca_once(builder, I64, size // 8 + 1), BYTES)
                cgutils.raw_memcpy(builder, copy, builder.inttoptr(params, BYTES), I64(size), 1)
                for index, kind, offset in changes:
                    source, value = overrides[index], values[2 + index]
                    if isinstance(source, _Delegate):
                        address = _default_policy(builder, source.symbol)
                        value = cgutils.make_anonymous_struct(builder, [address])
                    store(context, builder, builder.gep(copy, [I64(offset)]), kind, source, value)
                params = builder.ptrtoint(copy, I64)
            return _emit_call(context, builder, entry, values[0], params, values[1])

        return types.int64(view, rng, *overrides), emit

    @native(lower)
    def delegate() -> None: ...

    delegate.__name__ = strategy.name
    vars(delegate)["__signature__"] = strategy.__signature__
    numba_type = _Delegate(template_of(delegate))
    numba_type.symbol = symbol
    vars(delegate)["policy"] = policy  # compiled callers may outlive the strategy object
    binding.add_symbol(symbol, policy._address)
    infer_global(strategy, numba_type)


def _check_override(name: str, kind: Any, given: Any) -> None:
    if isinstance(kind, Scalar):
        allowed = types.Integer | types.Boolean | (types.Float if kind == FLOAT else types.Integer)
        if not isinstance(given, allowed):
            raise reject(f"the parameter {name} cannot be a {given}")
    elif not isinstance(given, _Delegate):
        require(given, Policy, f"a strategy for {name}")


def _lower_action(returned: Any) -> Lowering:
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


@native(_lower_action)
def as_action(returned: Any) -> int:
    """What a strategy returned, as an int for the engine to check."""
    if returned is None:
        return NO_ACTION
    if isinstance(returned, bool) or not hasattr(returned, "__index__"):
        raise TypeError(f"it returned {returned!r}, but an action is an int")
    return max(NO_ACTION + 1, min(int(returned), -NO_ACTION))
