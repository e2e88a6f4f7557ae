"""What the check of a game finds, and where in the author's code."""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from simulate.core.game import GameSpec, Setup
from simulate.core.origins import is_users_file
from simulate.core.shell import command_text
from simulate.engine.match import Match
from simulate.engine.wording import rule_flags

Line = tuple[str, int]  # a file, and a line's number in it


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    at: Line | None = None
    position: str | None = None
    command: str | None = None
    about: str = ""  # with the kind and the line, this tells one finding from another
    fails: bool = True  # or else it is only a note

    @property
    def identity(self) -> tuple[Any, ...]:
        return self.kind, self.at, self.about

    def as_json(self) -> dict[str, Any]:
        file, line = self.at or (None, None)
        where = {"file": file, "line": line, "position": self.position, "command": self.command}
        return {"kind": self.kind, "message": self.message} | where


def note(kind: str, message: str) -> Finding:
    return Finding(kind, message, about=message, fails=False)


def quoting(at: Line | None) -> str:
    """The end of a sentence: the file and line, and under them the source."""
    if not at:
        return "."
    file, line = at
    return f" ({Path(file).name}, line {line})\n    {linecache.getline(file, line).strip()}"


def start_of(game: GameSpec, *roles: str) -> Line | None:
    """Where the author's function for the first of these roles begins."""
    codes = (
        game.source.functions[role].__code__ for role in roles if role in game.source.functions
    )
    return next(((code.co_filename, code.co_firstlineno) for code in codes), None)


def _command(setup: Setup, seed: int, command: str, *words: str) -> str:
    common = ["--players", str(setup.players), "--seed", str(seed), *rule_flags(setup.given)]
    return command_text(["pomsim", command, setup.named, *words, *common])


def trace_command(match: Match, deal: int) -> str:
    return _command(match.setup, match.seed, "trace", match.entrants[0].name, "--deal", str(deal))


def check_command(match: Match) -> str:
    return _command(match.setup, match.seed, "check")


@contextmanager
def following(look: Callable[[FrameType, str], None]) -> Iterator[None]:
    """Show `look` each call, line and return of this thread's Python, until it ends or fails."""

    def tracer(frame: FrameType, event: str, argument: object) -> Any:
        look(frame, event)
        return tracer if is_users_file(frame.f_code.co_filename) else None

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        with suppress(Exception):  # other looks report a fault, or a difference from compiled code
            yield
    finally:
        sys.settrace(before)


def last_line_to_change(value: Callable[[], object], play: Callable[[], None]) -> Line | None:
    """The last of the author's lines under which a value changes, as the rules run in Python."""
    seen, running, found = value(), None, None

    def look(frame: FrameType, event: str) -> None:
        nonlocal seen, running, found
        if not is_users_file(frame.f_code.co_filename):
            return
        if (now := value()) != seen:
            seen, found = now, running or found
        current = frame.f_back if event == "return" else frame
        is_users = current and is_users_file(current.f_code.co_filename)
        running = (current.f_code.co_filename, current.f_lineno) if current and is_users else None

    with following(look):
        play()
    return found
