"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from simulate.core.parsing import assignments


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


def option(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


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
Rules = Annotated[list[str] | None, option("--rule", "K=V", "A rule option; may be repeated.")]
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


@dataclass(frozen=True)
class CommonOptions:
    """The options that commands which play games share. `left_out` names those a command lacks."""

    players: Players = None
    seed: Seed = None
    rule: Rules = None
    threads: Threads = None
    cluster: Cluster = None
    out: Out = None
    title: Title = None
    note: Note = None
    no_report: NoReport = False
    as_json: Json = False
    left_out: tuple[str, ...] = ()

    @property
    def for_library(self) -> dict[str, Any]:
        """The options as keyword arguments of the library's call."""
        options = {
            "players": self.players,
            "seed": self.seed,
            "rule": assignments("rule", self.rule or ()),
            "threads": self.threads,
            "cluster": self.cluster,
            "out": True if self.out is None else self.out,  # True asks for a new folder
            "title": self.title,
            "note": self.note,
        }
        kept = {name: value for name, value in options.items() if name not in self.left_out}
        if "rule" in kept:
            kept["rules"] = kept.pop("rule")
        return kept


def with_common(*left_out: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Show typer the fields of a command's first parameter, a `CommonOptions`, as its options."""
    shared = [field for field in fields(CommonOptions) if field.name not in (*left_out, "left_out")]
    by_keyword = inspect.Parameter.KEYWORD_ONLY

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_options(**given: Any) -> None:
            common = CommonOptions(**{f.name: given.pop(f.name) for f in shared}, left_out=left_out)
            command(common, **given)

        _, *own = inspect.signature(command).parameters.values()
        own += [
            inspect.Parameter(f.name, by_keyword, default=f.default, annotation=f.type)
            for f in shared
        ]
        vars(with_options)["__signature__"] = inspect.Signature(own)
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in own}
        return with_options

    return decorate
