"""The commands that are about one game, or one position."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import reports
import simulate
from reports.terminal.arguments import (
    STRATEGY_EXAMPLES,
    Folder,
    Game,
    Json,
    Lineup,
    Position,
    Seat,
    Seats,
    argument,
    for_library,
    option,
    with_common,
)
from reports.terminal.output import print_games, running_games
from reports.terminal.presenting import library_command
from reports.terminal.progress import say
from simulate.core.errors import InputError

if TYPE_CHECKING:
    from simulate.engine.trace import Trace

app = typer.Typer()
With = Annotated[
    str | None,
    option("--with", "STRATEGY", "Who plays on in every seat.  [default: a quick one, or search]"),
]


@app.command()
@with_common("cluster", "title", "note", "no_report")
def play(
    game: Game,
    strategies: Annotated[
        list[str] | None,
        argument("[STRATEGY]...", f"One for each other seat, or one for all: {STRATEGY_EXAMPLES}."),
    ] = None,
    seat: Annotated[
        str | None, option("--seat", "N", "Yours; 0 is first.  [default: drawn]")
    ] = None,
    position: Position = None,
    terminal: Annotated[bool, option("--terminal", None, "Play by typing.")] = False,
    port: Annotated[str | None, option("--port", "N", "For the page.  [default: 8765]")] = None,
    no_browser: Annotated[bool, option("--no-browser", None, "Only print the address.")] = False,
    **common: Any,
) -> None:
    """Play against the strategies, in the browser or the terminal."""
    from simulate.experiments.shared.execution import check_options

    as_json, options = common.pop("as_json"), for_library(common)
    workers = {"threads": options.pop("threads")}
    check_options(workers)
    with (
        running_games(as_json),
        simulate.play(game, strategies or [], seat=seat, position=position, **options) as live,
    ):
        if terminal:
            from reports.play.terminal import play_in_terminal

            play_in_terminal(live, **workers)
        else:
            reports.serve(live, port=port, browser=not no_browser, **workers)
    say(f"Saved in {live.folder}. The same command goes on from here.")
    if as_json:
        print(json.dumps(live.summary()))


@app.command()
@library_command()
def advise(
    game: Game,
    position: Annotated[str, argument("POSITION", "A TOML file of what the seat to move sees.")],
    *,
    player: With = None,
    games: Annotated[
        str | None, option("--games", "N", "For each move.  [default: until the best is clear]")
    ] = None,
    seconds: Annotated[
        str | None, option("--seconds", "S", "Or stop after so long by the clock.")
    ] = None,
) -> None:
    """What is the best move here, and what does each other one lose?"""
    if games is not None and seconds is not None:
        raise InputError("Give --games or --seconds, not both.")


@app.command()
@library_command("players", "rules")
def review(
    record: Annotated[str, argument("RECORD", "A folder of play or of run, or a typed game.")],
    index: Annotated[
        str | None, argument("[INDEX]", "Which game of the folder.  [default: your last]")
    ] = None,
    *,
    seat: Annotated[
        str | None, option("--seat", "N", "Judge this seat.  [default: yours, or else all]")
    ] = None,
    player: With = None,
    games: Annotated[
        str | None, option("--games", "N", "For each move.  [default: as fit a count of decisions]")
    ] = None,
) -> None:
    """Where was this game won and lost?"""


def _print_position(folder: Path, indexes: list[str], step: str, as_json: bool) -> None:
    from simulate.experiments.replay import replayed_position
    from simulate.kit.positions.text import as_toml

    with running_games(as_json=True):
        values = replayed_position(folder, indexes, step)
    print(json.dumps(values) if as_json else as_toml(values).rstrip())


@app.command()
def replay(
    folder: Folder,
    indexes: Annotated[
        list[str], argument("INDEX...", "A game's number, or a range: 17 or 0-199.")
    ],
    html: Annotated[
        bool, option("--html", None, "Write a page to step through, and print its path.")
    ] = False,
    out: Annotated[
        Path | None, option("--out", "FILE", "Where --html writes.  [default: in FOLDER]")
    ] = None,
    seat: Seat = None,
    step: Annotated[
        str | None, option("--position", "STEP", "Print the position before this step, as a file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show games of a run or of play, move by move."""
    from simulate.experiments.replay import replays

    if step is not None:
        if html or out or seat is not None:
            raise InputError("--position prints what the seat to move sees, so it goes alone.")
        _print_position(folder, indexes, step, as_json)
        return
    if (html and as_json) or (out and not html):
        raise InputError("--out goes with --html, and --html does not go with --json.")
    if not html:
        print_games(replays(folder, indexes), as_json, seat)
        return
    from reports.viewer.replays import write_replays

    with running_games(as_json=True):
        path = write_replays(replays(folder, indexes), folder, out, seat)
    print(path)


@app.command()
@with_common("threads", "cluster", "out", "title", "note", "no_report")
def trace(
    game: Game,
    strategies: Lineup,
    deal: Annotated[str, option("--deal", "N", "The deal's number under this seed.")] = "0",
    rotation: Annotated[str, option("--rotation", "N", "Which rotation of its seating.")] = "0",
    seats: Seats = "rotate",
    position: Position = None,
    seat: Seat = None,
    **common: Any,
) -> None:
    """Play one game and show it move by move, with no run folder."""
    as_json, options = common.pop("as_json"), for_library(common)
    options |= {"deal": deal, "rotation": rotation, "seats": seats, "position": position}

    def one_game() -> Iterator["Trace"]:
        # A generator, so that the game is played inside `print_games`, which shows progress and
        # keeps what a strategy prints out of the JSON.
        yield simulate.trace(game, strategies, **options)

    print_games(one_game(), as_json, seat)
