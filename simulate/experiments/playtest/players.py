"""The players of a playtest, learned or given, and the challenge of the best."""

from collections.abc import Sequence
from dataclasses import dataclass

from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.studies import sizing
from simulate.experiments.studies.challenge import Challenge, Challenger, lesson
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import PlayerRef, Trained
from simulate.learning.player import Learned
from simulate.loading.learned import PLAYER

_ROUNDS = 2  # of training, at most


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


def learned_players(study: PlaytestPlan, context: StudyContext, learners: int) -> Players:
    """If the strongest is clearly beaten, all learn from that, and it is challenged again."""
    labels = ["learned", *(f"learned{number}" for number in range(2, learners + 1))]
    tasks = [study.training_task(label, study.setups, n) for n, label in enumerate(labels)]
    purpose = "playtest: adapting" if study.given else "playtest: learning"
    doing = f"Adapting {study.given}" if study.given else "Learning to play"
    trained = study.trained(context, tasks, purpose, doing)
    assert study.train
    tasks = [task.with_games(study.train) for task in tasks]
    pilot = study.given.name if study.given else "random"
    for round_ in range(_ROUNDS):
        challenger = _challenger(study, context, trained[0], round_)
        best = challenger.strongest(trained)
        challenge = challenger.challenge(trained[best], study.train // 2 or 1, pilot=pilot)
        has_lesson = challenge.is_thorough and challenge.gains_clearly()
        if not has_lesson or learners == 1 or round_ + 1 == _ROUNDS:
            break
        context.status = f"Learning from the challenger, in {study.train:,} games each."
        pairs = zip(tasks, trained, strict=True)
        trained = context.train([lesson(*pair, challenge, study.setup) for pair in pairs])
    context.files[PLAYER] = trained[best].content
    halfway = context.player(tasks[best], "halfway", label="halfway")
    return Players(trained[best], trained, challenge, halfway, round_ + 1)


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
