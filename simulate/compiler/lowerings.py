"""The table of hand-written machine code, by the names that `core.marks.primitive` gives."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import errors

from simulate.core.marks import F
from simulate.core.records import READ_ONLY

Emit = Callable[[Any, Any, list[Any]], Any]  # (target context, IR builder, arguments) -> value
Lowering = tuple[Any, Emit]  # a numba signature, and the code for a call that has it
I1, I64, I128 = ir.IntType(1), ir.IntType(64), ir.IntType(128)
BYTES = ir.IntType(8).as_pointer()

LOWERINGS: dict[str, Callable[..., Lowering | None]] = {}

# Numba buries an error inside a callee under pages of context; these are the errors themselves.
failures: list[Exception] = []


def lowers(name: str) -> Callable[[F], F]:
    """The function takes a primitive's details, then the types of its arguments.

    Where it returns None, the primitive's Python body is compiled instead.
    """

    def add(lower: F) -> F:
        LOWERINGS[name] = lower
        return lower

    return add


class Rejection(errors.TypingError):
    role: str | None = None  # of the author's function that is at fault, if that is known
    writes_to_view = False


def reject(message: str, *, role: str | None = None, writes_to_view: bool = False) -> Exception:
    """The error to raise at arguments that cannot be taken."""
    rejection = Rejection(message)
    rejection.role, rejection.writes_to_view = role, writes_to_view
    failures.append(rejection)
    return rejection


def reject_write() -> Exception:
    return reject(READ_ONLY, writes_to_view=True)
