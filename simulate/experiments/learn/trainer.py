"""Training, step by step, with all that has to be saved to go on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.arrays import aligned_copy
from simulate.core.game import Setup, Tallies
from simulate.engine.match import Match
from simulate.experiments.learn import schedule
from simulate.experiments.learn.actor_critic import POINT_PARTS, TALLY_UNIT
from simulate.experiments.learn.migration import earlier_places
from simulate.experiments.learn.workers import UNRESTRICTED, Model, Restricted, WorkerGroup
from simulate.learning.files import HORIZON, PlayerFile, shape_of
from simulate.learning.inputs import inputs_of
from simulate.learning.network import Weights
from simulate.learning.tape import WIDE
from simulate.learning.whitening import Whitening

_FIRST_DEALS = 8
# The standard deviation of each matrix's weights at the start.
_SPREADS = {"first": 0.08, "second": 0.12, "prospects": 0.01, "scorer": 0.1, "traits": 0.05}
# Where nobody wins yet, the noise in the estimates must not be blown up to a full advantage.
_LEAST_SIZE = 0.02
_MOST_ENTROPY_BOOST = 100
_WHITENED = "first", "traits", "second"  # the largest first, so that the threads finish together
_PLAIN_STEPS = 20  # before whitening, to show which rows are the busiest
_DORMANT = 0.2  # a unit whose weights are so small beside the upper quartile's has fallen idle


@dataclass
class RunningStats:
    """Running statistics of the training."""

    deals: int = 0  # of each table
    decisions: int = 0  # decisions learned from
    practised: int = 0  # steps in which it has chosen for itself
    magnet_age: int = 0  # in steps
    has_luck: bool = False
    centre: float = 0.0  # this and the next standardise the points, here and in the player's file
    unit: float = 1.0
    entropy_boost: float = 1.0  # multiplies the entropy bonus, to keep up the variety
    # Moving averages:
    decisions_a_deal: float = 0.0  # at all tables together
    win_square: float = 0.0  # this and the next are of the advantages
    point_square: float = 0.0
    variety: float = 0.0  # how often a second draw would have chosen otherwise


def _saved_name(stat: str) -> str:
    return "notes.spur" if stat == "entropy_boost" else f"notes.{stat}"


class Trainer:
    def __init__(
        self,
        setup: Setup,
        seed: int,
        start: PlayerFile | None,
        has_fixed_rival: bool,
        threads: int,
        restricted: Restricted = UNRESTRICTED,
        horizon: float = HORIZON,
    ) -> None:
        self._setup, self._seed, self._start = setup, seed, start
        self._has_fixed_rival, self.briefed = has_fixed_rival, restricted.briefed
        self._shape = shape_of(inputs_of(setup.game), self.briefed)
        self.model, self.stats = Model.empty(self._shape), RunningStats()
        self._whitenings: dict[str, Whitening] = {}
        self._length = 1.0  # the decisions of one seat in a game, as of this step
        self.workers = WorkerGroup(setup.game, self.model, threads, restricted)
        plan, outcome = self.workers.plan, setup.outcome
        plan.is_open, plan.by_lead = schedule.is_open(setup), outcome.aim == "win"
        plan.sign, plan.temperature = outcome.sign, 1.0
        plan.gae_lambda = schedule.gae_lambda(horizon)
        plan.idle_action = setup.game.learning.idle_action
        if start:
            self.model.weights[:] = start.weights_for(setup.game, self.briefed)
            self.stats.centre, self.stats.unit = start.about.centre, start.about.unit

    def saved(self, copied: bool = True) -> Tallies:
        """Without copies, it holds only until the next step."""
        stats = {_saved_name(name): np.array(value) for name, value in vars(self.stats).items()}
        arrays = vars(self.model) | {
            f"whitening.{matrix}.{name}": values
            for matrix, whitening in self._whitenings.items()
            for name, values in vars(whitening).items()
        }
        return stats | {name: aligned_copy(own) if copied else own for name, own in arrays.items()}

    def restore(self, saved: Tallies) -> None:
        for name in vars(self.stats):
            if _saved_name(name) in saved:  # a run from an earlier release lacks the newer ones
                setattr(self.stats, name, saved[_saved_name(name)].item())
        for name, values in vars(self.model).items():
            values[self._places_of(saved[name], values)] = saved[name]
        rows = np.zeros(len(self.model.scales), np.bool_)
        rows[self._places_of(saved["scales"], rows)] = True
        for matrix in _WHITENED:
            keys = [f"whitening.{matrix}.{field.name}" for field in fields(Whitening)]
            if keys[0] in saved:
                arrays: list[Any] = [saved[key].copy() for key in keys]
                whitening = self._whitenings[matrix] = Whitening(*arrays)
                numbers = np.flatnonzero(rows[self._shape.row_ranges[matrix]])
                whitening.rows[:] = numbers[whitening.rows]

    def widened(self, saved: Weights) -> Weights:
        """Saved weights in today's shape. An input that they lack has no effect."""
        if len(saved) == self._shape.size:
            return saved
        weights = np.zeros(self._shape.size, np.float32)
        weights[self._places_of(saved, weights)] = saved
        return weights

    def _places_of(self, saved: NDArray[Any], values: NDArray[Any]) -> slice | NDArray[np.bool_]:
        if len(saved) == len(values):
            return slice(None)
        by_row = len(values) != self._shape.size
        return earlier_places(self._setup.game, self._shape, len(saved), by_row)

    @property
    def exploration(self) -> schedule.Exploration:
        has_luck = self.stats.has_luck
        return schedule.exploration_of(self._setup, has_luck, self._has_fixed_rival, self._length)

    @property
    def _experience(self) -> float:
        """The decisions seen so far.

        Some of a learned start's count too, or the first steps would be large enough to undo it.
        """
        inherited = self._start.about.decisions if self._start else 0
        return self.stats.decisions + schedule.INHERITED * inherited

    @property
    def batch_deals(self) -> int:
        if not self.stats.deals:
            return _FIRST_DEALS
        return max(
            round(schedule.batch_decisions(self._experience) / self.stats.decisions_a_deal), 1
        )

    def step(self, matches: Sequence[Match], deals: int, fraction: float, taught: float) -> None:
        """`fraction` says how far the run has come, from 0 to 1.

        The first entrant of each match makes the share `taught` of the learner's decisions.
        """
        stats, is_first = self.stats, not self.stats.deals
        maturity = 0.5 + fraction / 2 if self._start else fraction  # a learned start explores less
        imitating, seats = taught == 1, sum(len(match.slots[0]) for match in matches)
        self._length = max(stats.decisions_a_deal / seats, 1)
        self._plan_rewards(maturity)
        self._plan_play(maturity, taught)
        self.workers.expect(deals * stats.decisions_a_deal)
        tally = self.workers.play(matches, stats.deals, deals)
        self._update_stats(tally, deals, maturity, imitating)
        if is_first:
            self._begin(tally)
        else:
            share = schedule.share_of_step(self.exploration, deals) if self._start else 1.0
            self._improve(share * schedule.rate_at(fraction, self._experience, bool(self._start)))
        self._move_magnet(at_once=is_first or imitating)

    def _move_magnet(self, at_once: bool) -> None:
        """One that drifts is less noisy, but averaged weights blur what holds in rare lines."""
        stats, model, exploration = self.stats, self.model, self.exploration
        stats.magnet_age += 1
        is_due = exploration.strays and stats.magnet_age >= schedule.magnet_steps(stats.practised)
        drifts = exploration.pull and not exploration.strays
        if at_once or is_due:
            model.magnet[:], stats.magnet_age = model.weights, 0
        elif drifts and stats.practised % schedule.DRIFT_STEPS == 0:
            rate = schedule.drift_rate(exploration, stats.practised, bool(self._start))
            model.magnet[:] += rate * (model.weights - model.magnet)

    @property
    def is_traceable(self) -> bool:
        """Whether `trace` plays the games of the last step again, given the weights."""
        return not self.workers.plan.straying and self.workers.plan.taught in (0, 1)

    def _improve(self, rate: float) -> None:
        whitened = schedule.whitened_for(self.exploration, self._shape.inputs)
        is_large = schedule.batch_decisions(self._experience) >= whitened.batch
        if is_large and self.stats.practised > _PLAIN_STEPS and not self._whitenings:
            squares = self._shape.matrices(self.model.squares)
            self._whitenings = {n: Whitening.of_busiest_rows(squares[n]) for n in _WHITENED}
        if self._whitenings:
            faster = rate * whitened.rate
            self.workers.whitened_step(self._whitenings, faster, schedule.DAMPING, whitened.decay)
        self.workers.step(rate, schedule.DAMPING)

    def judge(self, match: Match, deals: int) -> Tallies:
        """Play without learning, to set the estimates against the results."""
        plan = self.workers.plan
        plan.judging = True
        plan.taught = plan.straying = plan.pull = 0.0
        plan.temperature = self.exploration.temperature
        tally = self.workers.play([match], 0, deals)
        plan.judging, plan.temperature = False, 1.0
        self.workers.forget(match)
        return tally

    def _plan_rewards(self, maturity: float) -> None:
        """Advantages are scaled to a usual size of 1, whatever the game's own units."""
        plan, stats = self.workers.plan, self.stats
        on_points = schedule.share_of_points(self._setup, maturity)
        win_size, point_size = math.sqrt(stats.win_square), math.sqrt(stats.point_square)
        per_win = (1 - on_points) / max(win_size, _LEAST_SIZE)
        per_point = on_points / max(point_size, _LEAST_SIZE)
        whole = max(per_win * win_size + per_point * point_size, 0.05)
        plan.per_win, plan.per_point = per_win / whole, per_point / whole
        plan.centre, plan.unit = stats.centre, stats.unit

    def _plan_play(self, maturity: float, taught: float) -> None:
        plan, stats, exploration = self.workers.plan, self.stats, self.exploration
        is_practising, has_teacher = stats.deals and taught < 1, 0 < taught < 1
        straying = schedule.straying_in(exploration, self._length, has_teacher)
        plan.entropy = schedule.entropy_at(exploration, maturity) * stats.entropy_boost
        plan.pull = exploration.pull if is_practising else 0.0
        plan.straying = straying if is_practising else 0.0
        plan.taught, plan.teaching_weight = taught, schedule.teaching_weight(taught)
        plan.label_smoothing = schedule.label_smoothing(exploration, has_teacher)
        weights = schedule.estimate_weights(self._setup, exploration, self._length)
        plan.win_weight, plan.point_weight = weights

    def _update_stats(self, tally: Tallies, deals: int, maturity: float, imitating: bool) -> None:
        stats, decisions = self.stats, int(tally["decisions"])
        recent, choices = 0.1 if stats.deals else 1.0, max(int(tally["choices"]), 1) * TALLY_UNIT
        stats.deals, stats.decisions = stats.deals + deals, stats.decisions + decisions
        stats.has_luck |= bool(tally["lucky_games"])
        stats.decisions_a_deal += recent * (max(decisions, 1) / deals - stats.decisions_a_deal)
        stats.win_square += recent * (int(tally["win_squares"]) / choices - stats.win_square)
        stats.point_square += recent * (int(tally["point_squares"]) / choices - stats.point_square)
        stats.variety += recent * (int(tally["variety"]) / choices - stats.variety)
        if not imitating:
            stats.practised += 1
            lacking = schedule.variety_at(self.exploration, maturity) - stats.variety
            stats.entropy_boost = min(
                max(stats.entropy_boost * math.exp(0.2 * lacking), 1.0), _MOST_ENTROPY_BOOST
            )

    def _begin(self, tally: Tallies) -> None:
        """The first batch only measures: how the points are spread, and how large each input is."""
        stats, was_used = self.stats, self.workers.peaks.max(axis=0) > 0
        self.workers.step(0.0, schedule.DAMPING)
        self.model.means[:] = self.model.squares[:] = 0
        fresh = self._fresh_weights(was_used)
        if self._start:
            self._revive_idle_units(fresh["first"])
            return
        results = int(tally["results"])
        mean, square = int(tally["points"]) / results, int(tally["points_squared"]) / results
        stats.centre = mean / POINT_PARTS
        stats.unit = max(math.sqrt(max(square - mean**2, 0)) / POINT_PARTS, 1.0)
        stats.win_square, stats.point_square = 0.1, 1.0
        for name, matrix in self._shape.matrices(self.model.weights).items():
            matrix[:] = fresh[name]

    def _fresh_weights(self, was_used: NDArray[np.bool_]) -> dict[str, NDArray[np.float64]]:
        chance, fresh = np.random.default_rng(self._seed), {}
        for name, matrix in self._shape.matrices(self.model.weights).items():
            rows = self._shape.row_ranges[name]
            scales = self.model.scales[rows, None]
            if name in ("first", "traits"):  # an input that has not come up starts with no effect
                scales = scales * was_used[rows, None]
            fresh[name] = chance.normal(0, _SPREADS.get(name, 0), matrix.shape) * scales
        # Nor has a briefing at first, which is the best guess at what a restriction changes.
        fresh["first"][self._shape.inputs - len(self.briefed) :] = 0
        return fresh

    def _revive_idle_units(self, fresh: NDArray[np.float64]) -> None:
        """A unit that is never active cannot learn, and decay wastes its weights away.

        It starts anew with no effect, so the player plays as it did (Sokar et al. 2023).
        """
        matrices = self._shape.matrices(self.model.weights)
        sizes = matrices["first"].std(axis=0)
        is_idle = sizes < _DORMANT * np.quantile(sizes, 0.75)
        matrices["first"][:, is_idle] = fresh[:, is_idle]
        matrices["second"][:WIDE][is_idle] = 0
