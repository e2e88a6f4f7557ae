"""Named things as numbers from 0: the values of a choice, and the cards of a game."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

from simulate.core.errors import InputError
from simulate.core.namespaces import Numbered

EMPTY = -1  # no name, card, seat or action
MAX_NAMES = 2000


def identifier(text: str) -> str:
    """How a name is spelt in code: "Throne Room" is `throne_room`."""
    return re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text).strip().lower()).strip("_")


def folded(word: str) -> str:
    """Equal for the ways in which one word gets typed: "Old mill", "old-mill" and "Old Mill."."""
    plain = unicodedata.normalize("NFKC", word).strip().lower()
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", plain).removesuffix(".") or plain


class Names(Numbered):
    """Words that stand for 0, 1, 2 and so on: after `Suit = Names("clubs", "hearts")`,
    `Suit.hearts` is 1. `len`, `for` and `Suit["hearts"]` work too.
    """

    def __init__(self, *names: object) -> None:
        given: Any = names[0] if len(names) == 1 and _is_list(names[0]) else names
        listed = names_of(given) if isinstance(given, Names) else islice(given, MAX_NAMES + 1)
        self._names = tuple(str(name).strip() for name in listed)
        self._numbers: dict[str, int] = {}
        if not 1 <= len(self._names) <= MAX_NAMES:
            raise InputError(f"Give 1 to {MAX_NAMES:,} names.")
        for number, name in enumerate(self._names):
            if self._numbers.setdefault(name.lower(), number) != number:
                raise InputError(f"The name {name!r} is there twice.")
        spellings = [identifier(name) for name in self._names]
        times = Counter(spellings)
        for number, spelling in enumerate(spellings):
            if spelling.isidentifier() and times[spelling] == 1:
                vars(self)[spelling] = number

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __contains__(self, number: object) -> bool:
        if isinstance(number, str):
            return number.strip().lower() in self._numbers
        return number in range(len(self))

    def __getitem__(self, name: str) -> int:
        plain = str(name).strip().lower()
        if plain not in self._numbers:
            raise InputError(f"There is no {name!r}. {self._hint(plain, self._numbers)}")
        return self._numbers[plain]

    def __getattr__(self, name: str) -> int:
        known = [known for known in vars(self) if not known.startswith("_")]
        raise AttributeError(f"{type(self).__name__} has no {name!r}. {self._hint(name, known)}")

    def _identity(self) -> object:
        return self._names

    @staticmethod
    def _hint(name: str, known: Iterable[str]) -> str:
        nearest = get_close_matches(name.lower(), list(known), n=1, cutoff=0)
        return f"Did you mean {nearest[0]!r}?" if nearest else ""

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(self._names[:3])}{', ...' if len(self) > 3 else ''})"
        )


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def names_of(names: Names) -> tuple[str, ...]:
    """Not a method, as any word may be an attribute of `names`."""
    return names._names


SEATS = Names(range(8))  # for a field or an argument that holds a seat
