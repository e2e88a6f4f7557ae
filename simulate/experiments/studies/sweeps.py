"""A `sweep` at several tables, or with players that have adapted to each setting."""

from collections.abc import Callable, Sequence
from typing import Any

from simulate.core.errors import InputError
from simulate.engine.match import Match
from simulate.experiments.shared.experiment import Experiment, flags
from simulate.experiments.shared.request import Request
from simulate.experiments.studies import learners, sizing
from simulate.experiments.studies.across import Across
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.study import StudyContext

MAX_ADAPTED = 50  # settings, at all tables together


class Sweeps(Across):
    def __init__(self, request: Request, kind: Callable[[Request], Experiment]) -> None:
        super().__init__(request, kind)
        self._adapts, self._train = self.arguments["adapt"], learners.given_training(self)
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
        own = ["--adapt", *flags(train=self._train)] if self._adapts else []
        return super().command_words() + own

    def prepared(self, context: StudyContext, number: int) -> Part:
        part = self.parts[number]
        if not self._adapts:
            return part
        matches = context.build(part).matches
        before = sum(len(context.build(other).matches) for other in self.parts[:number])
        tasks = [
            learners.training_task(
                f"players/{before + index + 1}.npz",
                match.entrants[0].name,
                match.setup.given,
                [match.setup.players],
                self.seed_for(0),
            )
            for index, match in enumerate(matches)
        ]
        self._train = self._train or sizing.games_to_train(
            context, tasks[0], "adapting to a setting"
        )
        context.status = f"Adapting to {len(tasks)} settings, for {self._train:,} games each."
        adapted = context.train([learners.with_games(one, self._train) for one in tasks])
        context.files |= {who.label: who.content for who in adapted}
        context.summary["adapted"] = self._record(list(context.files))
        return Part(
            part.kind, {**part.arguments, "adapted": [w.label for w in adapted]}, (*adapted,)
        )

    def _record(self, files: list[str]) -> dict[str, Any]:
        return {"games": self._train, "players": files}
