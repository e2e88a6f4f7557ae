"""A strategy as the engine holds it: an address to call, and the address of its parameters.

So each strategy compiles once, whoever else is at the table.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from simulate.core.header import MAX_SEATS, ViewHeader
from simulate.core.marks import primitive
from simulate.core.records import Record
from simulate.core.rng import Rng

NO_ACTION = -(2**62)
Decide = Callable[[int, int, int], int]  # the addresses of a view, parameters and a stream


class Policy(Record):
    """A strategy with its parameters filled in. Call it as `policy(view, rng)`."""

    entry: int
    parameters: int
    needs_knowledge: int  # whether it reads what its seat knows, or samples worlds from that

    def __call__(self, view: ViewHeader, rng: Rng) -> int:
        return _decide(self, view, rng)


@dataclass(frozen=True, eq=False)
class Callee:
    """What stands behind a policy's two addresses. Python trusts only these, never the numbers."""

    view: type[ViewHeader]
    parameters: Record
    entry: int
    call: Decide
    as_python: Decide
    is_users: bool = False
    memory_size: int = 0  # for itself, and all that it may hand a decision to
    needs_knowledge: bool = True


_callees: WeakValueDictionary[tuple[int, int], Callee] = WeakValueDictionary()
_this_thread = threading.local()


def make_policy(callee: Callee) -> Policy:
    policy = Policy(entry=callee.entry, parameters=callee.parameters._address)
    policy.needs_knowledge = callee.needs_knowledge
    _callees[policy.entry, policy.parameters] = callee
    policy._owner, policy._writable = (policy._owner, callee), False
    return policy


def callee_of(policy: Policy) -> Callee:
    if callee := _callees.get((policy.entry, policy.parameters)):
        return callee
    raise ValueError("this strategy belongs to a run that has ended")


@contextmanager
def users_code_as_python() -> Iterator[None]:
    """On this thread, policies called from Python leave users' machine code aside."""
    _this_thread.as_python = True
    try:
        yield
    finally:
        _this_thread.as_python = False


@primitive("needs knowledge")
def needs_knowledge(policy: Any) -> bool:
    """Of a policy, or of a strategy or a function in its place, of which that is assumed."""
    return bool(getattr(policy, "needs_knowledge", True))


@primitive("decide")
def _decide(policy: Policy, view: ViewHeader, rng: Rng) -> int:
    callee = callee_of(policy)
    if not (isinstance(view, ViewHeader) and isinstance(rng, Rng)):
        raise TypeError("call a strategy as name(view, rng)")
    if not isinstance(view, callee.view):
        raise TypeError("this view is from another game than the strategy plays")
    if view._memory_size < callee.memory_size:
        # A position from outside the strategy's own games: it starts with a fresh memory.
        if not 0 <= view.seat < view.players <= MAX_SEATS:
            raise ValueError("a strategy with a memory needs a view with its players and seat")
        view = type(view)._with_memories(bytes(view), bytes(callee.memory_size * view.players))
    # Python checks every index, which a view made by hand needs.
    as_python = not view._dealt or (callee.is_users and vars(_this_thread).get("as_python"))
    call = callee.as_python if as_python else callee.call
    return call(view._address, policy.parameters, rng._address)


@primitive("as action")
def as_action(returned: Any) -> int:
    """What a strategy returned, as an int for the engine to check."""
    if returned is None:
        return NO_ACTION
    if isinstance(returned, bool) or not hasattr(returned, "__index__"):
        raise TypeError(f"it returned {returned!r}, but an action is an int")
    return max(NO_ACTION + 1, min(int(returned), -NO_ACTION))
