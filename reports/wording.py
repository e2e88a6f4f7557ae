"""Putting names and lists into sentences, and keeping users' text harmless."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from simulate.core.wording import listed as listed

# What could steer a terminal, reorder a line, or make a file invalid.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str, multiline: bool = False) -> str:
    """The text with each control character spelled out, as in `\\x1b`."""
    lines = text.split("\n") if multiline else [text]
    return "\n".join(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)


def counted(count: int, noun: str) -> str:
    """As in "1 game" or "2,000 games"."""
    return f"{count:,} {plural(noun, count)}"


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def seat_name(seat: int, family: str | None) -> str:
    """A seat's number, with a reminder that 0 is the first player where that is known.

    It is known only in a game with a `family`: Pom Pom, Pompeji and their variants.
    """
    return f"{seat} (first player)" if seat == 0 and family else str(seat)


def team_name(team: Mapping[str, Any]) -> str:
    """A row of a summary's `teams`, as in "0 (seats 0 and 2)"."""
    return f"{team['team']} (seats {listed(team['seats'])})"


def spans(numbers: Sequence[int]) -> str:
    """Rising whole numbers, with each run of three or more as "2 to 5"."""
    words: list[object] = []
    # Within a run of consecutive numbers, a number minus its index stays the same.
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return listed(words, "or")


def players_in_words(sizes: Sequence[int]) -> str:
    """As in "1 player" or "2 to 5 players"."""
    return f"{spans(sizes)} {plural('player', sizes[-1])}"


def capitalised(text: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[0].upper() + text[1:]


def spaced(name: str) -> str:
    """A name from a program, as words."""
    return name.replace("_", " ")


def heading(key: str) -> str:
    return spaced(key).capitalize()


def snake_case(text: str) -> str:
    """As in "best_scores_margin"."""
    return "_".join(re.findall(r"\w+", text.lower().replace("'", "")))
