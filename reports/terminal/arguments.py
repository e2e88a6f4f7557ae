"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from simulate.core.parsing import assignments

Command = Callable[..., None]


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


def option(name: str, metavar: str | None, help: str, **more: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, **more)


def by_count(name: str, help: str) -> Any:
    """An option for a number of games, which by default fits a count of effort."""
    return option(name, "N", f"{help}  [default: by a count of decisions]")


STRATEGY_EXAMPLES = "greedy, patient:sell_at=9 or my.py::name"
Game = Annotated[str, argument("GAME", "pompom, pompeji, a classic, or yours: mine.py[::name].")]
Strategy = Annotated[str, argument("STRATEGY", f"Such as {STRATEGY_EXAMPLES}.")]
Lineup = Annotated[
    list[str], argument("STRATEGY...", f"One a seat, or one for all: {STRATEGY_EXAMPLES}.")
]
Folder = Annotated[Path, argument("FOLDER", "A run folder.")]
Games = Annotated[
    str | None,
    option("--games", "N", "Such as 1e6 or 1M.  [default: 100,000; with some searches 1,000]"),
]
Players = Annotated[
    str | None, option("--players", "N", "Seats at the table.  [default: the game's]")
]
Seed = Annotated[str | None, option("--seed", "N", "Drawn and shown if absent.")]
Rules = Annotated[
    list[str] | None, option("--rule", "K=V", "A rule option, or a card's number; may be repeated.")
]
Threads = Annotated[str | None, option("--threads", "N", "[default: one a core]")]
Cluster = Annotated[str | None, option("--cluster", "ADDRESS", "Play on this Dask scheduler.")]
Out = Annotated[str | None, option("--out", "FOLDER", "[default: a new folder under runs/]")]
Seats = Annotated[str, option("--seats", "HOW", "rotate, or fixed in the order given.")]
Seat = Annotated[str | None, option("--seat", "N", "Show only what this seat knew; 0 is first.")]
Position = Annotated[
    str | None, option("--position", "FILE", "Go on from this position, not from a new deal.")
]
NoReport = Annotated[bool, option("--no-report", None, "Do not write report.html.")]
Json = Annotated[bool, option("--json", None, "Print JSON instead of text.")]
Precision = Annotated[
    str | None,
    option("--precision", "SHARE", "Play until each win share or score is known this well."),
]
Tables = Annotated[
    list[str] | None,
    option("--table", "STRATEGY[@N]", "Ask this table too, of N players; may be repeated."),
]
Title = Annotated[str | None, option("--title", "TEXT", "Your own title for the report.")]
Note = Annotated[str | None, option("--note", "TEXT", "Your own words, under the title.")]
_COMMON = {
    "players": Players,
    "seed": Seed,
    "rules": Rules,
    "threads": Threads,
    "cluster": Cluster,
    "out": Out,
    "title": Title,
    "note": Note,
    "no_report": NoReport,
    "as_json": Json,
}
_ASSIGNMENTS = {"rules": "rule", "vary": "--vary key", "ranges": "range"}  # as a message calls one


def with_common(*left_out: str) -> Callable[[Command], Command]:
    """Show typer the common options, in place of a command's `**` parameter."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        parameters = [one for one in own if one.kind != one.VAR_KEYWORD]
        for name, kind in _COMMON.items():
            if name not in left_out:
                default = False if kind in (NoReport, Json) else None
                parameters.append(
                    Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)
                )
        vars(command)["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {one.name: one.annotation for one in parameters}
        return command

    return decorate


def for_library(options: dict[str, Any]) -> dict[str, Any]:
    """Each list of NAME=VALUE becomes a dict. Without --out, True asks for a new folder."""
    read = {
        n: assignments(what, options[n] or ()) for n, what in _ASSIGNMENTS.items() if n in options
    }
    return options | read | ({"out": True} if options.get("out", "") is None else {})
