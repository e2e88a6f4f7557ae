"""Arithmetic on estimates, for when the tallies behind them are not at hand."""

from collections.abc import Sequence

from simulate.stats.intervals import Estimate


def negated(estimate: Estimate) -> Estimate:
    """A difference, seen from the other side."""
    return {"mean": -estimate["mean"], "low": -estimate["high"], "high": -estimate["low"]}


def summed(estimates: Sequence[Estimate], weights: Sequence[float] = ()) -> Estimate:
    """A sum, weighted if need be, whose interval holds however its terms are correlated."""
    terms = list(zip(estimates, weights or [1] * len(estimates), strict=True))
    return {
        "mean": sum(estimate["mean"] * weight for estimate, weight in terms),
        "low": sum(estimate["low"] * weight for estimate, weight in terms),
        "high": sum(estimate["high"] * weight for estimate, weight in terms),
    }
