"""Stopping Python code after so many lines, which is at the same place on any machine."""

import sys
from collections.abc import Callable, Iterable
from types import FrameType, FunctionType
from typing import Any, TypeVar

from simulate.compiler.reach import nested_code

T = TypeVar("T")
_LINE_EFFORT = 6  # with the reading and writing of fields that it does


class Spent(BaseException):
    """Not an Exception, so that neither the user's code nor the engine catches it."""


class Meter:
    """Counts the effort of running compiled functions as Python, by the lines that they run.

    Only these functions count: what they call may fill a cache, and so be longer the first time.
    """

    def __init__(self, functions: Iterable[FunctionType]) -> None:
        self._codes = {id(code) for one in functions for code in nested_code(one.__code__)}
        self.spent, self._limit = 0.0, 0.0

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_line if id(frame.f_code) in self._codes else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self.spent += _LINE_EFFORT
            if self.spent > self._limit:
                raise Spent
        return self._on_line

    def within(self, effort: float, function: Callable[[], T]) -> T | None:
        """None if the function did not finish within so much."""
        before, self._limit = sys.gettrace(), self.spent + effort
        sys.settrace(self._on_call)
        try:
            return function()
        except Spent:
            return None
        finally:
            sys.settrace(before)
