"""What a study asks for its results. Those that the tallies lack are played, trained or counted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Tallies
from simulate.core.listener import listener
from simulate.engine.job import ONE_UNIT_A_CHUNK, Chunk, Progress, Stage, from_prefix
from simulate.engine.pools import ThreadPool, compile_apart
from simulate.engine.session import Session
from simulate.experiments.shared.command import chunk_limits
from simulate.experiments.studies.parts import Part, Parts, Trained
from simulate.experiments.studies.steps import SLICES, Play, Slice, TrainingTask

FEWER_GAMES = "It has played more games than that already; --games is the new total."


class NotDone(Exception):
    """A context without a session was asked for a result that the tallies lack."""


class StudyContext:
    def __init__(self, parts: Parts, tallies: Tallies, session: Session | None = None) -> None:
        self.build, self._parts = parts.built, parts
        self._saved, self._session = tallies, session
        self.status = self._announced = ""  # what is being done, as the user is told
        self.has_counted = False  # whether a size has been left to a count of effort
        self.is_finished = False
        self.files: dict[str, bytes] = {}  # for the folder
        self.summary: dict[str, Any] = {}  # the study's own part of it, as far as it has come

    @property
    def _tallies(self) -> Tallies:
        return self._session.progress.tallies if self._session else self._saved

    def _begin_work(self) -> Session:
        if not self._session:
            raise NotDone
        if self.status != self._announced:
            self._announced = self.status
            listener().step(self.status)
        return self._session

    def saved_count(self, name: str) -> int | None:
        return int(self._tallies[name][0]) if name in self._tallies else None

    def play(self, parts: Sequence[Part], stop: int, start: int = 0) -> list[Tallies]:
        """Each one's tallies for these deals."""
        step = Play(parts, start)
        done = self.saved_count(f"{step.key}/done") or 0
        if done > stop - start:
            raise InputError(FEWER_GAMES)
        if done < stop - start and parts:
            session = self._begin_work()
            built = compile_apart(lambda: [self._parts.compiled(part) for part in parts])
            limits = chunk_limits([match for one in built for match in one.matches])
            offset = session.progress.deals - done
            session.play(Stage(offset + stop - start, replace(step, offset=offset), limits))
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
        return self._parts.results(part, progress.deals, progress.tallies)

    def results_of_all(self, parts: Sequence[Part], deals: int) -> list[dict[str, Any]]:
        """They play the same deals, side by side."""
        played = zip(parts, self.play(parts, deals), strict=True)
        return [self._parts.results(part, deals, tallies) for part, tallies in played]

    def train(self, tasks: Sequence[TrainingTask]) -> list[Trained]:
        """The player that each task makes. The tasks are trained side by side."""
        for number in range(SLICES):
            if behind := [t for t in tasks if (self.saved_count(f"{t.key}/slices") or 0) == number]:
                self._train_a_slice(behind)
        return [self.player(task, "player", task.label) for task in tasks]

    def _train_a_slice(self, tasks: Sequence[TrainingTask]) -> None:
        session = self._begin_work()
        compile_apart(lambda: [self._parts.compiled(task.part) for task in tasks])
        states = [from_prefix(self._tallies, task.key) for task in tasks]
        cores = session.pool.workers if isinstance(session.pool, ThreadPool) else 1
        step = Slice(tasks, states, max(cores // len(tasks), 1), offset=session.progress.deals)
        session.play(Stage(step.offset + len(tasks), step, ONE_UNIT_A_CHUNK))

    def player(self, task: TrainingTask, which: str, label: str) -> Trained:
        """Of a finished task: its "player", or the one that it had made "halfway"."""
        return Trained(label, self._tallies[f"{task.key}/{which}"].tobytes())

    def saved_text(self, name: str) -> str | None:
        """What `run_locally` has given under this name, if it has been run."""
        saved = self._tallies.get(f"aside/{name}")
        return None if saved is None else saved.tobytes().decode()

    def run_locally(self, name: str, work: Callable[[], str]) -> str:
        """The text that `work` returns. It is run once, on this machine, and then saved."""
        if (key := f"aside/{name}") not in self._tallies:
            session = self._begin_work()
            text: Any = np.frombuffer(work().encode(), np.uint8)
            session.progress = replace(session.progress, tallies=self._tallies | {key: text})
        return self._tallies[key].tobytes().decode()
