"""The players of a playtest, learned or given, and the challenge of the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from simulate.experiments.playtest.lessons import Lesson
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.studies import sizing
from simulate.experiments.studies.challenge import Challenge, Challenger
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import PlayerRef, Trained
from simulate.experiments.studies.rounds import ROUNDS, challenged_learners
from simulate.experiments.studies.steps import TrainingTask
from simulate.learning.player import Learned
from simulate.loading.learned import PLAYER


@dataclass(frozen=True)
class Players:
    best: PlayerRef
    all: Sequence[PlayerRef]  # the learners, or the one that was given
    challenge: Challenge  # of the best
    halfway: Trained | None = None  # the best, half way through its first training
    rounds: int = 0  # of training


def _challenger(
    study: PlaytestPlan, context: StudyContext, who: PlayerRef, round_: int = 0
) -> Challenger:
    seed = study.seed_of(Deals.CHALLENGING, round_) // 2
    return Challenger(context, study.setup, seed, study.usual_games(context, who))


def _tasks(study: PlaytestPlan, learners: int) -> list[TrainingTask]:
    labels = ["learned", *(f"learned{number}" for number in range(2, learners + 1))]
    return [study.training_task(label, study.setups, n) for n, label in enumerate(labels)]


def _challenged(
    study: PlaytestPlan, context: StudyContext, trained: Sequence[Trained], rounds: int = ROUNDS
) -> Players:
    assert study.train
    tasks = [task.with_games(study.train) for task in _tasks(study, len(trained))]
    pilot = study.given.name if study.given else "random"
    challenger_in = partial(_challenger, study, context, trained[0])
    found = challenged_learners(tasks, trained, challenger_in, study.train, pilot, rounds)
    best = found.learners[found.best]
    context.files[PLAYER] = best.content
    halfway = context.player(tasks[found.best], "halfway", label="halfway")
    return Players(best, found.learners, found.challenge, halfway, found.rounds)


def learned_players(study: PlaytestPlan, context: StudyContext, learners: int) -> Players:
    purpose = "playtest: adapting" if study.given else "playtest: learning"
    doing = f"Adapting {study.given}" if study.given else "Learning to play"
    trained = study.trained(context, _tasks(study, learners), purpose, doing)
    return _challenged(study, context, trained)


def taught_players(
    study: PlaytestPlan, context: StudyContext, players: Players, lesson: Lesson
) -> Players:
    """All are taught what they had missed, and the best is challenged again."""
    assert study.train
    context.status = "Learning a plan that the players had missed."
    learners = (who for who in players.all if isinstance(who, Trained))
    trained = [lesson.practised if who == players.best else who for who in learners]
    trained = lesson.taught(study, context, _tasks(study, len(trained)), trained, study.train)
    taught = _challenged(study, context, trained, rounds=1)
    return replace(taught, rounds=players.rounds + taught.rounds)


def given_player(study: PlaytestPlan, context: StudyContext) -> Players:
    assert study.given
    who, is_learned = study.given.name, isinstance(study.given.strategy, Learned)
    challenger = _challenger(study, context, who)
    train = study.train
    if train is None and is_learned:
        train = 2 * challenger.games
    elif train is None:
        train = sizing.games_to_train(context, study.watching_task, "playtest: adapting")
    network = study.given.head if is_learned else None
    return Players(who, [who], challenger.challenge(who, train, network=network, pilot=who))
