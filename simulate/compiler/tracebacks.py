"""Tracebacks and messages for exceptions in compiled code, which has neither of its own.

On its way out of a user's function, an exception calls back into Python with the line it passed.
That costs nothing until something fails.
"""

import ctypes
import threading
from collections.abc import Iterable
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types

from simulate.compiler.lowerings import BYTES, Lowering, lowers
from simulate.core.failures import Failure, Frame, frames_of

_DOUBLE = ir.DoubleType()
_this_thread = threading.local()
_codes: dict[str, Any] = {}  # cached machine code names functions, as their files may move


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _note_place(place: bytes) -> None:
    places = vars(_this_thread).setdefault("places", [])
    if place in places:  # compiled code has no recursion, so that was an exception since caught
        places.clear()
    places.append(place)


@ctypes.CFUNCTYPE(None, ctypes.c_double, ctypes.c_double)
def _note_values(first: float, second: float) -> None:
    _this_thread.values = [int(v) if v.is_integer() else v for v in (first, second)]


binding.add_symbol("pomsim_note_place", ctypes.cast(_note_place, ctypes.c_void_p).value)
binding.add_symbol("pomsim_note_values", ctypes.cast(_note_values, ctypes.c_void_p).value)


def _call_back(builder: Any, symbol: str, arguments: list[Any]) -> None:
    signature = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    callback = cgutils.get_or_insert_function(builder.module, signature, symbol)
    callback.attributes.add("cold")
    builder.call(callback, arguments)


def _name_of(function: Any) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def know(functions: Iterable[Any]) -> None:
    """Remember where these functions' sources are."""
    _codes.update((_name_of(function), function.__code__) for function in functions)


def emit_place(context: Any, builder: Any, function: Any, line: int) -> None:
    text = context.insert_const_string(builder.module, f"{line} {_name_of(function)}")
    _call_back(builder, "pomsim_note_place", [builder.bitcast(text, BYTES)])


def emit_failure(context: Any, builder: Any, failure: Failure, *values: Any) -> None:
    numbers = [v if v.type == _DOUBLE else builder.sitofp(v, _DOUBLE) for v in values]
    _call_back(builder, "pomsim_note_values", [*numbers, _DOUBLE(0), _DOUBLE(0)][:2])
    context.call_conv.return_user_exc(builder, failure.kind, (failure,))


@lowers("fail")
def _fail(failure: Failure, first: Any, second: Any) -> Lowering:
    def emit(context: Any, builder: Any, values: Any) -> Any:
        # Numba goes on emitting code after the call, which needs an open block to go in.
        with builder.if_then(cgutils.true_bit):
            emit_failure(context, builder, failure, *values)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit


def forget_places() -> None:
    vars(_this_thread).pop("places", None)


def completed(error: BaseException) -> BaseException:
    """An exception that has just left compiled code, with its numbers and its frames filled in."""
    if error.args and isinstance(error.args[0], Failure):
        error.args = (error.args[0].text.format(*_this_thread.values),)
    frames = []
    for place in reversed(vars(_this_thread).pop("places", [])):
        line, _, name = place.decode().partition(" ")
        if code := _codes.get(name):
            frames.append(Frame(code.co_filename, int(line), code.co_name))
    # An exception from a plain Python strategy has its deeper frames already.
    is_from_python = error.__traceback__ and error.__traceback__.tb_next
    vars(error)["compiled_frames"] = frames + (frames_of(error) if is_from_python else [])
    return error
