"""Standard error: messages, and a progress bar where there is a terminal to draw it on."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from reports.wording import visible
from simulate.core.listener import Listener, listening

_BAR_AFTER_SECONDS = 0.2
_LOG_EVERY_SECONDS = 15


def say(text: str) -> None:
    print(visible(text, multiline=True), file=sys.stderr, flush=True)


class _ProgressPrinter(Listener):
    def __init__(self) -> None:
        self._bar: Any = None
        self._told_of_compiling = False
        self._since: float | None = None

    def compiling(self) -> None:
        if not self._told_of_compiling:
            self._told_of_compiling = True
            self.notice("Compiling, which takes some seconds. Later runs reuse the result.")

    def step(self, text: str) -> None:
        self.notice(text)

    def notice(self, text: str) -> None:
        self.close()
        say(text)

    def progress(self, games: int, planned: int | None) -> None:
        now = time.monotonic()
        self._since = self._since or now
        of = f" of {planned:,}" if planned else ""
        if not sys.stderr.isatty():
            if now - self._since >= _LOG_EVERY_SECONDS:
                self._since = now
                say(f"{games:,}{of} games")
        elif now - self._since >= _BAR_AFTER_SECONDS:
            self._bar = self._bar or _start_bar(games)
            self._bar.update(0, completed=games, total=planned, of=of, refresh=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None


def _start_bar(games: int) -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    bar = Progress(
        BarColumn(),
        TextColumn("{task.completed:,}{task.fields[of]} games"),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        # It redraws only when a chunk ends, so a strategy waiting in pdb has the screen to itself.
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None, completed=games, of="")
    bar.start()
    bar.console.show_cursor()
    return bar


@contextmanager
def showing_progress() -> Iterator[None]:
    with closing(_ProgressPrinter()) as printer, listening(printer):
        yield
