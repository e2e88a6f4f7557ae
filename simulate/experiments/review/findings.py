"""From a review's tallies to the chances over time, the costliest decisions, and luck's part."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simulate.core.game import Setup, Tallies
from simulate.engine.exact import Solution
from simulate.experiments.shared.judging import exactly, payoff_scale
from simulate.experiments.shared.outcomes import score_interval
from simulate.stats.intervals import (
    ALPHA,
    Estimate,
    difference_interval,
    mean_and_variance,
    share_interval,
    t_critical,
)

PILOT, SIFT, SIFT_AGAIN, MEASURE, CONFIRM, ROUNDS = range(6)
_SUSPECTS = 8


@dataclass(frozen=True)
class Decision:
    noted: Mapping[str, Any]
    legal: dict[str, int]
    played: int  # its place among the legal ones
    is_judged: bool
    is_judges_own: bool  # the strategy that plays on has made it, so it changes nothing
    solution: Solution | None  # then it needs no play-outs

    @property
    def seat(self) -> int:
        return int(self.noted["seat"])


def suspects(decisions: Sequence[Decision], tallies: Tallies) -> dict[int, int]:
    """The decisions that seem to have cost most, each with its better move."""
    gains = np.where(tallies["gain_worlds"] > 0, tallies["gain"], 0)
    order = np.argsort(-gains.max(axis=1), kind="stable")[:_SUSPECTS].tolist()
    return {index: int(gains[index].argmax()) for index in order if gains[index].max() > 0}


class _Estimates:
    def __init__(self, setup: Setup, decisions: Sequence[Decision], tallies: Tallies) -> None:
        self._setup, self._decisions, self._tallies = setup, decisions, tallies
        self.scale, self.by_score = payoff_scale(setup), setup.outcome.aim == "score"
        self.sign = setup.outcome.sign if self.by_score else 1
        self.worlds = int(tallies["worlds"][MEASURE])

    def _solved(self, name: str, index: int, seat: int) -> float:
        """The "level" of a solved decision, or the "effect" of its move."""
        decision = self._decisions[index]
        assert decision.solution
        values = decision.solution.values(self._setup)
        best, played = (
            values[move][seat] for move in (decision.solution.order[0], decision.played)
        )
        is_as_good = not decision.solution.losses[decision.played]
        return best if name == "level" else 0.0 if is_as_good else played - best

    def level(self, index: int, seat: int) -> Estimate:
        if self._decisions[index].solution:
            return exactly(self._solved("level", index, seat))
        total, squares = self._tallies["level"][:, index, seat].tolist()
        if not self.by_score:
            return share_interval(total, squares, self.worlds, scale=self.scale)
        bounds = self._setup.score_bounds
        return score_interval(self.sign * total, squares, self.worlds, scale=1, bounds=bounds)

    def loss(self, index: int, alpha: float) -> Estimate:
        total, squares = self._tallies["loss"][:, index].tolist()
        moments = total, squares, int(self._tallies["worlds"][CONFIRM])
        if not self.by_score:
            return difference_interval(*moments, scale=self.scale, alpha=alpha)
        mean, variance = self._mean(*moments)
        return self.around(mean, variance, alpha)

    def _mean(self, total: int, squares: int, worlds: int) -> tuple[float, float]:
        if worlds < 2:
            low, high = self._setup.score_bounds if self.by_score else (0, 1)
            return total / self.scale, float(high - low) ** 2
        return mean_and_variance(total, squares, worlds, self.scale)

    def summed(self, name: str, indexes: Sequence[int], seat: int) -> tuple[float, float]:
        """The mean and its variance. Each decision has worlds of its own, so both add up."""
        solved = {index for index in indexes if self._decisions[index].solution}
        exact = sum(self._solved(name, index, seat) for index in sorted(solved))
        sums = (self._tallies[name][:, i, seat].tolist() for i in indexes if i not in solved)
        parts = [self._mean(total, squares, self.worlds) for total, squares in sums]
        total = exact + self.sign * sum(mean for mean, _ in parts)
        return total, sum(variance for _, variance in parts)

    def around(self, mean: float, variance: float, alpha: float = ALPHA) -> Estimate:
        half_width = t_critical(max(self.worlds - 1, 4), alpha) * math.sqrt(variance)
        return {"mean": mean, "low": mean - half_width, "high": mean + half_width}


def _chances(setup: Setup, decisions: Sequence[Decision], estimates: _Estimates) -> list[Any]:
    """A seat that is judged has its own view of its chances. The others have that seat's."""
    judged = {decision.seat for decision in decisions if decision.is_judged}
    key = "score" if estimates.by_score else "win_share"
    return [
        {"step": d.noted["step"], "turn": d.noted["turn"], "seat": seat, "seen_by": d.seat}
        | {key: estimates.level(index, seat)}
        for index, d in enumerate(decisions)
        for seat in range(setup.players)
        if d.is_judged and (seat == d.seat or seat not in judged)
    ]


