"""How a run tells its caller what it is doing. The command line installs a progress bar here."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Listener:
    def compiling(self) -> None:
        pass

    def progress(self, games: int, planned: int | None) -> None:
        """`planned` is None for a run that stops as soon as it knows its answer."""

    def part_done(self, part: float) -> None:
        """From 0 to 1, for a run that knows this though its games are not planned."""

    def waiting(self) -> None:
        """Called now and then during work that counts no games. It may raise, to stop that."""

    def step(self, text: str) -> None:
        """What a command of several steps is about to do."""

    def notice(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)


_current: ContextVar[Listener] = ContextVar("listener")


def listener() -> Listener:
    return _current.get(Listener())


@contextmanager
def listening(chosen: Listener) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)
