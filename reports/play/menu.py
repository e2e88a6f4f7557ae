"""The moves on offer in a terminal, each with a short label to type."""

import re
from collections.abc import Iterator, Mapping
from itertools import count, product
from string import ascii_lowercase

from reports.telling.naming import SUIT_LETTERS
from simulate.core.errors import InputError
from simulate.kit.positions.values import spelling


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))


class Menu:
    """No label is a word of any move. So where a move has a number, the labels are letters."""

    def __init__(self, words: Mapping[str, str]) -> None:
        """`words` has each legal move's, by its name."""
        self._words = words
        parts = {part.casefold() for name in words for part in name.split()}
        self._is_numbered = not any(re.fullmatch(r"-?\d+", part) for part in parts)
        labels = map(str, count(1)) if self._is_numbered else _letters()
        self._moves = dict(zip((one for one in labels if one not in parts), words, strict=False))

    @property
    def entries(self) -> list[str]:
        return [f"{label}) {self._words[name]}" for label, name in self._moves.items()]

    def meant(self, typed: str) -> str:
        """The name of the move with this label or these words, or else the text as it is."""
        label = typed.rstrip(").").casefold()
        if label in self._moves:
            return self._moves[label]
        if label.isdecimal() and self._is_numbered and self._moves:
            raise InputError(f"The moves are numbered 1 to {len(self._moves)}.")
        if typed in self._words:
            return typed
        named = [
            name for name, words in self._words.items() if _plain(typed) in _ways_to_type(words)
        ]
        return named[0] if len(named) == 1 else typed


def _plain(text: str) -> str:
    """Few keyboards have "♣", so its letter will do."""
    return spelling(text.translate(SUIT_LETTERS))


def _ways_to_type(words: str) -> list[str]:
    """A move with a playing card also goes by that alone."""
    cards = (word for word in words.split() if word.translate(SUIT_LETTERS) != word)
    return [*map(_plain, [words, *cards])]
