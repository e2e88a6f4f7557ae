"""Numba's calling convention, through which compiled code and Python call each other by address."""

import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import callconv, types
from numba.core.registry import cpu_target

from simulate.compiler import tracebacks
from simulate.core.errors import PomsimError
from simulate.core.policy import Policy

ADDRESSES = (types.int64,) * 3
_OK, _PYTHON_RAISED = 0, -100  # numba passes on any other status than its own as an error
_RESULT = ctypes.POINTER(ctypes.c_int64)
_Callback = ctypes.CFUNCTYPE(ctypes.c_int32, _RESULT, ctypes.c_void_p, *[ctypes.c_int64] * 3)
_this_thread = threading.local()
_exported: dict[str, Policy] = {}  # compiled callers may outlive the strategy that they name


@dataclass(frozen=True)
class Kernel:
    call: Callable[..., int]  # for Python
    address: int  # for compiled code


def require_known_convention() -> None:
    """A call by address under another convention would crash, so find out before making one."""
    found = cpu_target.target_context.call_conv.get_function_type(types.int64, ADDRESSES)
    parts = [found.return_type, *found.args]
    shape = ["address" if isinstance(part, ir.PointerType) else str(part) for part in parts]
    expected = ["i32", "address", "address", "i64", "i64", "i64"]
    if shape != expected or callconv.RETCODE_OK.constant != _OK:
        raise PomsimError(
            f"numba {numba.__version__} calls compiled functions in a way that this pomsim does "
            "not know. Install pomsim again, so that pip picks a numba that fits, or upgrade it."
        )


def export_policy(symbol: str, policy: Policy) -> None:
    """Give compiled callers a strategy's policy with its defaults."""
    binding.add_symbol(symbol, _exported.setdefault(symbol, policy)._address)


def machine_kernel(entry_point: Callable[..., int], address: int) -> Kernel:
    def call(*arguments: int) -> int:
        tracebacks.forget_places()
        try:
            result = entry_point(*arguments)
        except Exception as error:
            raise tracebacks.completed(vars(_this_thread).pop("raised", error)) from None
        vars(_this_thread).pop("raised", None)  # compiled code has caught it
        return result

    return Kernel(call, address)


def python_kernel(function: Callable[[int, int, int], int]) -> Kernel:
    """An address for a Python function. What it raises comes out of the kernel that called it."""

    def callback(result: Any, _: int, view: int, params: int, rng: int) -> int:
        try:
            result[0] = function(view, params, rng)
        except BaseException as error:
            _this_thread.raised = error
            return _PYTHON_RAISED
        return _OK

    def call(*addresses: int) -> int:
        return function(*addresses)

    vars(call)["callback"] = compiled = _Callback(callback)  # alive as long as `call` is
    return Kernel(call, ctypes.cast(compiled, ctypes.c_void_p).value or 0)
