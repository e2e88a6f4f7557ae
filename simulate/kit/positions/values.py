"""The kinds of value in a typed position: how each is read, and how it is written again.

A value is *stored* in a view, *plain* as numbers and lists of them, and *typed* as TOML has it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simulate.core.bits import each
from simulate.core.errors import InputError, nearest, suggestion
from simulate.core.parsing import real_number, whole_number
from simulate.core.settings import Setting
from simulate.kit.names import EMPTY

NOTHING = "."
_FOR_NOTHING = NOTHING, "none", "empty", "-", "_", ""
_PLAINLY = str.maketrans("“”„‘’−", '"""\'\'-')
_MOST_SUGGESTED = 30


def spelling(word: object) -> str:
    """Letter case, spaces, hyphens, underscores and the style of quotes make no difference."""
    text = unicodedata.normalize("NFC", str(word)).casefold().translate(_PLAINLY)
    return re.sub(r"[\s_-]+", "", text)


class Vocabulary:
    """Names for some numbers. `what` says what they name, as in "card"."""

    def __init__(self, what: str, names: Mapping[int, str] | Sequence[str]) -> None:
        self.what = what
        self.names = dict(names if isinstance(names, Mapping) else enumerate(names))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        alike = Counter(map(spelling, self.names.values()))
        loose = {spelling(name): n for n, name in self.names.items() if alike[spelling(name)] == 1}
        return loose | {name.lower(): number for number, name in self.names.items()}

    def find(self, word: object) -> int | None:
        return self._numbers.get(str(word).strip().lower(), self._numbers.get(spelling(word)))

    def number(self, word: object) -> int:
        if (found := self.find(word)) is not None:
            return found
        known = [name.lower() for name in self.names.values()]
        hint = suggestion(str(word), known)
        if len(known) > _MOST_SUGGESTED and not nearest(str(word), known):
            hint = f"They are named like {next(iter(self.names.values()))!r}."
        raise InputError(f"there is no {self.what} {str(word)!r}. {hint}")

    def shown(self, number: int) -> str | int:
        name = self.names[number]
        return int(name) if re.fullmatch(r"0|[1-9][0-9]{0,9}", name) else name

    def numbers(self, typed: Any) -> list[int]:
        """Of a list, of one name, or of several in one text."""
        if isinstance(typed, list):
            return [self.number(word) for word in typed]
        if self.find(typed) is not None:
            return [self.number(typed)]
        return [] if is_nothing(typed) else [self.number(word) for word in words_in(typed)]


def is_nothing(typed: Any) -> bool:
    return str(typed).strip().lower() in _FOR_NOTHING


def words_in(typed: Any) -> list[str]:
    text = str(typed)
    words = re.split("[,;]", text) if re.search("[,;]", text) else text.split()
    return [word.strip() for word in words if word.strip()]


