"""`resume`, `replay` and `trace`: playing a folder's games again, with the source that it saved."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from simulate.core.errors import InputError, StrategyError
from simulate.core.settings import split_commas, whole_number
from simulate.engine import trace as tracing
from simulate.engine.folder import MANIFEST, REPORT, Folder
from simulate.engine.job import Progress
from simulate.engine.pools import interruptibly
from simulate.engine.trace import Trace
from simulate.experiments import conduct
from simulate.experiments.experiment import MAX_GAMES, Experiment
from simulate.experiments.request import (
    GameName,
    Request,
    Rules,
    StrategyName,
    Workers,
    flattened,
)
from simulate.experiments.result import Result
from simulate.experiments.run import Run

Index = int | str | range


def _rebuilt(folder: Folder, manifest: dict[str, Any], **changes: Any) -> Experiment:
    manifest = manifest | {"arguments": manifest["arguments"] | changes}
    request = Request.from_manifest(manifest, folder.read_sources(manifest))
    with folder.reading(MANIFEST):
        return conduct.experiment_for(request)


def _require_same_play(
    experiment: Experiment, manifest: dict[str, Any], progress: Progress, folder: Folder
) -> None:
    """Code may have been edited harmlessly, so edited code gets to prove that it plays alike."""
    refusal = f"The games of {folder.path} cannot be played again"
    maker = f"It was made by pomsim {manifest['versions'].get('pomsim')}."
    game = experiment.game
    if manifest["rules_version"] != game.version:
        raise InputError(f"{refusal}: the rules of {game.title} have changed since.\n{maker}")
    now = experiment.fingerprints()
    edited = [name for name, old in manifest["fingerprints"].items() if now.get(name) != old]
    if not (edited and progress.deals):
        return
    try:
        chunk = interruptibly(
            lambda: experiment.chunk(0, progress.witness_deals, experiment.first_detail())
        )
        alike = chunk.tallies["digest"][0] == progress.witness_digest
    except StrategyError:
        alike = False
    if not alike:
        raise InputError(f"{refusal}: there has been a change in {', or '.join(edited)}.\n{maker}")


def resume(
    folder: str | os.PathLike[str],
    *,
    games: int | float | str | None = None,
    **options: Unpack[Workers],
) -> Result:
    """Finish an interrupted command or, with `games`, extend a run to that many games in all."""
    conduct.check_options(options, Workers)
    opened = Folder(Path(folder))
    opened.read_manifest()
    with opened.locked():
        manifest, progress = opened.read_manifest(), opened.read_progress()
        if games is not None and manifest["command"] != "run":
            raise InputError(f"--games extends a run only, and this is a {manifest['command']}.")
        changes = {}
        if games is not None:
            changes = {"games": whole_number("games", games, 1, MAX_GAMES), "precision": None}
        experiment = _rebuilt(opened, manifest, **changes)
        if experiment.deals < progress.deals:
            played = experiment.games_in(progress.deals)
            raise InputError(f"The run has {played:,} games already; --games is the new total.")
        if manifest["arguments"].get("keep_games"):
            opened.require_rows(
                progress.deals,
                experiment.games_in(progress.deals) * experiment.matches[0].setup.players,
            )
        with closing(conduct.open_pool(experiment, options)) as pool:
            compile_seconds = conduct.timed_compile(experiment)
            _require_same_play(experiment, manifest, progress, opened)
            if changes:
                opened.write_json(
                    MANIFEST, manifest | {"arguments": experiment.arguments}, indent=2
                )
            opened.drop_unsaved(progress.deals)
            if experiment.is_partial(progress):
                (opened.path / REPORT).unlink(missing_ok=True)  # it is about to be out of date
            return conduct.play(experiment, pool, progress, opened, compile_seconds)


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


def replays(folder: str | os.PathLike[str], indexes: Sequence[Index]) -> Iterator[Trace]:
    """As `replay`, one game at a time. A game in which a strategy failed carries its fault."""
    opened = Folder(Path(folder))
    manifest, progress = opened.read_manifest(), opened.read_progress()
    if manifest["command"] != "run":
        raise InputError(
            f"replay shows the games of a run, and this is a {manifest['command']}. "
            "`pomsim trace` shows one game of any line-up."
        )
    run = _rebuilt(opened, manifest)
    assert isinstance(run, Run)
    finished = run.stage(progress) is None
    ranges = _ranges(indexes, run.games_in(progress.deals if finished else run.deals))
    interruptibly(run.compile)
    _require_same_play(run, manifest, progress, opened)
    for index in (index for chosen in ranges for index in chosen):
        yield tracing.trace(run.match, *divmod(index, run.match.rotations))


def replay(folder: str | os.PathLike[str], *indexes: Index) -> list[Trace]:
    """Play games of a run again. Each has `as_text()` and `as_json()`."""
    return list(replays(folder, indexes))


def trace(
    game: GameName,
    *strategies: StrategyName | Sequence[StrategyName],
    deal: int | str = 0,
    rotation: int | str = 0,
    seats: str = "rotate",
    **options: Unpack[Rules],
) -> Trace:
    """Play one game, move by move, with no run folder. If a strategy fails, `fault` says how."""
    conduct.check_options(options, Rules)
    own = {"seats": seats, "precision": None, "keep_games": False}
    run = Run(Request.new("run", game, options, strategies=flattened(strategies), **own))
    deal = whole_number("deal", deal, 0, 2 * MAX_GAMES)
    rotation = whole_number("rotation", rotation, 0, run.setup.players - 1)
    interruptibly(run.compile)
    return tracing.trace(run.match, deal, rotation)
