"""`resume`: finish an interrupted command, or extend a finished one."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from simulate.core.errors import InputError
from simulate.core.listener import listener
from simulate.core.parsing import real_number, whole_number
from simulate.engine.folder import MANIFEST, REPORT, Folder
from simulate.engine.job import Progress
from simulate.experiments.shared import execution
from simulate.experiments.shared.experiment import MAX_GAMES
from simulate.experiments.shared.request import Workers
from simulate.experiments.shared.result import Result
from simulate.experiments.shared.saved import rebuilt, require_same_play
from simulate.experiments.tune import MAX_TRIALS, Tune

_BY_GAMES = [command for command in execution.COMMANDS if command not in ("tune", "review")]
_EXTENDED = {"games": _BY_GAMES, "trials": ("tune",), "minutes": ("learn",)}
_HOW_TO_EXTEND = (
    "--trials extends a tune, --games any other command but review, and --minutes a learn too."
)


def resume(
    folder: str | os.PathLike[str],
    *,
    games: int | float | str | None = None,
    trials: int | str | None = None,
    minutes: float | str | None = None,
    **options: Unpack[Workers],
) -> Result:
    """Finish an interrupted command, or extend one to a new total.

    Args:
        folder: The command's run folder.
        games: The new total, as that command counts them. Not for `tune` or `review`.
        trials: The new total of trials of a `tune`.
        minutes: The new total of minutes of a `learn`.
        **options: `threads` or `cluster`, as in `run`.

    Returns:
        The result of all the work, old and new.

    Raises:
        InputError: The new total is less than what is done, or the code has changed so that it
            plays other games.
    """
    execution.check_options(options, Workers)
    opened = Folder(Path(folder))
    opened.read_manifest()
    with opened.locked():
        manifest, progress = opened.read_manifest(), opened.read_progress()
        command = manifest["command"]
        for name, given in {"games": games, "trials": trials, "minutes": minutes}.items():
            if given is not None and command not in _EXTENDED[name]:
                raise InputError(f"--{name} does not extend a {command}. {_HOW_TO_EXTEND}")
        changes: dict[str, Any] = {}
        if command == "learn":
            changes = _longer_training(progress, games, minutes)
        elif games is not None:
            changes = {"games": whole_number("games", games, 1, MAX_GAMES), "precision": None}
        experiment = rebuilt(opened, manifest, **changes)
        if isinstance(experiment, Tune):
            if trials is not None:
                changes = _more_trials(experiment.settings_begun(progress), trials)
                experiment = rebuilt(opened, manifest, **changes)
        else:
            experiment.require_not_past(progress)
        if manifest["arguments"].get("keep_games"):
            opened.require_rows(
                progress.deals,
                experiment.games_in(progress.deals) * experiment.matches[0].setup.players,
            )
        if manifest["arguments"].get("keep_decisions"):
            from simulate.engine.decision_rows import require_extendable

            require_extendable(opened, experiment.matches[0].setup, progress)
        with closing(execution.open_pool(experiment, options)) as pool:
            compile_seconds = execution.timed_compile(experiment)
            require_same_play(experiment, manifest, progress, opened)
            if isinstance(experiment, Tune):
                # Even without `trials`: a kill may have come between the manifest and the tallies.
                progress = experiment.carried_over(progress, pool)
                _note_limits(experiment, manifest, progress, extending=bool(changes))
            if changes:
                opened.write_json(
                    MANIFEST, manifest | {"arguments": experiment.arguments}, indent=2
                )
            opened.drop_unsaved(progress.deals)
            if experiment.is_partial(progress):
                (opened.path / REPORT).unlink(missing_ok=True)  # it is about to be out of date
            return execution.play(experiment, pool, progress, opened, compile_seconds)


def _longer_training(progress: Progress, games: object, minutes: object) -> dict[str, Any]:
    if (
        minutes is not None
        and 60 * real_number("minutes", minutes, None, None) < progress.play_seconds
    ):
        done = progress.play_seconds / 60
        raise InputError(
            f"It has trained for {done:.2f} minutes already; --minutes is the new total."
        )
    if games is None and minutes is None:
        return {}
    return {"games": games, "minutes": minutes, "effort": None}


def _more_trials(begun: list[tuple[float, ...]], trials: int | str) -> dict[str, Any]:
    total = whole_number("trials", trials, 1, MAX_TRIALS)
    if total < len(begun):
        raise InputError(f"The tune has {len(begun):,} trials already; --trials is the new total.")
    return {"trials": total, "repeats": len(begun) - len(set(begun))}


def _note_limits(tune: Tune, manifest: dict[str, Any], progress: Progress, extending: bool) -> None:
    if len(tune.settings_begun(progress)) < tune.trials:
        then, now = manifest["versions"].get("optuna"), tune.versions()["optuna"]
        if then not in (None, now):
            listener().notice(
                f"This search began with Optuna {then} and goes on with {now}, so its trials may "
                "differ from those of an unbroken one."
            )
    elif extending and tune.trials < tune.asked:
        listener().notice("Every setting in the ranges has been tried, so no trial is added.")
