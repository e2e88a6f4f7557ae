"""Commands that pomsim prints for the user to paste."""

import shlex
from collections.abc import Iterable


def quoted(word: str) -> str:
    return shlex.quote(word)


def command_text(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))
