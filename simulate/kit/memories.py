"""A strategy's own memory: declared as names with their values at the start of a game."""

import pickle
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from simulate.core.bits import WideSet
from simulate.core.errors import InputError
from simulate.core.kinds import SCALARS, WIDE, Kind, NumpyArray
from simulate.core.records import Constant, Record, record_class

MAX_MEMORY_BYTES = 1_000_000
MAX_PICKLED_BYTES = 65_536


def _kind_of(value: Any) -> Kind | None:
    if isinstance(value, np.ndarray):
        is_numeric = value.dtype.kind in "biuf" and value.dtype != np.float16 and value.ndim
        return NumpyArray(value.dtype.name, value.shape) if is_numeric else None
    if isinstance(value, WideSet) or (type(value) is int and value.bit_length() > 63):
        return WIDE
    return SCALARS.get(type(value))


def _record(kinds: Mapping[str, Any], values: Mapping[str, Any]) -> Constant:
    start: Constant = record_class("Memory", Constant, kinds, _checked=True)(**values)
    return start


def declare_memory(
    owner: str, given: Mapping[str, Any], function: Callable[..., Any], compiled: bool
) -> tuple[Constant, Callable[..., Any]]:
    """The memory as a game starts, and the function to call with a copy as its last argument."""
    values = {n: v.item() if isinstance(v, np.generic) else v for n, v in given.items()}
    for name in values:
        if not (isinstance(name, str) and name.isidentifier()) or name in dir(Record):
            raise InputError(f"The memory of {owner} cannot have a part called {name!r}.")
    kinds = {name: _kind_of(value) for name, value in values.items()}
    if all(kinds.values()):
        if sum(kind.dtype.itemsize for kind in kinds.values() if kind) > MAX_MEMORY_BYTES:
            raise InputError(
                f"The memory of {owner} is over the limit of {MAX_MEMORY_BYTES:,} bytes."
            )
        return _record(kinds, values), function
    if compiled:
        name = next(name for name, kind in kinds.items() if not kind)
        raise InputError(
            f"{name} in the memory of {owner} is a {type(values[name]).__name__}. Compiled, a "
            "memory holds bools, ints, floats and NumPy arrays; a set of cards is an int. With "
            "compiled=False it may hold anything."
        )
    start = _record({"pickled": NumpyArray("uint8", (MAX_PICKLED_BYTES,))}, {})
    _pack(start, SimpleNamespace(**values))
    return start, _with_objects(function)


def _pack(memory: Any, objects: SimpleNamespace) -> None:
    content = pickle.dumps(objects)
    if len(content) > MAX_PICKLED_BYTES:
        raise ValueError(f"a memory of Python objects may take {MAX_PICKLED_BYTES:,} bytes pickled")
    memory.pickled[: len(content)] = np.frombuffer(content, np.uint8)


def _with_objects(function: Callable[..., Any]) -> Callable[..., Any]:
    """Between decisions the objects are pickled, so that they are copied as any memory is."""

    def remembering(*arguments: Any) -> Any:
        *others, memory = arguments
        objects = pickle.loads(memory.pickled)
        answer = function(*others, objects)
        _pack(memory, objects)
        return answer

    return remembering
