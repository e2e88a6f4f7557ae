"""The main loop of `learn`: it trains, evaluates now and then, and saves as it goes."""

import gc
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from simulate.core.errors import Fault
from simulate.core.game import Counts, Tallies
from simulate.core.listener import listener
from simulate.core.rng import subkey
from simulate.engine.effort import round_figure
from simulate.engine.faults import stall_warnings
from simulate.engine.job import Progress
from simulate.engine.match import Match
from simulate.engine.pools import interruptibly
from simulate.experiments.learn.evaluation import Evaluations, is_slow, moments
from simulate.experiments.learn.plan import TrainingPlan
from simulate.experiments.learn.training import Training
from simulate.experiments.shared.command import TOTALS
from simulate.experiments.shared.experiment import lone_among
from simulate.experiments.shared.outcomes import lone_results
from simulate.experiments.shared.session import Session
from simulate.learning.network import Weights
from simulate.learning.player import player_of
from simulate.loading.learned import PLAYER
from simulate.loading.players import Player

_ROUND_SECONDS, _SAVE_SECONDS = 0.5, 30.0
_POINTS = 10  # on the curve, after the one at the start
_EARLIER = 0.7  # the final player is set against the one that had come this far
_EARLIER_FILE = "earlier.npz"
_REFERENCE_DEALS = 4  # that `resume` plays again, to see whether edited code plays alike
_FRESH = -1  # labels the seed of the evaluations' deals, which it never trains on
# An evaluation plays this share of the games that the run will have in all, within these limits.
_CURVE_SHARE, _FINAL_SHARE = 0.01, 0.07
_FEWEST_GAMES, _FEWEST_SLOW_GAMES, _MOST_GAMES = 400, 8, 40_000


