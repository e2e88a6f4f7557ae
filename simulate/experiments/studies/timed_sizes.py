"""The sizes of a saved study that timed trials of growing size, and saved only their times.

Such a folder goes on with the sizes that those times gave. The numbers here are part of its format.
"""

from collections.abc import Callable
from dataclasses import replace

from simulate.engine.effort import round_figure
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.steps import SLICES, Play, TrainingTask

_SECONDS = {
    "playtest: learning": 50,
    "playtest: adapting": 30,
    "playtest: a table": 7,
    "adapting to a setting": 15,
    "balance: confirming": 40,
}
_FIRST_TRIAL, _GROWTH, _LAST_TRIAL_SECONDS = 16, 6, 0.5


def _fitted(microseconds_for: Callable[[int], int | None], purpose: str) -> int | None:
    """None unless the last trial was finished. Until then, nothing rested on the trials."""
    games = _FIRST_TRIAL
    while (microseconds := microseconds_for(games)) is not None:
        if (seconds := microseconds / 1e6) >= _LAST_TRIAL_SECONDS:
            return round_figure(games * _SECONDS[purpose] / seconds)
        games *= _GROWTH
    return None


def games_to_train(context: StudyContext, task: TrainingTask, purpose: str) -> int | None:
    def microseconds_for(games: int) -> int | None:
        key = replace(task.with_games(games), label="trial").key
        is_finished = context.saved_count(f"{key}/slices") == SLICES
        return context.saved_count(f"{key}/microseconds") if is_finished else None

    return _fitted(microseconds_for, purpose)


def games_to_play(context: StudyContext, part: Part, purpose: str) -> int | None:
    def microseconds_for(games: int) -> int | None:
        key = Play([part.with_arguments(trial=games, games=games)], 0).key
        is_finished = context.saved_count(f"{key}/done") == games
        return context.saved_count(f"{key}.0/microseconds") if is_finished else None

    return _fitted(microseconds_for, purpose)
