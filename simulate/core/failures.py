"""Exceptions whose messages quote numbers, and their tracebacks, compiled or not."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from simulate.core.marks import primitive


@dataclass(frozen=True)
class Failure:
    """An exception still to be raised. `{0}` and `{1}` in the text stand for two numbers."""

    kind: type[Exception]
    text: str

    def error(self, first: float = 0, second: float = 0) -> Exception:
        return self.kind(self.text.format(first, second))


def failing(kind: type[Exception], text: str) -> Callable[..., None]:
    """A function that raises. Compiled code could not otherwise put numbers into a message."""
    failure = Failure(kind, text)

    @primitive("fail", failure)
    def fail(first: int = 0, second: int = 0) -> None:
        raise failure.error(first, second)

    return fail


class Frame(NamedTuple):
    file: str
    line: int
    function: str


def frames_of(error: BaseException) -> list[Frame]:
    """Where an exception has been, the innermost place last, in Python and in compiled code."""
    steps = traceback.walk_tb(error.__traceback__)
    python = [Frame(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in steps]
    compiled: list[Frame] = vars(error).get("compiled_frames", [])
    return python + compiled
