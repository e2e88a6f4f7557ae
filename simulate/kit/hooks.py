"""The functions that an author writes, and what stands in for those left out."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulate.core.errors import InputError
from simulate.core.marks import inline
from simulate.core.namespaces import Namespace

Hook = Callable[..., Any]
ARGUMENTS = {
    "setup": ("state", "chance"),
    "legal": ("view", "allow"),
    "apply": ("state", "action", "chance"),
    "reveal": ("state", "actions", "chance"),
    "score": ("state", "seat"),
    "tie_break": ("state", "seat"),
    "won": ("state", "seat"),
    "standing": ("state", "seat"),
    "head_start": ("state", "seat", "points"),
    "sample": ("state", "chance"),
    "derive": ("view",),
}


@inline
def leave_as_it_is(state: Any, chance: Any) -> None:
    pass


def derive_nothing(view: Any) -> None:
    pass


@inline
def zero(state: Any, seat: int) -> int:
    return 0


@dataclass(eq=False, repr=False)
class Hooks(Namespace):
    """In a variant, `game.base.apply(state, action, chance)` and so on are the usual rules."""

    setup: Hook = leave_as_it_is
    legal: Hook | None = None
    apply: Hook | None = None
    reveal: Hook | None = None
    score: Hook | None = None
    tie_break: Hook = zero
    won: Hook | None = None
    standing: Hook | None = None
    head_start: Hook | None = None
    sample: Hook = leave_as_it_is
    derive: Hook = derive_nothing


def with_arguments(function: Any, role: str, expected: tuple[str, ...]) -> Hook:
    """The function, made to take all `expected`. It may leave out a last `chance` or `seat`."""
    if not inspect.isfunction(function):
        raise InputError(f"Put @game.{role} directly above a function.")
    named = [*inspect.signature(function).parameters]
    taken, may_omit = len(named), expected[-1] in ("chance", "seat")
    is_misplaced = any(
        name != meant and name in (*expected, "seat", "chance")
        for name, meant in zip(named, expected, strict=False)
    )
    if is_misplaced or not len(expected) - may_omit <= taken <= len(expected):
        raise InputError(f"{function.__name__} must take ({', '.join(expected)}).")
    if taken == len(expected):
        return function

    @inline
    def without_second(state: Any, unused: Any) -> Any:
        return function(state)

    @inline
    def without_third(state: Any, chosen: Any, unused: Any) -> Any:
        return function(state, chosen)

    wrapper = without_second if taken == 1 else without_third
    vars(wrapper)["written"] = function
    return wrapper
