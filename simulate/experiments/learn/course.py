"""One learner's training, in which it is evaluated now and then."""

import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from simulate.core.arrays import aligned_copy
from simulate.core.game import Counts, Tallies
from simulate.core.rng import subkey
from simulate.engine.job import Progress
from simulate.engine.match import Match
from simulate.experiments.learn.evaluation import Evaluations, is_slow, moments
from simulate.experiments.learn.measured import MeasuredPlan
from simulate.experiments.learn.training import Training
from simulate.experiments.shared.command import TOTALS
from simulate.experiments.shared.experiment import lone_among
from simulate.experiments.shared.outcomes import lone_results
from simulate.learning.network import Weights
from simulate.loading.players import Player

_ROUND_SECONDS = 0.5
_POINTS = 10  # on the curve, after the one at the start
_EARLIER = 0.7  # the final player is set against the one that had come this far
EARLIER_FILE = "earlier.npz"
_REFERENCE_DEALS = 4  # that `resume` plays again, to see whether edited code plays alike
_FRESH = -1  # labels the seed of the evaluations' deals, which it never trains on
# An evaluation plays this share of the games that the run will have in all, within these limits.
_CURVE_SHARE, _FINAL_SHARE = 0.01, 0.07
_FEWEST_GAMES, _FEWEST_SLOW_GAMES, _MOST_GAMES = 400, 8, 40_000


class Course:
    def __init__(self, plan: MeasuredPlan, name: str, progress: Progress, threads: int) -> None:
        """It goes on from `progress`. `name` is the STRATEGY text of its player."""
        self._plan, self._name, self._baselines = plan, name, plan.baselines
        self._setup, self._threads = plan.setups[0], threads
        self.training = Training(plan, name, threads)
        self._trainer = self.training.trainer
        self._fresh_seed = subkey(plan.seed, _FRESH) % 2**63
        self._evaluations = Evaluations.of(progress.tallies)
        self._earlier: Any = progress.tallies.get("earlier", self._trainer.model.weights)
        if progress.deals:
            self._trainer.restore(progress.tallies)
        self._origin = time.perf_counter() - progress.play_seconds

    def close(self) -> None:
        self._trainer.workers.close()

    @property
    def is_finished(self) -> bool:
        return self.fraction_done() >= 1 and self._evaluations.is_final(self._trainer.stats.deals)

    def fraction_done(self) -> float:
        """How far the run has come, from 0 to 1."""
        if self._plan.minutes:
            return min((time.perf_counter() - self._origin) / (60 * self._plan.minutes), 1)
        return self._trainer.stats.deals / self._plan.deals

    def round(self, progress: Progress) -> Progress:
        """Train for a short while, so that progress and Ctrl-C are seen to in between."""
        began, trainer = time.perf_counter(), self._trainer
        while time.perf_counter() - began < _ROUND_SECONDS:
            before = self.fraction_done()
            if before >= 1 and trainer.stats.deals:
                self._final_evaluation()
                break
            self.training.step(before)
            is_due = (
                int(_POINTS * self.fraction_done()) > int(_POINTS * before)
                or not self._evaluations.curve
            )
            if before < _EARLIER <= self.fraction_done() or not self._evaluations.curve:
                self._earlier = aligned_copy(trainer.model.weights)
                self._evaluations.earlier_deals = trainer.stats.deals
            if is_due and self.fraction_done() < 1:
                self._add_curve_point(self._evaluation_deals(_CURVE_SHARE))
        return self.snapshot(progress)

    def snapshot(self, old: Progress) -> Progress:
        """A copy of all that it needs to go on. `old` is the last one."""
        trainer = self._trainer
        played = trainer.workers.totals()
        tallies: Tallies = {name: old.tallies.get(name, 0) + played[name] for name in TOTALS}
        tallies |= trainer.saved() | self._evaluations.saved() | {"earlier": self._earlier}
        new = replace(old, deals=trainer.stats.deals, tallies=tallies)
        if not old.deals:
            digest = self._plan.matches[0].play(0, _REFERENCE_DEALS).digest
            new = replace(new, reference_deals=_REFERENCE_DEALS, reference_digest=digest)
        return replace(new, play_seconds=time.perf_counter() - self._origin)

    def _player(self, weights: Weights, within: str = "") -> Player:
        name = self._name + within
        return Player(name, self.training.player(name, weights), {}, self._setup.game)

    def _evaluation_deals(self, share: float) -> int:
        is_any_slow = any(map(is_slow, (self._plan.untrained, *self._baselines)))
        in_all = self._plan.games_in(self._trainer.stats.deals) / max(self.fraction_done(), 0.01)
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
        earlier = self._player(self._earlier, f"/{EARLIER_FILE}")
        field = self._plan.rivals[0] or (earlier if self._setup.outcome.competitive else None)
        now, then = (self._results_by_deal(p, field or p, deals) for p in (final, earlier))
        evaluations.gain = moments(now - then)
        match = replace(self.training.matches[0], seed=self._fresh_seed)
        evaluations.calibration_games = deals * self._setup.players
        judged = trainer.judge(match, evaluations.calibration_games)
        evaluations.calibration = {
            name: judged[name].tolist() for name in ("cases", "estimated", "won")
        }
        evaluations.final_deals = trainer.stats.deals
