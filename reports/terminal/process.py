"""The `pomsim` process: its signals, its exit status, and how it ends."""

import gc
import os
import signal
import sys
from typing import NoReturn

import typer

from reports.terminal.progress import say
from reports.terminal.streams import failure_of, guard_streams
from simulate.core.errors import InputError, PomsimError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def run_command(app: typer.Typer) -> int:
    """Run the command in `sys.argv`, print any error, and return the exit status."""
    words = sys.argv[1:] or ["--help"]
    try:
        return app(words, prog_name="pomsim", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except PomsimError as error:
        say(f"Error: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except typer.TyperException as error:
        say(f"Error: {error.format_message()}\nSee `pomsim --help`.")
        return BAD_INPUT


def run_and_exit(app: typer.Typer) -> NoReturn:
    """Set the process up, run the command, and end the process with its status."""
    # Importing numba makes many objects and no garbage: collecting less often starts sooner.
    gc.set_threshold(300_000)
    guard_streams()
    # SIGTERM raises KeyboardInterrupt, as Ctrl-C does, so that a killed run saves its work.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run_command(app)
    failure = failure_of(sys.stdout)
    # A reader such as `head` closes the pipe when it has had enough, which is no error.
    if failure and not isinstance(failure, BrokenPipeError):
        say(f"Error: Cannot write to standard output: {failure.strerror or failure}.")
        status = status or FAILED
    if status in (FAILED, INTERRUPTED):
        # A kernel may still be running, and would crash as the interpreter frees its code.
        os._exit(status)
    gc.freeze()  # so that the interpreter does not search every object for garbage as it exits
    sys.exit(status)
