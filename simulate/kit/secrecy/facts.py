"""What the source says of a value, and of a point in a rule, as far as secrets go."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from simulate.kit.rewriting import Same
from simulate.kit.secrecy.findings import Argument

SECRET: Argument = ("", "")  # in place of an action's argument: a concealed field, or chance
CONSTANT = "a constant"  # with its value, the identity of one
Secrets = frozenset[Argument]
OPEN, HIDDEN = Secrets(), Secrets({SECRET})


@dataclass(frozen=True)
class Part:
    """A field of the state, or an item of it."""

    field: str
    indexes: int = 0  # how many have been applied
    seat: Hashable = None  # the identity of the first of them
    wraps: int = 0  # how many lists or tuples lie round it


@dataclass(frozen=True)
class Fact:
    """All that a value may be. A list stands for its items too."""

    secrets: Secrets = OPEN  # on which it hangs; for a part of the state, on which the choice of it
    extent: Secrets = OPEN  # those on which its length or its truth hangs
    parts: frozenset[Part] = frozenset()
    objects: frozenset[Same] = frozenset()
    roles: frozenset[str] = frozenset()  # "state", "chance", "action", "kind" or "unreadable"
    identity: Hashable = None  # values with the same one are equal
    is_plain: bool = True  # it may be something other than a part of the state
    is_list: bool = False
    taken_from: frozenset[Part] | None = None  # a card that has surely just left one of these
    is_held: bool = False  # a card that was read from a zone
    lists: frozenset[Hashable] = frozenset()  # where those were made that it is, holds or lies in

    def under(self, secrets: Secrets) -> Fact:
        return replace(self, secrets=self.secrets | secrets, extent=self.extent | secrets)

    def named(self) -> Fact:
        return self if self.identity else replace(self, identity=object())


def scalar(secrets: Secrets = OPEN, **more: Any) -> Fact:
    return Fact(secrets, secrets, **more)


def role(name: str, secrets: Secrets = OPEN) -> Fact:
    return scalar(secrets, roles=frozenset({name}))


def either(first: Fact, second: Fact) -> Fact:
    are_taken = first.taken_from is not None and second.taken_from is not None
    return Fact(
        first.secrets | second.secrets,
        first.extent | second.extent,
        _joined(first.parts | second.parts),
        first.objects | second.objects,
        first.roles | second.roles,
        first.identity if first.identity == second.identity else None,
        first.is_plain or second.is_plain,
        first.is_list or second.is_list,
        (first.taken_from or frozenset()) | (second.taken_from or frozenset())
        if are_taken
        else None,
        first.is_held or second.is_held,
        first.lists | second.lists,
    )


def _joined(parts: frozenset[Part]) -> frozenset[Part]:
    """Parts that differ only in their seats become one, of any seat."""
    seats: dict[Part, set[Hashable]] = {}
    for part in parts:
        seats.setdefault(replace(part, seat=None), set()).add(part.seat)
    return frozenset(replace(p, seat=s.pop() if len(s) == 1 else None) for p, s in seats.items())


def any_of(facts: Iterable[Fact]) -> Fact:
    listed = list(facts)
    return reduce(either, listed) if listed else Fact(is_plain=False)


def listing(item: Fact, extent: Secrets = OPEN) -> Fact:
    parts = frozenset(replace(part, wraps=min(part.wraps + 1, 4)) for part in item.parts)
    return replace(item, extent=extent, parts=parts, identity=None, is_list=True)


@dataclass
class Point:
    """What holds at one point of a step, on any path that leads there."""

    variables: dict[str, Fact] = field(default_factory=dict)
    context: Secrets = OPEN  # on which it hangs that the rules have come here
    branches: frozenset[int] = frozenset()  # the sites of the secret branches that they are in
    unseen: frozenset[str] = frozenset()  # public zones whose cards have not all been seen yet
    resized: frozenset[str] = frozenset()  # concealed zones whose sizes hang on a secret so far
    mover: Hashable = None  # the identity of `state.seat`
    kept: Secrets = OPEN  # the action's cards that have gone into concealment and not been shown
    shown: Secrets = OPEN  # those that have been shown on every path
    # The sites that have brought cards into concealment in a secret context, each with its card.
    arrivals: frozenset[tuple[int, Hashable]] = frozenset()
    # The concealed zones that have laid cards open, since the first did so in a secret context.
    laid_open: frozenset[Part] = frozenset()
    has_returned: bool = False

    def copy(self) -> Point:
        return replace(self, variables=dict(self.variables))

    def joined(self, other: Point) -> Point:
        if self.has_returned != other.has_returned:
            return (other if self.has_returned else self).copy()
        variables = {**other.variables, **self.variables}
        for name in self.variables.keys() & other.variables.keys():
            variables[name] = either(self.variables[name], other.variables[name])
        return Point(
            variables,
            self.context | other.context,
            self.branches | other.branches,
            self.unseen | other.unseen,
            self.resized | other.resized,
            self.mover if self.mover == other.mover else None,
            self.kept | other.kept,
            self.shown & other.shown,
            self.arrivals | other.arrivals,
            self.laid_open | other.laid_open,
            self.has_returned,
        )
