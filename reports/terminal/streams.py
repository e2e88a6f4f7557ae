"""Standard streams on which a closed pipe or a full disk stops no work."""

import os
import sys
from collections.abc import Callable
from typing import Any, TextIO


class _Guarded:
    """Notes the first failure to write, and sends all that follows nowhere."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, call: Callable[[], object]) -> None:
        try:
            call()
        except OSError as error:
            self.failure = self.failure or error
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def guard_streams() -> None:
    for name in ("stdout", "stderr"):
        # A stream that was closed before the program began is None.
        stream: Any = getattr(sys, name) or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
        stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, _Guarded(stream))


def failure_of(stream: TextIO) -> OSError | None:
    """Why what was written to a guarded stream did not arrive, if it did not."""
    stream.flush()
    return stream.failure if isinstance(stream, _Guarded) else None
