"""Making a command's library call, and presenting its result."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import typer

import reports
import simulate
from reports.terminal.arguments import Command, for_library, with_common
from reports.terminal.output import print_summary, running_games
from reports.terminal.process import FAILED
from reports.terminal.progress import say
from simulate.core.shell import command_text


def library_command(*left_out: str) -> Callable[[Command], Command]:
    """Make a command of the library's call of the same name, with the common options but these.

    The decorated function declares the call's arguments, and after a `*` its keywords. Its body may
    refuse them.
    """

    def decorate(declared: Command) -> Command:
        signature = inspect.signature(declared)

        @with_common(*left_out)
        @wraps(declared)
        def command(as_json: bool, no_report: bool = False, **given: Any) -> None:
            own = signature.bind(**{name: given.pop(name) for name in signature.parameters})
            declared(*own.args, **own.kwargs)
            options = for_library(own.kwargs | given)
            _present(
                partial(getattr(simulate, declared.__name__), *own.args, **options),
                as_json,
                no_report,
            )

        return command

    return decorate


def _present(call: Callable[[], "simulate.Result"], as_json: bool, no_report: bool) -> None:
    """Make the call, print its summary, and write its report. A failed check exits with 1."""
    try:
        with running_games(as_json):
            result = call()
    except simulate.Interrupted as stop:
        if stop.result.folder:
            print_summary(stop.result.summary, as_json)
            command = command_text(["pomsim", "resume", str(stop.result.folder)])
            say(f"Interrupted. To go on: {command}")
        raise
    print_summary(result.summary, as_json)
    if result.folder and no_report:
        say(f"Saved in {result.folder}")
    elif result.folder:
        say(f"Report: {reports.write(result)}")
    if not result.summary.get("passed", True):
        raise typer.Exit(FAILED)