class LearnDriver:
    """Steps are too short to be chunks, so this takes the place of the session's stages.

    `progress` is a copy that is made between steps, so Ctrl-C never leaves half a step in it.
    """

    def __init__(
        self, plan: TrainingPlan, name: str, baselines: Sequence[Player], session: Session
    ) -> None:
        assert session.folder
        self._plan, self._name, self._baselines = plan, name, baselines
        self._folder, self._setup, self._threads = (
            session.folder,
            plan.setups[0],
            session.pool.workers,
        )
        self.progress = progress = session.progress
        self._training = Training(plan, name, self._threads)
        self._trainer = self._training.trainer
        self._fresh_seed = subkey(plan.seed, _FRESH) % 2**63
        self._evaluations = Evaluations.of(progress.tallies)
        self._earlier: Any = progress.tallies.get("earlier", self._trainer.model.weights.copy())
        if progress.deals:
            self._trainer.restore(progress.tallies)
        self._origin = time.perf_counter() - progress.play_seconds
        self._warned: set[str] = set()

    def run(self) -> None:
        saved_at = time.perf_counter()
        with closing(self._trainer.workers):
            try:
                while not (
                    self._fraction_done() >= 1 and self._evaluations.is_final(self.progress.deals)
                ):
                    self._show_progress()
                    self.progress = interruptibly(self._round, self._warn_of_stalls)
                    if time.perf_counter() - saved_at > _SAVE_SECONDS:
                        self._save()
                        saved_at = time.perf_counter()
                self._write_player()
            except Fault:
                if self._trainer.stats.deals:
                    self._save_for_fault()
                raise
            except KeyboardInterrupt:
                self._write_player()
                raise

    def _fraction_done(self) -> float:
        """How far the run has come, from 0 to 1."""
        if self._plan.minutes:
            return min((time.perf_counter() - self._origin) / (60 * self._plan.minutes), 1)
        return self._trainer.stats.deals / self._plan.deals

    def _show_progress(self) -> None:
        games = self._plan.games_in(self.progress.deals)
        if not self._plan.minutes:
            listener().progress(games, self._plan.planned_games)
        elif games:
            listener().progress(games, round_figure(games / self._fraction_done()))

    def _warn_of_stalls(self) -> None:
        for key, text in stall_warnings().items():
            if key not in self._warned:
                self._warned.add(key)
                listener().notice(text)

    def _round(self) -> Progress:
        """Train for a short while, so that progress and Ctrl-C are seen to in between."""
        began, trainer = time.perf_counter(), self._trainer
        while time.perf_counter() - began < _ROUND_SECONDS:
            before = self._fraction_done()
            if before >= 1 and trainer.stats.deals:
                self._final_evaluation()
                break
            self._training.step(before)
            is_due = (
                int(_POINTS * self._fraction_done()) > int(_POINTS * before)
                or not self._evaluations.curve
            )
            if before < _EARLIER <= self._fraction_done() or not self._evaluations.curve:
                self._earlier = trainer.model.weights.copy()
                self._evaluations.earlier_deals = trainer.stats.deals
            if is_due and self._fraction_done() < 1:
                self._add_curve_point(self._evaluation_deals(_CURVE_SHARE))
        return self._snapshot()

    def _snapshot(self) -> Progress:
        old, trainer = self.progress, self._trainer
        played = trainer.workers.totals()
        tallies: Tallies = {name: old.tallies.get(name, 0) + played[name] for name in TOTALS}
        tallies |= trainer.saved() | self._evaluations.saved() | {"earlier": self._earlier}
        new = replace(old, deals=trainer.stats.deals, tallies=tallies)
        if not old.deals:
            digest = self._plan.matches[0].play(0, _REFERENCE_DEALS).digest
            new = replace(new, reference_deals=_REFERENCE_DEALS, reference_digest=digest)
        return replace(new, play_seconds=time.perf_counter() - self._origin)

    def _save(self) -> None:
        self._write_player()
        self._folder.save_progress(self.progress)
        # The players made for saving and measuring hold their weights in reference cycles. They
        # are few objects, so Python would leave them for hours.
        gc.collect()

    def _save_for_fault(self) -> None:
        """The command that repeats a fault needs the very weights that met it."""
        self.progress = self._snapshot()
        both = {PLAYER: self._trainer.model.weights, _EARLIER_FILE: self._earlier}
        for name, weights in both.items():
            self._folder.write(name, bytes(self._training.file(weights, self.progress.tallies)))
        self._folder.save_progress(self.progress)

    def _player(self, weights: Weights, within: str = "") -> Player:
        game, name = self._setup.game, self._name + within
        file = self._training.file(weights.copy(), self._trainer.saved())
        return Player(name, player_of(game, name, file), {}, game)

    def _write_player(self) -> None:
        if self.progress.deals:
            self._folder.write(PLAYER, self._training.finished_file(self.progress.tallies))

    def _evaluation_deals(self, share: float) -> int:
        is_any_slow = any(map(is_slow, (self._plan.untrained, *self._baselines)))
        in_all = self._plan.games_in(self._trainer.stats.deals) / max(self._fraction_done(), 0.01)
        fewest = _FEWEST_SLOW_GAMES if is_any_slow else min(_FEWEST_GAMES, in_all / 5)
        games = min(max(share * in_all, fewest), _MOST_GAMES)
        return max(int(games) // self._setup.players, 2)

    def _results_by_deal(self, player: Player, others: Player, deals: int) -> Counts:
        """As [win share or score, deal], summed over the seats that it holds alone in turn."""
        match = Match.of(self._setup, lone_among(self._setup, player, others), self._fresh_seed)
        match.policies  # noqa: B018 - built now, or the threads would race to build it
        cuts = np.linspace(0, deals, self._threads + 1).astype(int).tolist()
        jobs = [partial(match.play, *ends) for ends in pairwise(cuts)]
        return np.hstack([lone_results(part) for part in self._trainer.workers.together(jobs)])

    def _add_curve_point(self, deals: int) -> None:
        player, done = self._player(self._trainer.model.weights), self._trainer.stats.deals
        rivals = self._baselines or [player]
        found = [moments(self._results_by_deal(player, rival, deals)) for rival in rivals]
        earlier = [point for point in self._evaluations.curve if point[0] < done]
        self._evaluations.curve = [*earlier, (done, found)]

    def _final_evaluation(self) -> None:
        trainer, evaluations = self._trainer, self._evaluations
        deals = self._evaluation_deals(_FINAL_SHARE)
        self._add_curve_point(deals)
        final = self._player(trainer.model.weights)
        earlier = self._player(self._earlier, f"/{_EARLIER_FILE}")
        field = self._plan.rivals[0] or (earlier if self._setup.outcome.competitive else None)
        now, then = (self._results_by_deal(p, field or p, deals) for p in (final, earlier))
        evaluations.gain = moments(now - then)
        match = replace(self._training.matches[0], seed=self._fresh_seed)
        evaluations.calibration_games = deals * self._setup.players
        judged = trainer.judge(match, evaluations.calibration_games)
        evaluations.calibration = {
            name: judged[name].tolist() for name in ("cases", "estimated", "won")
        }
        evaluations.final_deals = trainer.stats.deals
