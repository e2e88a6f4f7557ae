"""How many games fit into a given time, found by timing small trials."""

from collections.abc import Callable
from dataclasses import replace

from simulate.experiments.shared.experiment import MAX_GAMES
from simulate.experiments.studies.learners import with_games
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.steps import TrainingTask
from simulate.experiments.studies.study import StudyContext

_FIRST_TRIAL, _TRIAL_SECONDS = 16, 0.5  # games; a trial grows until it takes so long
_GROWTH = 6


def round_figure(number: float) -> int:
    return max(int(float(f"{number:.2g}")), 1)


def fitted(seconds_for: Callable[[int], float], seconds: float) -> int:
    """How many games would take so long, from trials of growing size.

    A trial's time is saved with its result, so a resumed study comes to the same number.
    """
    games = _FIRST_TRIAL
    while (taken := seconds_for(games)) < _TRIAL_SECONDS and games < MAX_GAMES // _GROWTH:
        games *= _GROWTH
    return round_figure(games * seconds / max(taken, 1e-3))


def games_to_train(context: StudyContext, task: TrainingTask, seconds: float) -> int:
    """The games that a task trains in `seconds`, if it has all of this machine's threads."""

    def seconds_for(games: int) -> float:
        trial = replace(with_games(task, games), label="trial")
        context.train([trial])
        return context.seconds_of(trial)

    return fitted(seconds_for, seconds)


def games_to_play(context: StudyContext, part: Part, seconds: float) -> int:
    """`seconds` counts the time of all threads together."""

    def seconds_for(games: int) -> float:
        trial = part.with_arguments(trial=games, games=games)
        return int(context.play([trial], context.build(trial).deals)[0]["microseconds"][0]) / 1e6

    return fitted(seconds_for, seconds)
