"""The slips that proofreading has found, and the corrections that it has to make."""

import ast
import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from simulate.kit.names import Names
from simulate.kit.rewriting import Correction, correct_function, corrections_of, key_of

_TWO_MEANINGS = (
    "this means different things in different calls of the function. For a word, write its name, "
    "as in `Phase.bid` or `CARDS.coin`."
)


class Word(str):
    """Text in plain Python rules that spells one of the game's names, beside an unknown value."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int):
            raise TypeError(
                f"the text {self!r} is compared with a number; write its name, as in `Phase.bid` "
                "or `CARDS.coin`"
            )
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return str.__ne__(self, other) if self == other or isinstance(other, str) else True


class Findings:
    def __init__(self) -> None:
        self.slips: dict[tuple[str, int], str] = {}
        self.is_muted = False
        self._corrections: dict[FunctionType, dict[Any, Correction]] = {}
        self._words: dict[FunctionType, set[str]] = {}

    @contextmanager
    def muted(self) -> Iterator[None]:
        """For a first time through a loop, when its variables are not yet fully known."""
        before, self.is_muted = self.is_muted, True
        try:
            yield
        finally:
            self.is_muted = before

    def refuse(self, function: FunctionType, node: Any, problem: str) -> None:
        if not self.is_muted:
            self.slips.setdefault((function.__code__.co_filename, node.lineno), problem)

    def correct(self, function: FunctionType, node: ast.AST, *correction: Any) -> None:
        if self.is_muted:
            return
        made = self._corrections.setdefault(function, dict(corrections_of(function)))
        if made.setdefault((key_of(node), "meaning"), correction) != correction:
            self.refuse(function, node, _TWO_MEANINGS)

    def watch(self, function: FunctionType, text: str) -> None:
        """Have this text raise if it is ever compared with a number."""
        self._words.setdefault(function, set()).add(text)

    def correct_functions(self) -> None:
        for function, corrections in self._corrections.items():
            correct_function(function, corrections)
        for function, words in self._words.items():
            vars(function).setdefault("written_code", function.__code__)
            function.__code__ = _watching(function.__code__, words)

    def account(self) -> str:
        lines = []
        for (file, line), problem in sorted(self.slips.items()):
            lines.append(f"{Path(file).name}, line {line}: {problem}")
            lines.append(f"    {linecache.getline(file, line).strip()}")
        return "\n".join(lines)


def _watching(constant: Any, words: set[str]) -> Any:
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=_watching(constant.co_consts, words))
    if isinstance(constant, tuple):
        return tuple(_watching(item, words) for item in constant)
    return Word(constant) if type(constant) is str and constant in words else constant


def title_of(names: Names | None, function: FunctionType) -> str:
    """What the author's file calls these Names."""
    titles = (name for name, value in function.__globals__.items() if value is names)
    return next(titles, repr(names))
