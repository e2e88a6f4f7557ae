"""Stopping Python code that takes too long."""

import ctypes
import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.01
_raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc


class OutOfTime(BaseException):
    """Not an Exception, so that neither the user's code nor the engine catches it."""


def _let_it_arrive() -> None:
    """Does nothing. Any call makes a pending exception fire, here inside the caller's `try`.

    Taking it back instead leaves a flag set in Python 3.11, on which a traced thread spins forever.
    """


class Watchdog:
    """Stops Python code that takes too long on the thread that made it, without slowing it down."""

    def __init__(self) -> None:
        self._thread, self._deadline = ctypes.c_ulong(threading.get_ident()), math.inf
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                if time.process_time() > self._deadline:
                    self._deadline = math.inf
                    _raise_in_thread(self._thread, ctypes.py_object(OutOfTime))

    def within(self, seconds: float, function: Callable[[], T]) -> T | None:
        """None if the function did not finish in so much processor time."""
        try:
            self._deadline = time.process_time() + seconds
            result = function()
            with self._lock:
                self._deadline = math.inf
            _let_it_arrive()
        except OutOfTime:
            return None
        return result

    def close(self) -> None:
        self._closed.set()
