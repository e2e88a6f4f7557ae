"""The table of hand-written machine code, by the names that `core.marks.primitive` gives."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from simulate.compiler.diagnosis import reject as reject
from simulate.core.marks import F
from simulate.core.records import READ_ONLY

Emit = Callable[[Any, Any, list[Any]], Any]  # (target context, IR builder, arguments) -> value
Lowering = tuple[Any, Emit]  # a numba signature, and the code for a call that has it
I1, I64, I128 = ir.IntType(1), ir.IntType(64), ir.IntType(128)
BYTES = ir.IntType(8).as_pointer()

LOWERINGS: dict[str, Callable[..., Lowering | None]] = {}


def lowers(name: str) -> Callable[[F], F]:
    """The function takes a primitive's details, then the types of its arguments.

    Where it returns None, the primitive's Python body is compiled instead.
    """

    def add(lower: F) -> F:
        LOWERINGS[name] = lower
        return lower

    return add


def reject_write() -> Exception:
    return reject(READ_ONLY, writes_to_view=True)
