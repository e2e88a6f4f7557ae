"""A command that is written as one plain function, and yet resumes and runs on a cluster.

That function, `run_steps`, asks its `StudyContext` for results. The first one that is not yet among
the tallies ends the call, and becomes the driver's next stage. Then the function is called again
from its start. So it must depend on nothing but its arguments and those results.
"""

import threading
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simulate.core.errors import Fault, InputError
from simulate.core.game import Tallies
from simulate.core.listener import listener
from simulate.core.rng import subkey
from simulate.engine.driver import Driver
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.pools import Pool, ThreadPool, interruptibly
from simulate.experiments.shared.experiment import Experiment, Report, totals
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.parts import Part, Trained
from simulate.experiments.studies.steps import SLICES, Play, Slice, TrainingTask, from_prefix

_REFERENCE_DEALS = 2


class _Waiting(Exception):
    """Raised out of `run_steps` when this step has to be carried out first."""

    def __init__(self, step: Any, units: int) -> None:
        self.step, self.units = step, units


class LocalStep:
    """Work that is done on this machine, outside the driver. Its result is kept as text."""

    def __init__(self, name: str, work: Callable[[], str]) -> None:
        self.name, self.work = name, work


class StudyContext:
    """Gives a study the results that the tallies hold, and raises `_Waiting` for others."""

    def __init__(self, study: "Study", tallies: Tallies) -> None:
        self.build, self._tallies, self._results = study.built, tallies, study.known_results
        self.status = ""  # what is being done, as the user is told
        self.has_counted = False  # whether a size has been left to a count of effort
        self.files: dict[str, bytes] = {}  # for the folder
        self.summary: dict[str, Any] = {}  # the summary, as far as it has come

    def play(self, parts: Sequence[Part], stop: int, start: int = 0) -> list[Tallies]:
        """Each one's tallies for these deals."""
        step = Play(parts, start)
        done = int(self._tallies.get(f"{step.key}/done", [0])[0])
        if done > stop - start:
            raise InputError(
                "It has played more games than that already; --games is the new total."
            )
        if done < stop - start and parts:
            raise _Waiting(replace(step, offset=-done), stop - start - done)
        return [from_prefix(self._tallies, f"{step.key}.{number}") for number in range(len(parts))]

    def finish(self, part: Part) -> Progress:
        """Play a part to its end, in the stages that it would have as a command of its own."""
        experiment, progress = self.build(part), Progress()
        while stage := experiment.stage(progress):
            (tallies,) = self.play([part], stage.stop, progress.deals)
            progress = progress.plus(Chunk(progress.deals, stage.stop, tallies), 0, False)
        return progress

    def results(self, part: Part) -> dict[str, Any]:
        progress = self.finish(part)
        return self.read(part, progress.deals, progress.tallies)

    def read(self, part: Part, deals: int, tallies: Tallies) -> dict[str, Any]:
        """A part's results for the summary, from the tallies of its first `deals` deals."""
        if (part.key, deals) not in self._results:
            self._results[part.key, deals] = self.build(part).results(deals, tallies)
        return self._results[part.key, deals]

    def train(self, tasks: Sequence[TrainingTask]) -> list[Trained]:
        """The player that each task makes. The tasks are trained side by side."""
        states = [from_prefix(self._tallies, task.key) for task in tasks]
        slices = [int(state["slices"][0]) if state else 0 for state in states]
        if (fewest := min(slices, default=SLICES)) < SLICES:
            behind = [index for index, count in enumerate(slices) if count == fewest]
            step = Slice([tasks[i] for i in behind], [states[i] for i in behind], threads=1)
            raise _Waiting(step, len(behind))
        return [
            Trained(task.label, state["player"].tobytes())
            for task, state in zip(tasks, states, strict=True)
        ]

    def halfway(self, task: TrainingTask, label: str) -> Trained:
        """The player that a finished task had made by its middle."""
        return Trained(label, self._tallies[f"{task.key}/halfway"].tobytes())

    def saved_count(self, name: str) -> int | None:
        return int(self._tallies[name][0]) if name in self._tallies else None

    def run_locally(self, name: str, work: Callable[[], str]) -> str:
        """The text that `work` returns. It is run once, on this machine, and then saved."""
        if f"aside/{name}" not in self._tallies:
            raise _Waiting(LocalStep(name, work), 0)
        return self._tallies[f"aside/{name}"].tobytes().decode()


