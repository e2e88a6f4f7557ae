"""Rounds of training, in which learners learn from what has beaten the strongest of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from simulate.experiments.studies.challenge import Challenge, Challenger, lesson
from simulate.experiments.studies.parts import Trained
from simulate.experiments.studies.steps import TrainingTask

ROUNDS = 2  # of training, at most


@dataclass(frozen=True)
class Challenged:
    learners: Sequence[Trained]  # as the last round has left them
    best: int  # the place of the strongest
    challenge: Challenge  # of that one
    rounds: int

    @property
    def strongest(self) -> Trained:
        return self.learners[self.best]

    @property
    def strongest_first(self) -> list[Trained]:
        return [*self.learners[self.best :], *self.learners[: self.best]]


def challenged_learners(
    tasks: Sequence[TrainingTask],
    trained: Sequence[Trained],
    challenger_in: Callable[[int], Challenger],
    train: int,
    pilot: str,
    rounds: int = ROUNDS,
) -> Challenged:
    """If the strongest is clearly beaten, all learn from that, and it is challenged again.

    `tasks` have made the `trained`, whose labels must differ. `challenger_in` is given the number
    of the round. A reply and a lesson each have half of `train` games, and `pilot` is as in
    `Challenger.challenge`.
    """
    half = train // 2 or 1
    tasks = [task.with_games(half) for task in tasks]
    for round_ in range(rounds):
        challenger = challenger_in(round_)
        context, best = challenger.context, challenger.strongest(trained)
        challenge = challenger.challenge(trained[best], half, pilot=pilot)
        has_lesson = challenge.is_thorough and challenge.gains_clearly()
        if not has_lesson or len(trained) == 1 or round_ + 1 == rounds:
            break
        pairs = zip(tasks, trained, strict=True)
        lessons = [lesson(*pair, challenge, challenger.setup) for pair in pairs]
        games = lessons[0].part.arguments["games"]
        context.status = f"Learning from the challenger, in {games:,} games each."
        trained = context.train(lessons)
    return Challenged(trained, best, challenge, round_ + 1)
