"""The commands that play no game: they look things up, or write a file. Heavy imports wait."""

import json
from pathlib import Path
from typing import Annotated

import typer

import reports
import simulate
from reports.terminal.arguments import (
    Folder,
    Game,
    Json,
    Note,
    Title,
    argument,
    option,
)
from reports.terminal.progress import say
from simulate.core.errors import InputError

app = typer.Typer()


@app.command()
def report(
    folder: Folder,
    after: Annotated[
        Path | None, argument("[AFTER]", "Another version's folder, to set beside the first.")
    ] = None,
    title: Title = None,
    note: Note = None,
    out: Annotated[
        Path | None, option("--out", "FILE", "Where to write.  [default: in the last folder]")
    ] = None,
) -> None:
    """Write a folder's report again, or set two side by side."""
    from simulate.engine.folder import SUMMARY
    from simulate.engine.folder import Folder as RunFolder

    result = simulate.load(folder)
    if after:
        print(reports.write_versions(result, simulate.load(after), out, title=title, note=note))
        return
    with RunFolder(folder).reading(SUMMARY):
        print(reports.write(result, out, title=title, note=note))


@app.command("list")
def list_(
    game: Annotated[str | None, argument("[GAME]", "[default: every game]")] = None,
    as_json: Json = False,
) -> None:
    """Show games, options, strategies and parameters."""
    from reports.terminal.listing import show_games
    from simulate.loading.overview import describe_games

    if as_json:
        print(json.dumps({"games": describe_games(game)}))
    else:
        show_games(describe_games(game))


@app.command()
def new(
    what: Annotated[
        str, argument("game|variant|GAME", "What to write; a GAME gives a strategy for it.")
    ],
    file: Annotated[Path, argument("FILE", "Such as mine.py.")],
    base: Annotated[
        str | None, option("--from", "GAME", "The classic to copy, or the game to vary.")
    ] = None,
) -> None:
    """Write a working game, variant or strategy to start from."""
    from simulate.loading import starters

    if what.lower() == "game":
        say(starters.write_game(file, base))
    elif what.lower() == "variant":
        if base is None:
            raise InputError("Say which game to vary, as in --from pompom.")
        say(starters.write_variant(file, base))
    elif base is None and what.lower() != "strategy":
        say(starters.write_starter(what, file))
    else:
        raise InputError(
            "Write `pomsim new GAME FILE` for a strategy. --from goes with game or variant."
        )


@app.command()
def export(game: Game, file: Annotated[Path, argument("FILE", "Such as my.json.")]) -> None:
    """Write Pompeji's board out, to edit for --rule board=FILE."""
    from simulate.loading.starters import write_board

    say(write_board(game, file))
