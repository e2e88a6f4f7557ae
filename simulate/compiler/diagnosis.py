"""Boil pages of numba's output down to places and causes.

Numba buries an error inside a callee under pages of context. So each fault is noted here when it
is found, and only a tag with its number travels outwards through numba's messages.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import Any

from numba.core import errors

from simulate.core.errors import DoesNotCompile
from simulate.core.game import GameSpec
from simulate.core.origins import is_users_file

_TAG = re.compile(r"<fault-(\d+)>")
_PLACE = re.compile(r'During: .*? at (.+?) \((\d+)\)|File "(.+?)", line (\d+)')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PREAMBLE = re.compile(r"Failed in \w+ mode pipeline|Internal error at|\s*$")
TEXT_FOR_NUMBER = "text stands for a number; write its name, as in `Phase.bid` or `CARDS.coin`"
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
    r"(Cannot cast |contains\(.*)(unicode_type|Literal\[str\])": TEXT_FOR_NUMBER,
    r"Cannot (cast|unify).* none\b|\((.*, )?none(, .*)?\)": (
        "None stands in a number's place; write EMPTY for nothing, and return on every path"
    ),
}


@dataclass(frozen=True)
class _Fault:
    cause: str
    place: tuple[str, int] | None = None  # in the user's files
    role: str | None = None  # of the author's function that is at fault, if that is known
    writes_to_view: bool = False


_faults: list[_Fault] = []  # of the kernel that is being compiled


def forget_faults() -> None:
    _faults.clear()


def _tagged(faults: list[_Fault]) -> Exception:
    first = len(_faults)
    _faults.extend(faults)
    tags = " ".join(f"<fault-{number}>" for number in range(first, len(_faults)))
    error: Exception = errors.TypingError(f"{tags} {faults[0].cause}")
    return error


def reject(message: str, *, role: str | None = None, writes_to_view: bool = False) -> Exception:
    """The error to raise at arguments that cannot be taken."""
    return _tagged([_Fault(message, None, role, writes_to_view)])


def reject_lines(message: str, locations: list[Any]) -> Exception:
    return _tagged([_Fault(message, (place.filename, place.line)) for place in locations])


def boiled_down(error: Exception) -> Exception:
    """The error to raise in a function's caller, for one that the function itself gave."""
    return _tagged(_faults_in(error))


def _faults_in(error: Exception) -> list[_Fault]:
    """One for each line at fault. Typing a function gives `siblings` for the other lines."""
    found: dict[object, _Fault] = {}
    for each in getattr(error, "siblings", None) or [error]:
        text = _COLOUR.sub("", str(each))
        inner = [_faults[int(number)] for number in _TAG.findall(text)]
        for fault in inner or [_Fault(_cause(text) or type(each).__name__)]:
            place = fault.place or _user_place(each, text)
            found.setdefault(place or fault.role, replace(fault, place=place))
    return list(found.values())


class CompileError(Exception):
    """Every fault that stopped a kernel from compiling."""

    def __init__(self, error: Exception) -> None:
        self._faults = _faults_in(error)
        super().__init__(self._faults[0].cause)

    def explained(self, name: str, function: Any, advice: str) -> DoesNotCompile:
        """`function` is where to point if numba named no place in the user's files."""
        return self._explained(name, {None: function}, advice)

    def blamed_on(self, game: GameSpec) -> DoesNotCompile:
        written = game.source.functions
        advice = "To run it as plain Python, add compiled=False to the game's declaration."
        return self._explained(game.title, {None: written["legal"], **written}, advice)

    def _explained(self, name: str, by_role: dict[Any, Any], advice: str) -> DoesNotCompile:
        accounts = {}
        for fault in self._faults:
            code = by_role.get(fault.role, by_role[None]).__code__
            file, line = fault.place or (code.co_filename, code.co_firstlineno)
            where = f"{Path(file).name}, line {line}"
            accounts[file, line] = f"{name} does not compile: {where}: {fault.cause}"
        problem = "\n".join(account for _, account in sorted(accounts.items()))
        writes = any(fault.writes_to_view for fault in self._faults)
        return DoesNotCompile(problem, advice, writes_to_view=writes)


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
