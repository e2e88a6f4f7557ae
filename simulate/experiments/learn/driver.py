"""The main loop of a lone `learn`: it runs the course, shows progress, and saves as it goes."""

import gc
import time
from contextlib import closing
from typing import Any

from simulate.core.errors import Fault
from simulate.core.listener import listener
from simulate.core.shell import command_text
from simulate.engine.effort import round_figure
from simulate.engine.faults import stall_warnings
from simulate.engine.pools import interruptibly
from simulate.engine.session import Session
from simulate.experiments.learn.course import EARLIER_FILE, Course
from simulate.experiments.learn.measured import MeasuredPlan
from simulate.loading.learned import PLAYER

_SAVE_SECONDS = 30.0


class LearnDriver:
    """Steps are too short to be chunks, so this takes the place of the session's stages.

    `progress` is a copy that is made between steps, so Ctrl-C never leaves half a step in it.
    """

    def __init__(self, plan: MeasuredPlan, session: Session) -> None:
        assert session.folder
        self._plan, self._folder, self.progress = plan, session.folder, session.progress
        self._course = Course(plan, plan.player_text, self.progress, session.pool.workers)
        self._training = self._course.training
        self._warned: set[str] = set()

    def run(self) -> None:
        saved_at = time.perf_counter()
        with closing(self._course) as course:
            try:
                while not course.is_finished:
                    self._show_progress()
                    self.progress = interruptibly(
                        lambda: course.round(self.progress), self._warn_of_stalls
                    )
                    if time.perf_counter() - saved_at > _SAVE_SECONDS:
                        self._save()
                        saved_at = time.perf_counter()
                self._write_player()
            except Fault as fault:
                if self._training.trainer.stats.deals:
                    self._save_for_fault()
                if not fault.command:
                    fault.repeated_by(command_text(["pomsim", "resume", str(self._folder.path)]))
                raise
            except KeyboardInterrupt:
                self._write_player()
                raise

    def _show_progress(self) -> None:
        games = self._plan.games_in(self.progress.deals)
        if not self._plan.minutes:
            listener().progress(games, self._plan.planned_games)
        elif games:
            listener().progress(games, round_figure(games / self._course.fraction_done()))

    def _warn_of_stalls(self) -> None:
        for key, text in stall_warnings().items():
            if key not in self._warned:
                self._warned.add(key)
                listener().notice(text)

    def _save(self) -> None:
        self._write_player()
        self._folder.save_progress(self.progress)
        # The players made for saving and measuring hold their weights in reference cycles. They
        # are few objects, so Python would leave them for hours.
        gc.collect()

    def _save_for_fault(self) -> None:
        """The command that repeats a fault needs the very weights that met it."""
        self.progress = self._course.snapshot(self.progress)
        saved: Any = self.progress.tallies
        for name, key in {PLAYER: "weights", EARLIER_FILE: "earlier"}.items():
            self._folder.write(name, bytes(self._training.file(saved[key], saved)))
        self._folder.save_progress(self.progress)

    def _write_player(self) -> None:
        if self.progress.deals:
            self._folder.write(PLAYER, self._training.finished_file(self.progress.tallies))
