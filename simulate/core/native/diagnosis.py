"""Boil pages of numba's output down to a place and a cause."""

import re
from pathlib import Path

import numba

# Our own package, installed packages, and the standard library.
_LIBRARIES = [
    Path(file).resolve().parents[up]
    for file, up in ((__file__, 2), (numba.__file__, 1), (re.__file__, 1))
]
_PLACE = re.compile(r'During: .*? at (.+?) \((\d+)\)|File "(.+?)", line (\d+)')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE = re.compile(r"Failed in \w+ mode pipeline|Internal error at|\s*$")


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
    if lines[0].startswith("No implementation of function") and len(lines) > 1:
        return f"{lines[1].removeprefix('>>> ')} is not supported"
    if "operation: unknown operation" in lines[0]:
        return "numba cannot follow an assignment here; write `x = ...` on a line of its own"
    if name := re.match(r"Untyped global name '(\w+)': .*<class '(.+)'>", lines[0]):
        return f"{name[1]!r} is a {name[2]}, which compiled code cannot use"
    return lines[0].removeprefix("- Resolution failure for literal arguments:")[:200]


def _user_place(failure: Exception, text: str) -> tuple[str, int] | None:
    places = [(m[1] or m[3], int(m[2] or m[4])) for m in _PLACE.finditer(text)]
    if (location := getattr(failure, "loc", None)) and location.line:
        places.insert(0, (location.filename, location.line))
    return next((place for place in places if place[1] and is_users_file(place[0])), None)


def is_users_file(file: str) -> bool:
    return not any(map(Path(file).resolve().is_relative_to, _LIBRARIES))
