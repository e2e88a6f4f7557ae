"""A game's actions as a whole: which are legal now, kept as a mask in the view, and their names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from simulate.core.addresses import inside
from simulate.core.bits import count, known_below, nth
from simulate.core.errors import InputError
from simulate.core.failures import failing
from simulate.core.game import Layout
from simulate.core.kinds import INT64, Kind, Repeated
from simulate.core.marks import inline
from simulate.core.records import Record
from simulate.core.rounding import divide_up
from simulate.kit.actions import Stretch, extent_of, names_absent_seat, stretches_of

_BITS_PER_WORD = 63  # actions in each number of the mask, which so never turns negative
_no_action = failing(ValueError, "{0} is not one of this game's actions")
_no_such_index = failing(IndexError, "nth_legal(view, i) needs i from 0 to count_legal(view) - 1")


@dataclass(frozen=True)
class ActionSpace:
    """All but `name` must compile. Those that change the mask get a writable view."""

    size: int  # every action is a number below this
    every: Sequence[int]  # those numbers that are actions, rising
    name: Callable[[Layout, int], str]
    count_legal: Callable[[Any], int]
    nth_legal: Callable[[Any, int], int]
    is_legal: Callable[[Any, int], bool]
    forbid_all: Callable[[Any], None]
    allow: Callable[[Any, int], None]
    forbid: Callable[[Any, int], None]  # the action is legal so far
    allow_all: Callable[[Any, Any], None]  # a whole set at once
    fields: Mapping[str, Kind] = field(default_factory=dict)  # what it adds to the view
    stretches: tuple[Stretch, ...] = ()
    allow_when: Callable[[Any, int, bool], None] | None = None  # quicker than `if` and `allow`

    def stretch_of(self, action: int) -> Stretch | None:
        return _stretch_of(self.stretches, action)


def _stretch_of(stretches: tuple[Stretch, ...], action: int) -> Stretch | None:
    return next((s for s in stretches if 0 <= action - s.first < s.declared.size), None)


def space_of_module(
    actions: ModuleType, name: Callable[[Layout, int], str], allow_all: Callable[[Any, Any], None]
) -> ActionSpace:
    """For a built-in game, whose `actions` module keeps the mask in its own way."""
    return ActionSpace(
        size=actions.ACTION_COUNT,
        name=name,
        count_legal=actions.count_legal,
        nth_legal=actions.nth_legal,
        is_legal=actions.is_legal,
        forbid_all=actions.forbid_all,
        allow=actions.allow,
        forbid=actions.forbid,
        allow_all=allow_all,
        every=actions.EVERY_ACTION,
    )


def space_of(actions: type) -> ActionSpace:
    """One bit for each action."""
    stretches = stretches_of(actions)
    if not stretches:
        raise InputError("A game needs its actions: a subclass of Actions, with at least one.")
    size = sum(stretch.declared.size for stretch in stretches)
    words = divide_up(size, _BITS_PER_WORD)

    @inline
    def place_of(action: int) -> tuple[int, int]:
        """Its word of the mask, and its bit there. Most games can do without the division."""
        word = (
            0
            if words == 1
            else int(action >= _BITS_PER_WORD)
            if words == 2
            else action // _BITS_PER_WORD
        )
        return word, known_below(action - word * _BITS_PER_WORD, 64)

    @inline
    def count_legal(view: Any) -> int:
        total = 0
        for word in range(words):
            total += count(view._legal[word])
        return total

    @inline
    def nth_legal(view: Any, index: int) -> int:
        for word in range(words):
            members = view._legal[word]
            if 0 <= index < count(members):
                return _BITS_PER_WORD * word + nth(members, index)
            index -= count(members)
        _no_such_index()
        return -1

    @inline
    def is_legal(view: Any, action: int) -> bool:
        word, bit = place_of(action)
        return 0 <= action < size and view._legal[word] >> bit & 1 != 0

    @inline
    def forbid_all(view: Any) -> None:
        for word in range(words):
            view._legal[word] = 0

    @inline
    def allow_when(view: Any, action: int, when: bool) -> None:
        """With no jump on `when`, which the processor could seldom predict."""
        if not 0 <= action < size and when:
            _no_action(action)
        word, bit = place_of(action if 0 <= action < size else 0)
        if words == 2:  # a fixed address lets the processor run ahead
            view._legal[0] |= int(when & (word == 0)) << bit
            view._legal[1] |= int(when & (word == 1)) << bit
        else:
            view._legal[word] |= int(when) << bit

    @inline
    def allow(view: Any, action: int) -> None:
        allow_when(view, action, True)

    @inline
    def forbid(view: Any, action: int) -> None:
        view._legal[action // _BITS_PER_WORD] ^= 1 << action % _BITS_PER_WORD

    def allow_all(view: Any, kind: Any) -> None:
        first, count = extent_of(kind)
        for action in range(first, first + count):
            if not names_absent_seat(kind, action, view.players):
                allow(view, action)

    functions = count_legal, nth_legal, is_legal, forbid_all, allow, forbid, allow_all
    mask = {"_legal": Repeated(INT64, words)}

    def name(_: Layout, action: int) -> str:
        stretch = _stretch_of(stretches, action)
        return stretch.words(action) if stretch else f"the number {action}, which is no action"

    return ActionSpace(size, range(size), name, *functions, mask, stretches, allow_when)


def allow_class(space: ActionSpace, view: Any) -> type[Record]:
    """The second argument of a game's `legal`. It lies at the view's address."""
    view_at = inside(view)
    allow, forbid, allow_all, is_legal = space.allow, space.forbid, space.allow_all, space.is_legal
    count_legal = space.count_legal

    @inline
    def allow_after_asking(view: Any, action: int, when: bool) -> None:
        if when:
            allow(view, action)

    allow_when = space.allow_when or allow_after_asking

    class Allow(Record):
        @inline
        def __call__(self, action: int, when: bool = True) -> None:
            """Make an action legal, or do so only `when` something holds."""
            allow_when(view_at(self, 0), action, bool(when))

        @inline
        def each(self, kind: Any, values: Any) -> None:
            """Make `kind(value)` legal for each value, as for each card of a zone."""
            for value in values:
                allow(view_at(self, 0), kind(value))

        @inline
        def all(self, actions: Any) -> None:
            """Make every action of a kind legal, but for those that name an empty seat."""
            allow_all(view_at(self, 0), actions)

        @inline
        def count(self) -> int:
            """How many actions have been allowed so far."""
            return count_legal(view_at(self, 0))

        def forbid(self, action: int) -> None:
            """Take an action back, if it has been allowed."""
            if is_legal(view_at(self, 0), action):
                forbid(view_at(self, 0), action)

    return Allow
