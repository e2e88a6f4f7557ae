"""Making a command's library call, and presenting its result."""

from collections.abc import Callable
from typing import Any

import typer

import reports
import simulate
from reports.terminal.arguments import CommonOptions
from reports.terminal.output import print_summary, running_games
from reports.terminal.process import FAILED
from reports.terminal.progress import say
from simulate.core.shell import command_text


def present(
    common: CommonOptions, call: Callable[..., Any], *arguments: Any, **options: Any
) -> None:
    """Make the call, print its summary, and write its report. A failed check exits with 1."""
    options |= common.for_library
    try:
        with running_games(common.as_json):
            result = call(*arguments, **options)
    except simulate.Interrupted as stop:
        if stop.result.folder:
            print_summary(stop.result.summary, common.as_json)
            command = command_text(["pomsim", "resume", str(stop.result.folder)])
            say(f"Interrupted. To go on: {command}")
        raise
    print_summary(result.summary, common.as_json)
    if result.folder and common.no_report:
        say(f"Saved in {result.folder}")
    elif result.folder:
        say(f"Report: {reports.write(result)}")
    if not result.summary.get("passed", True):
        raise typer.Exit(FAILED)
