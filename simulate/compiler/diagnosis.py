"""Boil pages of numba's output down to a place and a cause."""

import re
from pathlib import Path
from textwrap import shorten
from typing import Any

from simulate.core.errors import DoesNotCompile
from simulate.core.game import Game
from simulate.core.origins import is_users_file

_PLACE = re.compile(r'During: .*? at (.+?) \((\d+)\)|File "(.+?)", line (\d+)')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE = re.compile(r"Failed in \w+ mode pipeline|Internal error at|\s*$")
_CAUSES = {
    "operation: unknown operation": "write this assignment as `x = ...` on a line of its own",
    r"reflected list|OverloadSelector.*List\(": "a list outside the function must be a tuple",
    "Cannot capture the non-constant": "a lambda cannot use the function's variables; write a loop",
    "yield in a closure": "this generator expression does not compile; put it in [brackets]",
    r"getiter with parameters \((int64|set of)": "to loop over a set, write `for x in each(...)`",
    r"contains\((int64|set of)": "to look in a set, write `has(set, x)`",
    "Int value is too large": "this number is too large for compiled code",
    "Cannot cast set of squares": "a set of squares does not fit here; start it as NO_SQUARES",
    r"format spec in f-strings": "text, such as a square's name, is for outside the function",
    r"float\((OptionalType|none)": "it may end without returning a number",
}


class CompileError(Exception):
    """`failures` runs from the innermost call outwards."""

    def __init__(self, failures: list[Exception]) -> None:
        texts = [_COLOUR.sub("", str(failure)) for failure in failures]
        self.cause = _cause(texts[0]) or type(failures[0]).__name__
        self.place = next(filter(None, map(_user_place, failures, texts)), None)
        self.role: str | None = getattr(failures[0], "role", None)
        self.writes_to_view: bool = getattr(failures[0], "writes_to_view", False)
        super().__init__(self.cause)

    def explained(self, name: str, function: Any, advice: str) -> DoesNotCompile:
        """`function` is where to point if numba named no place in the user's files."""
        code = function.__code__
        file, line = self.place or (code.co_filename, code.co_firstlineno)
        problem = f"{name} does not compile: {Path(file).name}, line {line}: {self.cause}"
        return DoesNotCompile(problem, advice, writes_to_view=self.writes_to_view)

    def blamed_on(self, game: Game) -> DoesNotCompile:
        written = game.author_functions
        advice = "To run it as plain Python, add compiled=False to the game's declaration."
        return self.explained(game.title, written.get(self.role or "") or written["legal"], advice)


def _cause(text: str) -> str:
    lines = [line.strip() for line in text.splitlines() if not _PREAMBLE.match(line)]
    if not lines:
        return ""
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, " ".join(lines[:2])):
            return cause
    if lines[0].startswith("No implementation of function") and len(lines) > 1:
        return f"{lines[1].removeprefix('>>> ')} is not supported"
    if name := re.match(r"Untyped global name '(\w+)': .*<class '(.+)'>", lines[0]):
        return f"{name[1]!r} is a {name[2]}, which compiled code cannot use"
    cause = lines[0].removeprefix("- Resolution failure for literal arguments:")
    return shorten(cause, 200, placeholder=" ...")


def _user_place(failure: Exception, text: str) -> tuple[str, int] | None:
    places = [(m[1] or m[3], int(m[2] or m[4])) for m in _PLACE.finditer(text)]
    if (location := getattr(failure, "loc", None)) and location.line:
        places.insert(0, (location.filename, location.line))
    return next((place for place in places if place[1] and is_users_file(place[0])), None)
