"""Teaching players the plans that they shun, and then leaving them to make of those what they can.

A player that is only made to follow a plan never learns when to follow it, or what else to change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from simulate.engine.referee import rival_sides
from simulate.engine.restrictions import FREE, Restriction, Restrictions, drawn, mixed
from simulate.experiments.playtest.plan import PlaytestPlan
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Trained
from simulate.experiments.studies.steps import TrainingTask

_WEIGHT = 3  # of the plans together, beside free play
_STAGES_IN_A_TRAINING = 3


@dataclass(frozen=True)
class Lesson:
    plans: Sequence[Restriction]
    sets: Mapping[str, Sequence[int]]  # of the actions, by name
    practised: Trained  # the best player, after it has learned to follow those plans through

    @property
    def actions(self) -> list[str]:
        return list(dict.fromkeys(name for plan in self.plans for name, _ in plan.forced))

    def taught(
        self,
        study: PlaytestPlan,
        context: StudyContext,
        tasks: Sequence[TrainingTask],
        pupils: Sequence[Trained],
        train: int,
    ) -> list[Trained]:
        """Each copies the plans for a part of `train` games, and learns freely for as long."""
        copied = [replace(plan, is_taught=True) for plan in self.plans]
        menu = mixed((1, [FREE]), (_WEIGHT, copied))
        terms = Restrictions(self.sets, drawn(menu, rival_sides(study.setup), study.seed))
        tasks = [task.with_games(train // _STAGES_IN_A_TRAINING or 1) for task in tasks]
        for stage in ([task.under(terms) for task in tasks], tasks):
            pupils = context.train(list(map(TrainingTask.starting_from, stage, pupils)))
        return list(pupils)
