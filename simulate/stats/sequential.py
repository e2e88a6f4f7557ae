"""Confidence sequences: intervals that hold at every look at once, so a run may stop early."""

import math
from typing import Literal

import numpy as np

from simulate.stats.intervals import (
    DIFFERENCE_BOUNDS,
    FEWEST_UNITS,
    Bounds,
    Estimate,
    clipped,
    mean_and_variance,
    mean_interval,
    too_few_deals,
)

Verdict = Literal["first", "second", "equal", "undecided"]

FIRST_LOOK = 200

# The best bet is about 4 / sqrt(sum of squares): the largest suits a difference that is always
# zero, the smallest ten million deals that each differ by the most they can.
_BETS = np.geomspace(0.9, 0.001, 20)
_PENALTIES = -np.log1p(-_BETS) - _BETS
_NEWTON_STEPS = 6
# The normal mixture is tightest here, and widens only slowly on either side.
_TIGHTEST_AT_DEALS = 2_000


def confidence_sequence(
    total: int, squares: int, deals: int, *, scale: float, alpha: float
) -> Estimate:
    """An interval for the mean of values in [-1, 1] that ever misses with probability <= alpha.

    By Fan's inequality, exp(bet * sum(x - mean) - penalty * sum(x^2)) is a supermartingale for
    each bet, and so is their average. Ville's inequality then bounds each side by alpha / 2.
    """
    if deals < FEWEST_UNITS:
        return too_few_deals(total, deals, scale, DIFFERENCE_BOUNDS)
    half_width = _boundary(int(squares) / float(scale) ** 2, alpha / 2) / int(deals)
    return clipped(int(total) / int(deals) / scale, half_width, half_width, DIFFERENCE_BOUNDS)


def asymptotic_sequence(
    total: int, squares: int, deals: int, *, scale: float, alpha: float, bounds: Bounds
) -> Estimate:
    """Robbins's normal mixture with the sample variance plugged in, for score differences.

    Their bounds lie so far beyond the usual values that the exact sequence would be useless.
    """
    if deals < FEWEST_UNITS:
        return too_few_deals(total, deals, scale, bounds)
    mean, variance = mean_and_variance(total, squares, deals, scale)
    if variance == 0:
        # The allowance for an unseen outcome bounds one waiting time, so it survives peeking.
        return mean_interval(total, squares, deals, scale=scale, bounds=bounds, alpha=alpha)
    evidence = -2 * math.log(alpha)
    progress = int(deals) * (evidence + math.log1p(evidence)) / _TIGHTEST_AT_DEALS
    half_width = math.sqrt(variance * (1 + 1 / progress) * (evidence + math.log1p(progress)))
    return clipped(mean, half_width, half_width, bounds)


def verdict(estimate: Estimate, margin: float) -> Verdict:
    """What an interval for first minus second shows. Within the margin, a lead is "equal"."""
    if -margin <= estimate["low"] and estimate["high"] <= margin:
        return "equal"
    if estimate["low"] > 0:
        return "first"
    if estimate["high"] < 0:
        return "second"
    return "undecided"


def next_look(deals: int, first: int = FIRST_LOOK, parts: int = 5) -> int:
    """The first look after `deals`, on a fixed schedule that the workers' pace cannot change.

    Each look comes later than the last by one of so many `parts` of it.
    """
    look = first
    while look <= deals:
        look += look // parts
    return look


def _boundary(squares: float, alpha: float) -> float:
    """The value of sum(x - mean) at which the average of the bets reaches 1 / alpha."""
    hurdles = _PENALTIES * squares + math.log(len(_BETS) / alpha)
    # The best single bet overshoots, and Newton's method descends a convex function without
    # crossing its root, so every step is a valid boundary.
    boundary = float((hurdles / _BETS).min())
    for _ in range(_NEWTON_STEPS):
        wealth = np.exp(np.maximum(_BETS * boundary - hurdles, -700))  # Short of underflow.
        boundary -= math.log(wealth.sum()) * float(wealth.sum() / (wealth @ _BETS))
    return boundary
