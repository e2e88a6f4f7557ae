"""Everything that compiling a function takes in: the functions it calls, the values it reads.

The fingerprint covers the code and the values themselves, not file dates, so an edit to a helper
module, or to a table that it loads, is never served stale machine code.
"""

import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from simulate.compiler.diagnosis import is_users_file
from simulate.compiler.functions import is_ours
from simulate.core.records import Pointer, Record, Repeated

# Numba has its own versions of these libraries' functions.
_KNOWN_TO_NUMBA = {"llvmlite", "numba", "numpy", "scipy", *sys.stdlib_module_names}


class Linked:
    """Something compiled apart, which callers reach by its address."""

    @property
    def fingerprint(self) -> str:
        raise NotImplementedError


@dataclass
class Reach:
    functions: list[FunctionType] = field(default_factory=list)
    linked: list[Linked] = field(default_factory=list)
    fingerprint: str = ""


@cache
def _core_source() -> bytes:
    """Hand-written LLVM code is not reached by name, so this package counts as a whole."""
    native = Path(__file__).parent
    return b"".join(
        p.read_bytes()
        for p in (*sorted(native.glob("*.py")), native.parent / "core" / "records.py")
    )


def reach(*roots: object, into_libraries: bool = True) -> Reach:
    """Plain Python may call into any library, so for that the walk stops at their doors."""
    found = Reach()
    seen: dict[object, int] = {}

    def describe(value: Any, names: tuple[str, ...] = ()) -> Iterator[object]:
        value = (
            getattr(value, "py_func", value) if type(value).__name__ == "CPUDispatcher" else value
        )
        if isinstance(value, FunctionType | Linked | type | ModuleType):
            key = (value, names) if isinstance(value, ModuleType) else value
            if key in seen:
                yield seen[key]
                return
            seen[key] = len(seen)
        if isinstance(value, Linked):
            found.linked.append(value)
            yield value.fingerprint
        elif isinstance(value, FunctionType):
            yield value.__module__, value.__qualname__, vars(value).get("inline")
            known = (value.__module__ or "").partition(".")[0] in _KNOWN_TO_NUMBA
            file = value.__code__.co_filename
            if not known and (into_libraries or is_ours(value) or is_users_file(file)):
                found.functions.append(value)
                yield from describe_function(value)
        elif isinstance(value, ModuleType):
            yield value.__name__
            if value.__name__.partition(".")[0] not in _KNOWN_TO_NUMBA:
                for name in filter(vars(value).__contains__, names):
                    yield from describe(vars(value)[name], names)
        elif isinstance(value, type) and issubclass(value, Record):
            yield str(value.dtype)
            for kind, _ in value.fields.values():
                while isinstance(kind, Pointer | Repeated):
                    kind = kind.target if isinstance(kind, Pointer) else kind.item
                yield from describe(kind)
            for name, method in inspect.getmembers(value, inspect.isfunction):
                if name == "__call__" or not name.startswith("_"):
                    yield from describe(method)
        elif isinstance(value, type) and hasattr(value, "__members__"):
            yield list(value.__members__.items())
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable
            yield from describe(value.co_consts)
        elif isinstance(value, tuple):
            yield len(value), getattr(value, "_fields", None)
            for item in value:
                yield from describe(item)
        elif isinstance(value, np.ndarray):
            yield str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        elif isinstance(value, frozenset | set):
            yield sorted(map(repr, value))
        else:
            text = repr(value)
            yield type(value).__name__ if " at 0x" in text else text

    def describe_function(function: FunctionType) -> Iterator[object]:
        names = tuple(name for code in _nested(function.__code__) for name in code.co_names)
        yield from describe((function.__code__, function.__defaults__))
        for cell in function.__closure__ or ():
            yield from describe(cell.cell_contents, names)
        for name in filter(function.__globals__.__contains__, names):
            value = function.__globals__[name]
            # The name may be an attribute's: a strategy called `sell` can use `pompom.sell`.
            if not isinstance(value, Linked) or _reads_global(function.__code__, name):
                yield from describe(value, names)

    description = repr(list(describe(roots))).encode()
    found.fingerprint = hashlib.sha256(_core_source() + description).hexdigest()[:32]
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _reads_global(code: CodeType, name: str) -> bool:
    steps = (step for part in _nested(code) for step in dis.get_instructions(part))
    return any(step.opname == "LOAD_GLOBAL" and step.argval == name for step in steps)
