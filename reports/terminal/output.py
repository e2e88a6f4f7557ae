"""Standard output: a command's result, as text or as JSON. Heavy imports wait until needed."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

from reports.terminal.progress import showing_progress
from reports.terminal.streams import failure_of
from reports.wording import visible

if TYPE_CHECKING:
    from simulate.engine.trace import Trace


@contextmanager
def running_games(as_json: bool) -> Iterator[None]:
    """Show progress, and keep what a strategy prints out of the JSON."""
    with showing_progress(), redirect_stdout(sys.stderr if as_json else sys.stdout):
        yield


def print_summary(summary: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(summary), flush=True)
        return
    from rich.console import Console

    from reports.terminal.summary import show

    show(summary, Console())


def print_games(games: Iterable["Trace"], as_json: bool, seat: str | None = None) -> None:
    """Print each game as soon as it has been played. Stop after one that has a fault."""
    results = sys.stdout
    with running_games(as_json):
        for number, game in enumerate(games):
            if as_json:
                text = json.dumps(game.as_json(seat))
            else:
                text = visible(game.as_text(seat), multiline=True)
            print(f"\n{text}" if number and not as_json else text, file=results)
            if game.fault:
                raise game.fault
            if failure_of(results):
                return