class Study(Experiment):
    """A subclass writes `run_steps`, and sets `matches` in its constructor.

    A study begins with a few deals of the first match, the *reference deals*. `resume` plays those
    again to see whether edited code still plays the same games.
    """

    stops_early = True
    games_per_deal = deals = 1  # a study has no plan of deals

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._built: dict[tuple[str, Any], Experiment] = {}
        self._compiled: set[Experiment] = set()
        self._building = threading.Lock()
        self.known_results: dict[tuple[str, int], dict[str, Any]] = {}
        self.workers = 1  # on this machine
        self._has_counted = False

    @abstractmethod
    def run_steps(self, context: StudyContext) -> None:
        """Carry it out, and leave the command's own part of the summary in `context.summary`."""

    @property
    def is_counted(self) -> bool:
        return self._has_counted

    def seed_for(self, purpose: int) -> int:
        """A seed for one purpose, such as training, so that it has deals of its own."""
        return subkey(self.seed, -100 - purpose) % 2**63

    def built(self, part: Part) -> Experiment:
        key = part.key, part.arguments.get("games")
        with self._building:
            if key not in self._built:
                self._built[key] = part.built(self.request)
            return self._built[key]

    def ready(self, part: Part) -> Experiment:
        """The part's experiment, built and compiled."""
        experiment = self.built(part)
        with self._building:
            if experiment not in self._compiled:
                experiment.compile()
                self._compiled.add(experiment)
        return experiment

    def _run_until_waiting(self, tallies: Tallies) -> tuple[StudyContext, _Waiting | None]:
        context = StudyContext(self, tallies)
        try:
            self.run_steps(context)
        except _Waiting as waiting:
            return context, waiting
        finally:
            self._has_counted |= context.has_counted
        return context, None

    def first_detail(self) -> None:
        return None

    def stage(self, progress: Progress) -> Stage | None:
        """Only the reference deals. `driver` gives the other stages."""
        return Stage(_REFERENCE_DEALS) if progress.deals < _REFERENCE_DEALS else None

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        if detail is None:
            return Chunk(start, stop, totals(self.matches[0].play(start, stop)))
        chunk: Chunk = detail.carry_out(self.ready, start, stop)
        return chunk

    def driver(
        self, pool: Pool, progress: Progress, folder: Folder | None, report: Report
    ) -> "_StudyDriver":
        self.workers = pool.workers if isinstance(pool, ThreadPool) else 1
        return _StudyDriver(self, pool, progress, folder, report)

    def played(self, progress: Progress) -> tuple[int, int]:
        games, deals = (int(progress.tallies.get(name, [0])[0]) for name in ("games", "dealt"))
        return games, deals

    def require_not_past(self, progress: Progress) -> None:
        self._run_until_waiting(progress.tallies)

    def is_partial(self, progress: Progress) -> bool:
        return self._run_until_waiting(progress.tallies)[1] is not None

    def files(self, progress: Progress) -> dict[str, bytes]:
        return self._run_until_waiting(progress.tallies)[0].files

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        context, waiting = self._run_until_waiting(tallies)
        return (
            {"strategies": context.summary["strategies"], "pending": context.status}
            if waiting
            else context.summary
        )


class _StudyDriver(Driver):
    """Finds each stage by running the study until it waits for a result."""

    job: Study

    def run(self) -> None:
        self._said = ""
        try:
            super().run()
        except Fault as fault:
            # It may have come with a player that no other command knows.
            raise fault.repeated_by(self.job.command_line()) from None

    def _next_stage(self) -> Stage | None:
        if reference := self.job.stage(self.progress):
            return reference
        context, waiting = self.job._run_until_waiting(self.progress.tallies)
        if not waiting:
            return None
        if context.status not in ("", self._said):
            self._said = context.status
            listener().step(context.status)
        step, done = waiting.step, self.progress.deals
        if isinstance(step, LocalStep):
            kept: dict[str, Any] = {
                f"aside/{step.name}": np.frombuffer(step.work().encode(), np.uint8)
            }
            self.progress = replace(self.progress, tallies=self.progress.tallies | kept)
            return self._next_stage()
        parts = step.parts if isinstance(step, Play) else [one.part for one in step.tasks]
        built = interruptibly(lambda: [self.job.ready(part) for part in parts])
        if isinstance(step, Slice):
            threads = max(self.job.workers // waiting.units, 1)
            return Stage(
                done + waiting.units, replace(step, threads=threads, offset=done), (1, 1e9)
            )
        most = min(experiment.chunk_limits[0] for experiment in built)
        seconds = max(0.2, 0.005 * sum(len(experiment.matches) for experiment in built))
        return Stage(
            done + waiting.units, replace(step, offset=done + step.offset), (most, seconds)
        )
