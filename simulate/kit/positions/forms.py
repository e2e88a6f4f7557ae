"""A game's form for positions: its entries, what each is if left out, and what cannot occur."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any, NoReturn

from simulate.core.errors import InputError, suggestion
from simulate.core.game import Setup
from simulate.core.parsing import as_text
from simulate.core.records import Row
from simulate.kit.positions.values import Value, Vocabulary, spelling
from simulate.kit.zones import Pile


class PositionError(InputError):
    """A position cannot be read, or cannot occur, because of this field."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field = field


def refuse(field: str, problem: str) -> NoReturn:
    raise PositionError(field, problem)


@dataclass(frozen=True)
class Entry:
    name: str
    value: Value
    # Its plain value if it is left out. That may rest on what is typed, and on earlier entries.
    default: Callable[["Draft"], Any] | None = None
    always: bool = False  # it is written even where it has its default
    # What settles it, in words for an error. If there is any, a typed value must be the default.
    follows: str = ""
    matters: Callable[[Any], bool] = lambda view: True  # where it does not, it is not written


def required(name: str, why: str) -> Callable[["Draft"], Any]:
    return lambda draft: refuse(name, f"it is missing. {why}")


class Form:
    """A game with hand-laid fields subclasses it."""

    entries: Sequence[Entry] = ()
    cards: Sequence[Vocabulary] = ()  # all that can come into sight

    def inspect(self, draft: "Draft") -> None:
        """Refuse what is wrong with the typed entries, before the others get their defaults."""

    def complete(self, draft: "Draft") -> None:
        """Fill in the rest of the view, and refuse what cannot occur."""

    def in_sight(self, view: Any) -> Counter[str]:
        """The cards that a seat can see, by name."""
        return Counter()

    def trade(self, state: Any, seat: int, first: str, second: str, chance: Random) -> None:
        """Let two cards that the seat cannot see change places, if that is easily done."""


@dataclass
class Draft:
    """A view that is being read or written, entry by entry."""

    setup: Setup
    entries: Mapping[str, Entry]
    view: Any
    typed: set[str] = field(default_factory=set)
    watcher: int | None = None  # whose private fields these are, if not the mover's
    is_strict: bool = False  # no variant has changed what can occur

    @property
    def owner(self) -> int:
        seat: int = self.view.seat if self.watcher is None else self.watcher
        return seat

    def __getitem__(self, name: str) -> Any:
        return self.entries[name].value.plain(getattr(self.view, name))

    def __setitem__(self, name: str, plain: Any) -> None:
        if isinstance(stored := getattr(self.view, name), Row):
            _store(stored, plain)
        else:
            setattr(self.view, name, plain)

    def shown(self, name: str) -> Any:
        return self.entries[name].value.shown(self[name])

    def entry_named(self, key: str) -> Entry:
        alike = (e for name, e in self.entries.items() if spelling(name) == spelling(key))
        if found := self.entries.get(key) or next(alike, None):
            return found
        hint = suggestion(key, [name for name in self.entries if name[0] != "_"])
        refuse(key, f"a player of {self.setup.game.title} sees nothing of that name. {hint}")

    def parsed(self, entry: Entry, typed: Any) -> Any:
        try:
            return entry.value.parsed(typed, self[entry.name])
        except InputError as error:
            raise PositionError(entry.name, str(error)) from None

    def take(self, typed: Mapping[str, Any]) -> None:
        for key, value in typed.items():
            entry = self.entry_named(key)
            if entry.name in self.typed:
                refuse(entry.name, "it is given twice.")
            self[entry.name] = self.parsed(entry, value)
            self.typed.add(entry.name)

    def fill_in(self) -> None:
        for name, entry in self.entries.items():
            if entry.default and name not in self.typed:
                self[name] = entry.default(self)
            elif entry.default and entry.follows and self.is_strict and entry.matters(self.view):
                self.require(name, entry.default(self), entry.follows)

    def require(self, name: str, plain: Any, source: str) -> None:
        """Set an entry to what follows from others. If it was typed, it must be that already."""
        if name in self.typed and self[name] != plain:
            value = self.entries[name].value
            refuse(
                name,
                f"it is {_text(self.shown(name))}, but by {source} it must be "
                f"{_text(value.shown(plain))}.",
            )
        self[name] = plain

    def is_worth_writing(self, entry: Entry) -> bool:
        if not entry.matters(self.view):
            return False
        with suppress(PositionError):
            if not entry.always:
                return bool(self[entry.name] != self._default(entry))
        return True

    def _default(self, entry: Entry) -> Any:
        if entry.default:
            return entry.default(self)
        return entry.value.plain(getattr(self.setup.start, entry.name))


def _text(shown: Any) -> str:
    if isinstance(shown, list):
        return f"[{', '.join(map(_text, shown))}]"
    if isinstance(shown, dict):
        return "{" + ", ".join(f"{key}: {_text(item)}" for key, item in shown.items()) + "}"
    return as_text(shown)


def _store(row: Any, plain: list[Any]) -> None:
    if isinstance(row, Pile):
        while len(row):
            row.draw()
        for card in plain:
            row.add(card)
        return
    for index, item in enumerate(plain):
        if isinstance(item, list):
            _store(row[index], item)
        else:
            row[index] = item
