"""`resume`: finish an interrupted command, or extend a finished one."""

import os
from contextlib import closing
from pathlib import Path
from typing import Unpack

from simulate.core.errors import InputError
from simulate.core.settings import whole_number
from simulate.engine.folder import MANIFEST, REPORT, Folder
from simulate.experiments.shared import execution
from simulate.experiments.shared.experiment import MAX_GAMES
from simulate.experiments.shared.request import (
    Workers,
)
from simulate.experiments.shared.result import Result
from simulate.experiments.shared.saved import rebuilt, require_same_play


def resume(
    folder: str | os.PathLike[str],
    *,
    games: int | float | str | None = None,
    **options: Unpack[Workers],
) -> Result:
    """Finish an interrupted command or, with `games`, extend a run to that many games in all."""
    execution.check_options(options, Workers)
    opened = Folder(Path(folder))
    opened.read_manifest()
    with opened.locked():
        manifest, progress = opened.read_manifest(), opened.read_progress()
        if games is not None and manifest["command"] != "run":
            raise InputError(f"--games extends a run only, and this is a {manifest['command']}.")
        changes = {}
        if games is not None:
            changes = {"games": whole_number("games", games, 1, MAX_GAMES), "precision": None}
        experiment = rebuilt(opened, manifest, **changes)
        if experiment.deals < progress.deals:
            played = experiment.games_in(progress.deals)
            raise InputError(f"The run has {played:,} games already; --games is the new total.")
        if manifest["arguments"].get("keep_games"):
            opened.require_rows(
                progress.deals,
                experiment.games_in(progress.deals) * experiment.matches[0].setup.players,
            )
        with closing(execution.open_pool(experiment, options)) as pool:
            compile_seconds = execution.timed_compile(experiment)
            require_same_play(experiment, manifest, progress, opened)
            if changes:
                opened.write_json(
                    MANIFEST, manifest | {"arguments": experiment.arguments}, indent=2
                )
            opened.drop_unsaved(progress.deals)
            if experiment.is_partial(progress):
                (opened.path / REPORT).unlink(missing_ok=True)  # it is about to be out of date
            return execution.play(experiment, pool, progress, opened, compile_seconds)