def _costliest(decisions: Sequence[Decision], tallies: Tallies, estimates: _Estimates) -> list[Any]:
    def row(decision: Decision, better: int, loss: Estimate, is_clear: bool) -> dict[str, Any]:
        noted = {key: decision.noted[key] for key in ("step", "turn", "seat", "action")}
        return noted | {"better": [*decision.legal][better], "loss": loss, "clear": is_clear}

    chosen, rows = suspects(decisions, tallies), list[dict[str, Any]]()
    for index, better in chosen.items():
        is_clear = estimates.loss(index, ALPHA / len(chosen))["low"] > 0
        loss = estimates.loss(index, ALPHA)
        # The judge errs too if the move cost under half as much against the judge's own choice.
        effect, variance = estimates.summed("effect", [index], decisions[index].seat)
        against_judge = estimates.around(-estimates.sign * effect, variance)
        errs_too = is_clear and against_judge["high"] < loss["mean"] / 2
        rows.append(row(decisions[index], better, loss, is_clear) | {"judge_errs_too": errs_too})
    for decision in decisions:
        if decision.is_judged and (solution := decision.solution):
            loss = exactly(solution.losses[decision.played])
            rows.append(row(decision, solution.order[0], loss, True) | {"judge_errs_too": False})
    costly = (row for row in rows if row["loss"]["mean"] > 0)
    return sorted(costly, key=lambda row: -row["loss"]["mean"])


def _account(
    seat: int, record: Mapping[str, Any], decisions: Sequence[Decision], estimates: _Estimates
) -> dict[str, Any]:
    """result = start + own moves + the others' moves + luck.

    The start is the seat's prospect at its first decision. A move counts for what it changed,
    against the strategy's own choice in its place, and luck is all that is left.
    """
    own = [index for index, decision in enumerate(decisions) if decision.seat == seat]
    later = [i for i, decision in enumerate(decisions) if decision.seat != seat and i > own[0]]
    telling = {index for index, decision in enumerate(decisions) if not decision.is_judges_own}
    parts = {
        "start": estimates.summed("level", own[:1], seat),
        "own_moves": estimates.summed("effect", [i for i in own if i in telling], seat),
        "other_moves": estimates.summed("effect", [i for i in later if i in telling], seat),
    }
    results = record["recording"]["scores" if estimates.by_score else "win_shares"]
    row: dict[str, Any] = {name: estimates.around(*part) for name, part in parts.items()}
    row |= {"start": estimates.level(own[0], seat), "luck": None, "result": None}
    if results:
        explained, variance = map(sum, zip(*parts.values(), strict=True))
        row |= {
            "luck": estimates.around(results[seat] - explained, variance),
            "result": results[seat],
        }
    if not record["is_whole"]:
        row["other_moves"] = None
    name = record["recording"]["seats"][seat]
    return {"seat": seat, "name": name, "decisions": len(own)} | row


def findings(
    setup: Setup, record: Mapping[str, Any], decisions: Sequence[Decision], tallies: Tallies
) -> dict[str, Any]:
    estimates = _Estimates(setup, decisions, tallies)
    judged = sorted({decision.seat for decision in decisions if decision.is_judged})
    return {
        "worlds": estimates.worlds,
        "accounts": [_account(seat, record, decisions, estimates) for seat in judged],
        "costliest": _costliest(decisions, tallies, estimates),
        "chances": _chances(setup, decisions, estimates),
    }