class Value:
    """Each raises InputError, in words that can follow the field's name."""

    def plain(self, stored: Any) -> Any:
        return stored

    def shown(self, plain: Any) -> Any:
        return plain

    def parsed(self, typed: Any, current: Any) -> Any:
        """What `typed` leaves out stays as it is in `current`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Whole(Value):
    low: int
    high: int

    def parsed(self, typed: Any, current: Any) -> int:
        is_blank = typed == NOTHING and self.low <= 0 <= self.high
        return 0 if is_blank else whole_number("it", typed, self.low, self.high)


class Real(Value):
    def parsed(self, typed: Any, current: Any) -> float:
        return real_number("it", typed, None, None)


class Flag(Value):
    def parsed(self, typed: Any, current: Any) -> bool:
        is_cross = str(typed).lower() == "x"
        return is_cross or (typed != NOTHING and bool(Setting("it", False).parse(typed)))


@dataclass(frozen=True)
class Named(Value):
    words: Vocabulary
    may_be_empty: bool = False

    def shown(self, plain: int) -> Any:
        if plain != EMPTY:
            return self.words.shown(plain)
        return next(word for word in _FOR_NOTHING if self.words.find(word) is None)

    def parsed(self, typed: Any, current: Any) -> int:
        if self.may_be_empty and self.words.find(typed) is None and is_nothing(typed):
            return EMPTY
        return self.words.number(typed)


@dataclass(frozen=True)
class Listing(Value):
    """Cards in order. With `gap`, the list is padded with that value to a length of `room`."""

    words: Vocabulary
    room: int
    gap: int | None = None

    def plain(self, stored: Any) -> list[int]:
        return self._filled([card for card in stored if card != self.gap])

    def _filled(self, cards: list[int]) -> list[int]:
        return cards if self.gap is None else cards + [self.gap] * (self.room - len(cards))

    def shown(self, plain: list[int]) -> Any:
        return [self.words.shown(card) for card in plain if card != self.gap]

    def parsed(self, typed: Any, current: Any) -> list[int]:
        cards = self.words.numbers(typed)
        if len(cards) > self.room:
            raise InputError(f"it holds at most {self.room} cards, not {len(cards)}.")
        return self._filled(cards)


@dataclass(frozen=True)
class Members(Value):
    """A set, stored as a mask."""

    words: Vocabulary

    def shown(self, plain: int) -> Any:
        return [self.words.shown(member) for member in each(plain)]

    def parsed(self, typed: Any, current: Any) -> int:
        members = Counter(self.words.numbers(typed))
        for member, times in members.items():
            if times > 1:
                raise InputError(f"{self.words.names[member]} is there twice.")
        return sum(1 << member for member in members)


@dataclass(frozen=True)
class Tally(Value):
    """How many there are of each: typed as a list with repeats, or as a table of counts."""

    words: Vocabulary
    as_table: bool = False
    most: int = 100

    def plain(self, stored: Any) -> list[int]:
        counts: list[int] = np.frombuffer(bytes(stored), stored._kind.item.dtype).tolist()
        return counts

    def shown(self, plain: list[int]) -> Any:
        if self.as_table:
            return {self.words.names[n]: times for n, times in enumerate(plain) if times}
        return [self.words.shown(n) for n, times in enumerate(plain) for _ in range(times)]

    def parsed(self, typed: Any, current: Any) -> list[int]:
        counts = [0] * len(current)
        pairs: Iterable[tuple[int, Any]] = (
            ((self.words.number(word), times) for word, times in typed.items())
            if isinstance(typed, dict)
            else ((number, 1) for number in self.words.numbers(typed))
        )
        for number, times in pairs:
            counts[number] += whole_number(self.words.names[number], times, 0, self.most)
        if sum(counts) > self.most:
            raise InputError(f"it holds at most {self.most}, not {sum(counts)}.")
        return counts


@dataclass(frozen=True)
class Each(Value):
    """One value for each of some places: typed as a list of all, or as a table of some."""

    item: Value
    places: Vocabulary
    as_table: bool = False

    def plain(self, stored: Any) -> list[Any]:
        return [self.item.plain(stored[place]) for place in self.places.names]

    def shown(self, plain: list[Any]) -> Any:
        items = [self.item.shown(item) for item in plain]
        if not self.as_table:
            return items
        named = zip(self.places.names.values(), items, strict=True)
        return {name: item for name, item in named if item}

    def _listed(self, typed: Any) -> list[Any]:
        return typed if isinstance(typed, list) else words_in(str(typed).replace("/", ","))

    def parsed(self, typed: Any, current: Any) -> list[Any]:
        if isinstance(typed, dict):
            given = {self.places.number(place): item for place, item in typed.items()}
        else:
            given = dict(enumerate(self._listed(typed)))
            if len(given) != len(current):
                raise InputError(
                    f"it needs {len(current)} values, one for each {self.places.what}, and has "
                    f"{len(given)}."
                )
        return [
            self.item.parsed(given[place], old) if place in given else old
            for place, old in enumerate(current)
        ]


class Line(Each):
    """A row of a board, which may be drawn as text: ". . 0 1", or "..01"."""

    def shown(self, plain: list[Any]) -> Any:
        cells = super().shown(plain)
        if isinstance(self.item, Flag):
            cells = ["x" if cell else NOTHING for cell in cells]
        is_simple = all(re.fullmatch(r"[\w.-]+", str(cell)) for cell in cells)
        return " ".join(map(str, cells)) if is_simple else cells

    def _listed(self, typed: Any) -> list[Any]:
        cells = super()._listed(typed)
        is_packed = isinstance(typed, str) and len(cells) == 1 and len(self.places.names) > 1
        return list(cells[0]) if is_packed else cells


class Board(Each):
    """Rows in a list, or in one text of several lines."""

    def _listed(self, typed: Any) -> list[Any]:
        if isinstance(typed, list):
            return typed
        return [line for line in str(typed).splitlines() if line.strip()]


def numbered(what: str, count: int) -> Vocabulary:
    return Vocabulary(what, [str(number) for number in range(count)])


def by_seat(item: Value, players: int) -> Each:
    return Each(item, numbered("seat", players))
