"""A `sweep` at several tables, or with players that have adapted to each setting."""

from collections.abc import Sequence

from simulate.core.errors import InputError
from simulate.engine.match import Match
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.across import Across, Effects
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.steps import TrainingTask

MAX_ADAPTED = 50  # settings, at all tables together


class Sweeps(Across):
    def __init__(self, request: Request, kind: type[Experiment], effects: Effects) -> None:
        super().__init__(request, kind, effects)
        self._adapts = self.arguments["adapt"]
        if self._adapts and any(len(match.entrants) > 1 for match in self.matches):
            raise InputError("--adapt takes one strategy, which learns each setting in every seat.")
        if self._adapts and len(self.matches) > MAX_ADAPTED:
            raise InputError(
                f"That makes {len(self.matches)} settings to adapt to; the limit is {MAX_ADAPTED}."
            )

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        return [] if self._adapts else self.matches

    def command_words(self) -> list[str]:
        return super().command_words() + flags(adapt=self._adapts, train=self.train)

    def prepared(self, context: StudyContext, number: int) -> Part:
        part = self.tables[number]
        if not self._adapts:
            return part
        matches = context.build(part).matches
        before = sum(len(context.build(other).matches) for other in self.tables[:number])
        tasks = [
            TrainingTask.of(
                f"players/{before + index + 1}.npz",
                match.entrants[0].name,
                match.setup.given,
                [match.setup.players],
                self.seed_for(0),
            )
            for index, match in enumerate(matches)
        ]
        doing = f"Adapting to {len(tasks)} settings"
        adapted = self.trained(context, tasks, "adapting to a setting", doing)
        context.files |= {who.label: who.content for who in adapted}
        context.summary["adapted"] = {"games": self.train, "players": list(context.files)}
        arguments = {**part.arguments, "adapted": [who.label for who in adapted]}
        return Part(part.kind, arguments, tuple(adapted))
