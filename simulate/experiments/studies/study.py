"""A command that is written as one plain function, and yet resumes and runs on a cluster.

That function, `run_steps`, asks its `StudyContext` for results, and each is saved among the
tallies. To resume or to summarise, it is called again from its start, and finds them there. So it
must depend on nothing but its arguments and those results.
"""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from simulate.core.game import Tallies
from simulate.core.parsing import whole_number
from simulate.core.rng import subkey
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Progress
from simulate.engine.session import Session
from simulate.experiments.learn.plan import MOST_LEARNERS
from simulate.experiments.shared.command import MAX_GAMES, Command
from simulate.experiments.shared.request import Request
from simulate.experiments.studies import sizing
from simulate.experiments.studies.context import NotDone, StudyContext
from simulate.experiments.studies.parts import Parts, Trained
from simulate.experiments.studies.steps import Play, Slice, TrainingTask


class Study(Command):
    """A subclass writes `run_steps`, and sets `matches` in its constructor."""

    is_traceable = False  # a fault may come with a player that no other command knows
    keeps_earlier_files = True  # nobody has asked for another player, and a file may be edited
    fewest_training_games: ClassVar[int] = 1

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.parts, self._has_counted = Parts(request), False
        self.train: int | None = None  # the games of a training, once they are known
        if (given := self.arguments.get("train")) is not None:
            self.train = whole_number("train", given, self.fewest_training_games, MAX_GAMES)

    @abstractmethod
    def run_steps(self, context: StudyContext) -> None:
        """Carry it out. `context.summary` gets its results, and first of all `strategies`."""

    def seed_for(self, purpose: int) -> int:
        """A seed for one purpose, such as training, so that it has deals of its own."""
        return subkey(self.seed, -100 - purpose) % 2**63

    def games_to_train(self, context: StudyContext, task: TrainingTask, purpose: str) -> int:
        """--train, or else the games that fit the `purpose` in the first task that asks."""
        self.train = self.train or sizing.games_to_train(context, task, purpose)
        return self.train

    def learner_count(self, default: int) -> int:
        """--learners. A folder that was saved without that argument goes on with its one."""
        given = self.arguments.get("learners", 1)
        return whole_number("learners", default if given is None else given, 1, MOST_LEARNERS)

    def trained(
        self,
        context: StudyContext,
        tasks: Sequence[TrainingTask],
        purpose: str,
        doing: str,
        times: int = 1,
    ) -> list[Trained]:
        """Each task gets so many `times` --train, or else the games that fit the `purpose`."""
        games = times * self.games_to_train(context, tasks[0], purpose)
        context.status = f"{doing}, in {games:,} games{' each' if tasks[1:] else ''}."
        return context.train([task.with_games(games) for task in tasks])

    def play(self, session: Session) -> None:
        super().play(session)
        self._as_far_as(session.progress.tallies, session)

    def chunk(self, start: int, stop: int, detail: Play | Slice | None) -> Chunk:
        if detail is None:
            return super().chunk(start, stop, detail)
        return detail.carry_out(self.parts, start, stop)

    def _as_far_as(self, tallies: Tallies, session: Session | None = None) -> StudyContext:
        """Go through the steps. Without a session, that ends at the first missing result."""
        context = StudyContext(self.parts, tallies, session)
        try:
            with suppress(NotDone):
                self.run_steps(context)
                context.is_finished = True
        finally:
            self._has_counted |= context.has_counted
        return context

    @property
    def is_counted(self) -> bool:
        return self._has_counted

    def played(self, progress: Progress) -> tuple[int, int]:
        games, deals = (int(progress.tallies.get(name, [0])[0]) for name in ("games", "dealt"))
        return games, deals

    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        self._as_far_as(progress.tallies)

    def is_partial(self, progress: Progress) -> bool:
        return not self._as_far_as(progress.tallies).is_finished

    def files(self, progress: Progress) -> dict[str, bytes]:
        return self._as_far_as(progress.tallies).files

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        context = self._as_far_as(tallies)
        if context.is_finished:
            return context.summary
        return {"strategies": context.summary["strategies"], "pending": context.status}
