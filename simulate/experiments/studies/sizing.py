"""How many games a study trains and plays, unless it is told: as many as fit a count of effort.

A game's length is taken from the given player, or else from random play, and never from a player
that the study has trained. Training may round differently on another machine, and a size must not.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from simulate.engine import effort
from simulate.engine.match import Match
from simulate.engine.pools import interruptibly
from simulate.experiments.learn.plan import TrainingPlan
from simulate.experiments.studies import timed_sizes
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.steps import TrainingTask

# In millions, by purpose.
EFFORTS = {
    "playtest: learning": 30.0,  # for each learner
    "playtest: adapting": 25.0,
    "playtest: a table": 5.0,
    "adapting to a setting": 20.0,
    "guide: learning": 90.0,
    "guide: adapting": 40.0,
    "guide: judging": 4.0,  # all else takes about 30 times as much
    "balance: confirming": 40.0,
}


def _saved(context: StudyContext, name: str, purpose: str, game_effort: Callable[[], float]) -> int:
    """The size is kept with the tallies, so a study goes on with it whatever the weights become."""

    def count() -> str:
        games = EFFORTS[purpose] * effort.MILLION / interruptibly(game_effort)
        return str(effort.round_figure(games))

    context.status, context.has_counted = "Counting the decisions in a game.", True
    return int(context.run_locally(name, count))


def games_to_train(context: StudyContext, task: TrainingTask, purpose: str) -> int:
    def game_effort() -> float:
        plan = cast(TrainingPlan, context.build(task.part))
        return plan.deal_effort(task.imitation_share) / plan.games_per_deal

    timed = timed_sizes.games_to_train(context, task, purpose)
    return timed or _saved(context, "games to train", purpose, game_effort)


def games_to_play(context: StudyContext, part: Part, pilot: Match, purpose: str) -> int:
    """`pilot` is at the part's table, with players that the study has not trained."""

    def game_effort() -> float:
        length = effort.game_length(replace(pilot, seed=part.arguments["seed"]))
        return length * effort.decision_effort(context.build(part).matches[0], length)

    timed = timed_sizes.games_to_play(context, part, purpose)
    return timed or _saved(context, "games to play", purpose, game_effort)
