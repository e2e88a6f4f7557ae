"""Marks on plain Python functions that tell the compiler how to treat them.

Everything in the core runs as plain Python. The marks let the compiler do better without the
core importing it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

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


def apart(function: F) -> F:
    """Compile this function of ints once, for all kernels to call, instead of into each of them."""
    return primitive("apart", function)(function)


def rule(function: F) -> F:
    """An exception that passes through this function is the game's fault, never a strategy's."""
    vars(function)["rule"] = True
    _rule_names.add((function.__code__.co_filename, function.__code__.co_name))
    return function


def is_rule(file: str, function_name: str) -> bool:
    return (file, function_name) in _rule_names
