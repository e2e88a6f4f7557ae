"""`replay` and `trace`: single games, move by move."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Unpack

from simulate.core.errors import InputError
from simulate.core.parsing import split_commas, whole_number
from simulate.engine.folder import Folder
from simulate.engine.pools import interruptibly
from simulate.engine.recording import record_game
from simulate.engine.trace import Trace
from simulate.experiments.run import Run
from simulate.experiments.shared import execution
from simulate.experiments.shared.command import MAX_GAMES, Command
from simulate.experiments.shared.request import (
    GameName,
    GameOptions,
    Place,
    Request,
    StrategyName,
    flattened,
)
from simulate.experiments.shared.result import LIVE_GAMES
from simulate.experiments.shared.saved import rebuilt, require_same_play

Index = int | str | range


def _ranges(indexes: Sequence[Index], games: int) -> list[range]:
    ranges = [index for index in indexes if isinstance(index, range)]
    texts = [str(index) for index in indexes if not isinstance(index, range)]
    for text in split_commas(",".join(texts)):
        found = re.fullmatch(r"([\d_]+)(?:\s*(?:-|–|\.\.)\s*([\d_]+))?", text)
        ends = (
            [whole_number("A game's index", end, 0, games - 1) for end in found.groups() if end]
            if found
            else []
        )
        if not ends or ends[0] > ends[-1]:
            raise InputError(
                f"An INDEX is a game's number or a range, like 17 or 0-199, not {text!r}."
            )
        ranges.append(range(ends[0], ends[-1] + 1))
    for end in (end for chosen in ranges if chosen for end in (chosen[0], chosen[-1])):
        whole_number("A game's index", end, 0, games - 1)
    if not ranges:
        raise InputError("Give the index of a game, like 17 or 0-199.")
    return ranges


def opened_run(
    folder: Folder, command: str, indexes: Sequence[Index], only_one: bool = False
) -> tuple[Command, Iterator[Trace]]:
    manifest, progress = folder.read_manifest(), folder.read_progress()
    if (
        manifest["command"] == LIVE_GAMES
        or not execution.command_class(manifest["command"]).can_replay
    ):
        raise InputError(
            f"{command} shows the games of a run, and this is a {manifest['command']}. "
            "`pomsim trace` shows one game of any line-up."
        )
    run = rebuilt(folder, manifest)
    match = run.matches[0]
    ranges = _ranges(indexes, run.replayable_games(progress))
    if only_one and sum(map(len, ranges)) > 1:
        raise InputError("Give the index of one game, not several.")
    interruptibly(run.compile)
    require_same_play(run, manifest, progress, folder)
    chosen = (index for numbers in ranges for index in numbers)
    return run, (record_game(match, *divmod(index, match.rotations)) for index in chosen)


def replays(
    folder: str | os.PathLike[str], indexes: Sequence[Index], only_one: bool = False
) -> Iterator[Trace]:
    """As `replay`, one game at a time. A game in which a strategy failed carries its fault."""
    yield from opened_run(Folder(Path(folder)), "replay", indexes, only_one)[1]


def replay(folder: str | os.PathLike[str], *indexes: Index) -> list[Trace]:
    """Play games of a saved `run` again, from its seed and its saved source.

    Args:
        folder: The run's folder.
        *indexes: The games: numbers, ranges, or text such as `"0-199"`.

    Returns:
        A trace of each game, with `as_text(seat=None)` and `as_json(seat=None)`.

    Raises:
        InputError: The folder is not of a `run`, an index is out of range, or the code has changed
            so that it plays other games.
    """
    return list(replays(folder, indexes))


def trace(
    game: GameName,
    *strategies: StrategyName | Sequence[StrategyName],
    deal: int | str = 0,
    rotation: int | str = 0,
    seats: str = "rotate",
    position: Place | None = None,
    **options: Unpack[GameOptions],
) -> Trace:
    """Play one game and record every move, with no run folder.

    Args:
        game: The game, as in `run`.
        *strategies: The line-up, as in `run`.
        deal: The number of the deal.
        rotation: Which rotation of the deal's seating to play, from 0.
        seats: `"rotate"`, or `"fixed"` to keep the order given.
        position: A position that the game goes on from, as in `run`.
        **options: `players`, `seed` and `rules`, as in `run`.

    Returns:
        The trace, with `as_text(seat=None)` and `as_json(seat=None)`. If a strategy failed, its
        `fault` says how.
    """
    execution.check_options(options, GameOptions)
    own = {"seats": seats, "position": position}
    run = Run(Request.new("run", game, options, strategies=flattened(strategies), **own))
    deal = whole_number("deal", deal, 0, 2 * MAX_GAMES)
    rotation = whole_number("rotation", rotation, 0, run.setup.players - 1)
    interruptibly(run.compile)
    return record_game(run.match, deal, rotation)
