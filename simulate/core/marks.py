"""Marks on plain Python functions that tell the compiler how to treat them.

Everything in the core runs as plain Python. The marks let the compiler do better without the
core importing it.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
_rule_names: set[tuple[str, str]] = set()


@dataclass(frozen=True)
class Primitive:
    name: str
    details: tuple[Any, ...]


def primitive(name: str, *details: Any) -> Callable[[F], F]:
    """The compiler has machine code of this name for the function, made from `details`."""

    def mark(function: F) -> F:
        vars(function)["primitive"] = Primitive(name, details)
        return function

    return mark


def inline(function: F) -> F:
    """Have the compiler copy this function into its callers, whatever its size."""
    vars(function)["inline"] = True
    return function


def rarely(function: F) -> F:
    """Keep this function's machine code out of its callers, whose loops it would slow down."""
    vars(function)["rarely"] = True
    return function


def rule(function: F) -> F:
    """An exception that passes through this function is the game's fault, never a strategy's."""
    vars(function)["rule"] = True
    _rule_names.add((function.__code__.co_filename, function.__code__.co_name))
    return function


def is_rule(file: str, function_name: str) -> bool:
    return (file, function_name) in _rule_names


def with_python_ints(function: F) -> F:
    """Read NumPy's narrow integers as whole ones, as compiled code does."""

    def whole(value: Any) -> Any:
        return value if isinstance(value, int) or not isinstance(value, Integral) else int(value)

    @functools.wraps(function, updated=())
    def widened(*values: Any, **named: Any) -> Any:
        if named:
            named = {name: whole(value) for name, value in named.items()}
        return function(*map(whole, values), **named)

    return cast(F, primitive("same as", function)(widened))


def publish_helpers(namespace: dict[str, Any]) -> None:
    """Apply `with_python_ints` to each function in a module's `__all__`."""
    for name in namespace["__all__"]:
        if name.islower() and callable(namespace[name]):
            namespace[name] = with_python_ints(namespace[name])
            namespace[name].__module__ = namespace["__name__"]
            namespace[name].__qualname__ = name


class Namespace:
    """Compiled code reads this object's attributes as constants, as it does a module's."""


class Numbered(Namespace):
    """A namespace that is also the numbers from 0, for `len` and `for`."""

    def __len__(self) -> int:
        raise NotImplementedError
