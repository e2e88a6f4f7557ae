"""`replay` and `trace`: single games, move by move."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

from simulate.core.errors import InputError
from simulate.core.parsing import split_commas, whole_number
from simulate.core.wording import YOU
from simulate.engine.folder import Folder
from simulate.engine.pools import compile_apart
from simulate.engine.position_codec import PositionCodec
from simulate.engine.recording import record_game
from simulate.engine.trace import Trace
from simulate.experiments.run import Run
from simulate.experiments.seated import played_games
from simulate.experiments.shared import execution
from simulate.experiments.shared.command import MAX_GAMES, Command
from simulate.experiments.shared.position_files import position_at, typed_position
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


def _chosen(indexes: Sequence[Index], games: int, only_one: bool) -> Iterator[int]:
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
    if only_one and sum(map(len, ranges)) > 1:
        raise InputError("Give the index of one game, not several.")
    return chain.from_iterable(ranges)


def opened_run(
    folder: Folder, command: str, indexes: Sequence[Index], only_one: bool = False
) -> tuple[Command, Iterator[Trace]]:
    manifest, progress = folder.read_manifest(), folder.read_progress()
    if not execution.command_class(manifest["command"]).can_replay:
        raise InputError(
            f"{command} shows the games of a run, and this is a {manifest['command']}. "
            "`pomsim trace` shows one game of any line-up."
        )
    run = rebuilt(folder, manifest)
    match = run.matches[0]
    chosen = _chosen(indexes, run.replayable_games(progress), only_one)
    compile_apart(run.compile)
    require_same_play(run, manifest, progress, folder)
    return run, (record_game(match, *divmod(index, match.rotations)) for index in chosen)


def _traces(
    path: str | os.PathLike[str], indexes: Sequence[Index], only_one: bool
) -> Iterator[Trace]:
    folder = Folder(Path(path))
    if folder.read_manifest()["command"] != LIVE_GAMES:
        yield from opened_run(folder, "replay", indexes, only_one)[1]
        return
    seated, games = played_games(folder)
    for number in _chosen(indexes, len(games), only_one):
        yield replace(seated.replayed(games[number], folder).trace, number=number)


def _is_still_played(trace: Trace) -> bool:
    """By a person, who must not be shown the others' cards."""
    return trace.number is not None and not trace.states[-1].over


def replays(folder: str | os.PathLike[str], indexes: Sequence[Index]) -> Iterator[Trace]:
    """As `replay`, one game at a time. A game in which a strategy failed carries its fault."""
    for trace in _traces(folder, indexes, only_one=False):
        if _is_still_played(trace):
            raise InputError(f"Game {trace.number} of {folder} has not been finished.")
        yield trace


def replayed_position(
    folder: str | os.PathLike[str], indexes: Sequence[Index], step: object
) -> dict[str, Any]:
    """Before a step of one game. Of an unfinished one, a person gets only their own positions."""
    (trace,) = _traces(folder, indexes, only_one=True)
    if not _is_still_played(trace):
        return position_at(trace, step)
    state = trace.states[whole_number("The step", step, 0, len(trace.actions))]
    if trace.seats[state.seat] != YOU:
        raise InputError(
            f"Game {trace.number} of {folder} has not been finished, and step {step} would show "
            f"what seat {state.seat} sees. Give a step of your own."
        )
    setup = trace.match.setup
    return typed_position(PositionCodec(setup.usual or setup), state)


def replay(folder: str | os.PathLike[str], *indexes: Index) -> list[Trace]:
    """Play games of a saved `run` or `play` again, from its seed and its saved source.

    Args:
        folder: The folder.
        *indexes: The games: numbers, ranges, or text such as `"0-199"`.

    Returns:
        A trace of each game, with `as_text(seat=None)` and `as_json(seat=None)`.

    Raises:
        InputError: The folder is of another command, an index is out of range, a game of `play` is
            unfinished, or the code has changed so that it plays other games.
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
    compile_apart(run.compile)
    return record_game(run.match, deal, rotation)
