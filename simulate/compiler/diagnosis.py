"""Boil pages of numba's output down to a place and a cause."""

import re
from pathlib import Path
from textwrap import shorten

import numba

# Our own package, installed packages, and the standard library.
_LIBRARIES = [
    Path(file).resolve().parents[up]
    for file, up in ((__file__, 1), (numba.__file__, 1), (re.__file__, 1))
]
_PLACE = re.compile(r'During: .*? at (.+?) \((\d+)\)|File "(.+?)", line (\d+)')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE = re.compile(r"Failed in \w+ mode pipeline|Internal error at|\s*$")
_CAUSES = {
    "operation: unknown operation": "write this assignment as `x = ...` on a line of its own",
    r"reflected list|OverloadSelector.*List\(": "a list outside the function must be a tuple",
    "Cannot capture the non-constant": "a lambda cannot use the function's variables; write a loop",
    "yield in a closure": "a generator expression does not compile; put it in [brackets]",
    r"getiter with parameters \((int64|set of)": "to loop over a set, write `for x in each(...)`",
    r"contains\((int64|set of)": "to look in a set, write `has(set, x)`",
    "Int value is too large": "a constant set of squares needs a plain name of its own",
    r"format spec in f-strings": "text, such as a square's name, is for outside the function",
    r"float\((OptionalType|none)": "it may end without returning a number",
}


class CompileError(Exception):
    """`failures` runs from the innermost call outwards."""

    def __init__(self, failures: list[Exception]) -> None:
        texts = [_COLOUR.sub("", str(failure)) for failure in failures]
        self.cause = _cause(texts[0]) or type(failures[0]).__name__
        self.place = next(filter(None, map(_user_place, failures, texts)), None)
        super().__init__(self.cause)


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


def is_users_file(file: str) -> bool:
    return not any(map(Path(file).resolve().is_relative_to, _LIBRARIES))
