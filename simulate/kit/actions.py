"""Actions as numbers: each kind has a stretch of them, with one for each set of arguments."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from simulate.core.errors import InputError
from simulate.core.failures import failing
from simulate.core.kinds import Repeated
from simulate.core.marks import inline
from simulate.core.namespaces import Namespace
from simulate.core.records import Constant, Group, Record, record_class
from simulate.kit.names import SEATS, Names, names_of

MAX_ACTIONS = 20_000
_LIMIT = f"the limit is {MAX_ACTIONS:,}. Split a large choice into two decisions."
Values = range | Names

_bad_argument = failing(ValueError, "{0} is not among the values declared for this argument")
_other_kind = failing(ValueError, "this action is of another kind, so it has no such argument")


@dataclass(frozen=True)
class Declared:
    arguments: dict[str, Values]
    secret: bool
    is_read: bool = True  # whether its arguments are ever read back from its number

    @property
    def size(self) -> int:
        return math.prod(map(len, self.arguments.values()))


def action(*, secret: bool = False, **arguments: Values) -> Any:
    """A kind of action. Each argument takes the values of a range, of Names or of Cards.

    Replays do not show rivals the arguments of a `secret` one.
    """
    for name, values in arguments.items():
        is_range = isinstance(values, range) and values.step == 1 and values
        if not (is_range or isinstance(values, Names)) or name in dir(Record):
            raise InputError(f"The argument {name} needs range(low, high), Names, Cards or SEATS.")
        if isinstance(values, range) and values[MAX_ACTIONS:]:
            raise InputError(f"The argument {name} makes too many actions: {_LIMIT}")
    if len(arguments) > len(_MAKERS):
        raise InputError(f"An action has at most {len(_MAKERS)} arguments.")
    return Declared(arguments, secret)


class Argument(Constant):
    """`Do.play.card(action)` gives this argument of an action."""

    first: int  # this and the next are the kind's stretch of numbers
    count: int
    low: int
    values: int
    stride: int
    is_seat: bool

    @inline
    def __call__(self, action: int) -> int:
        if not 0 <= action - self.first < self.count:
            _other_kind()
        return self.low + (action - self.first) // self.stride % self.values


@inline
def _part(argument: Argument, value: int) -> int:
    if not 0 <= value - argument.low < argument.values:
        _bad_argument(value)
    return (value - argument.low) * argument.stride


class ActionKind(Group):
    """`Do.play(card)` is an action, and `action in Do.play` says whether one is of this kind."""

    _first: int
    _count: int
    _names_seats: bool

    @inline
    def __contains__(self, action: int) -> bool:
        return 0 <= action - self._first < self._count


@inline
def extent_of(kind: Any) -> tuple[int, int]:
    """Its first action, and how many it has."""
    return kind._first, kind._count


@inline
def names_absent_seat(kind: Any, action: int, players: int) -> bool:
    """SEATS has a number for each seat of the largest table."""
    if kind._names_seats:
        for argument in kind._arguments:
            if argument.is_seat and argument(action) >= players:
                return True
    return False


@inline
def _make_1(self: Any, a: int) -> Any:
    return self._first + _part(self._arguments[0], a)


@inline
def _make_2(self: Any, a: int, b: int) -> Any:
    return _make_1(self, a) + _part(self._arguments[1], b)


@inline
def _make_3(self: Any, a: int, b: int, c: int) -> Any:
    return _make_2(self, a, b) + _part(self._arguments[2], c)


@inline
def _make_4(self: Any, a: int, b: int, c: int, d: int) -> Any:
    return _make_3(self, a, b, c) + _part(self._arguments[3], d)


_MAKERS: tuple[Callable[..., int], ...] = _make_1, _make_2, _make_3, _make_4


@cache
def _kind_class(title: str, count: int, readable: tuple[str, ...]) -> type[Any]:
    """Each class is compiled apart, so kinds that need none of their own share one."""
    kinds: dict[str, Any] = dict.fromkeys(readable, Argument)
    kinds["_arguments"] = Repeated(Argument, count)
    return record_class(title, ActionKind, kinds, __call__=_MAKERS[count - 1])


def _kind(name: str, declared: Declared, first: int) -> Any:
    title, readable = f"the action {name}", tuple(declared.arguments)
    if not declared.is_read:
        title, readable = "a feature", ()
    kind = _kind_class(title, len(declared.arguments), readable)()
    kind._first, kind._count, stride = first, declared.size, declared.size
    for place, (argument, values) in enumerate(declared.arguments.items()):
        stride //= len(values)
        low = values.start if isinstance(values, range) else 0
        found = Argument(
            first=first, count=declared.size, low=low, values=len(values), stride=stride
        )
        found.is_seat = values is SEATS
        kind._names_seats |= found.is_seat
        kind._arguments[place] = found
        if declared.is_read:
            setattr(kind, argument, found)
    kind._writable = False
    return kind


@dataclass(frozen=True)
class Stretch:
    """The numbers of one kind of action."""

    name: str
    first: int
    declared: Declared

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.declared.size)

    def words(self, action: int) -> str:
        """As in "buy farm"."""
        return " ".join([self.name, *(word for _, word in self.arguments(action))])

    def arguments(self, action: int) -> Iterator[tuple[Values, str]]:
        """Each argument's values, and the name of the one that this action has."""
        stride = self.declared.size
        for values in self.declared.arguments.values():
            stride //= len(values)
            index = (action - self.first) // stride % len(values)
            yield (
                values,
                str(values[index]) if isinstance(values, range) else names_of(values)[index],
            )


class _ActionsType(Namespace, type):
    def __new__(cls, name: str, bases: tuple[type, ...], given: dict[str, Any]) -> "_ActionsType":
        stretches = [stretch for base in bases for stretch in stretches_of(base)]
        # Compiled code looks only at the class itself, so it gets its parents' actions too.
        members = {n: v for base in bases for n, v in vars(base).items() if not n.startswith("_")}
        for word, declared in given.items():
            if word.startswith("_"):
                members[word] = declared
                continue
            if not isinstance(declared, Declared) or word in members:
                raise InputError(
                    f"Declare {word} once, as {word} = action(), or action(card=CARDS)."
                )
            first = sum(stretch.declared.size for stretch in stretches)
            stretches.append(Stretch(word.rstrip("_"), first, declared))
            if first + declared.size > MAX_ACTIONS:
                raise InputError(f"That makes {first + declared.size:,} actions, and {_LIMIT}")
            members[word] = _kind(word, declared, first) if declared.arguments else first
        return super().__new__(cls, name, bases, members | {"_stretches": tuple(stretches)})


class Actions(metaclass=_ActionsType):
    """Subclass it, and declare each kind of action with `action`. A last `_` is not shown."""


def stretches_of(actions: type) -> tuple[Stretch, ...]:
    found: tuple[Stretch, ...] = getattr(actions, "_stretches", ())
    return found
