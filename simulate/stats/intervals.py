"""Confidence intervals for a fixed number of deals, from exact integer tallies.

This module is on the start-up path of every command, so it must not import scipy.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

Bounds = tuple[float, float]

ALPHA = 0.05
SHARE_BOUNDS = (0.0, 1.0)
DIFFERENCE_BOUNDS = (-1.0, 1.0)
# A variance estimated from fewer deals, or groups of deals, says next to nothing.
FEWEST_UNITS = 5


class Estimate(TypedDict):
    """A point estimate and its interval: finite, with low <= mean <= high."""

    mean: float
    low: float
    high: float


def mean_interval(
    total: int, squares: int, deals: int, *, scale: float, bounds: Bounds, alpha: float = ALPHA
) -> Estimate:
    """Student's t interval for the mean of per-deal values `integer / scale`.

    `total` and `squares` are the sums of those integers and of their squares.
    """
    if deals < FEWEST_UNITS:
        return too_few_deals(total, deals, scale, bounds)
    mean, variance = mean_and_variance(total, squares, deals, scale)
    if variance == 0:
        return _with_unseen_outcome(mean, 0.0, 0.0, deals, bounds, alpha)
    half_width = t_critical(deals - 1, alpha) * math.sqrt(variance)
    return clipped(mean, half_width, half_width, bounds)


def share_interval(
    total: int, squares: int, deals: int, *, scale: float, alpha: float = ALPHA
) -> Estimate:
    """Agresti-Coull interval for the mean of per-deal values in [0, 1], such as win shares."""
    if deals < FEWEST_UNITS:
        return too_few_deals(total, deals, scale, SHARE_BOUNDS)
    mean, variance = mean_and_variance(total, squares, deals, scale)
    below, above = _agresti_coull(mean, variance, t_critical(deals - 1, alpha), SHARE_BOUNDS)
    return _with_unseen_outcome(mean, below, above, deals, SHARE_BOUNDS, alpha)


def difference_interval(
    total: int, squares: int, deals: int, *, scale: float, alpha: float = ALPHA
) -> Estimate:
    """Interval for a paired difference of shares, in [-1, 1] and often nearly always zero."""
    if deals < FEWEST_UNITS:
        return too_few_deals(total, deals, scale, DIFFERENCE_BOUNDS)
    mean, variance = mean_and_variance(total, squares, deals, scale)
    half_width = t_critical(deals - 1, alpha) * math.sqrt(variance)
    return _with_unseen_outcome(mean, half_width, half_width, deals, DIFFERENCE_BOUNDS, alpha)


def ratio_interval(
    numerators: NDArray[Any],
    denominators: NDArray[Any],
    *,
    deals: int,
    bounds: Bounds,
    share: bool = False,
    alpha: float = ALPHA,
) -> Estimate | None:
    """Delta-method interval for a ratio of sums kept by group, or None if there was no case.

    The denominators count cases. `share` says that the ratio is a proportion, lopsided near
    its bounds; wins in sixtieths over a count of games have the bounds (0, 60).
    """
    # Python's integers cannot overflow, and on 32 values they are as fast as NumPy.
    tops, bottoms = numerators.tolist(), denominators.tolist()
    top, bottom = sum(tops), sum(bottoms)
    if bottom == 0:
        return None
    ratio = top / bottom
    filled = len(bottoms) - bottoms.count(0)
    if min(deals, filled) < FEWEST_UNITS:
        return whole_range(ratio, bounds)
    residuals = [t * bottom - b * top for t, b in zip(tops, bottoms, strict=True)]
    variance = (math.hypot(*residuals) / bottom**2) ** 2 * filled / (filled - 1)
    critical = t_critical(filled - 1, alpha)
    if share or variance == 0:
        below, above = _agresti_coull(ratio, variance, critical, bounds)
        return _with_unseen_outcome(ratio, below, above, min(bottom, deals), bounds, alpha)
    half_width = critical * math.sqrt(variance)
    return clipped(ratio, half_width, half_width, bounds)


def jackknife(
    statistic: Callable[[NDArray[np.float64]], float], groups: NDArray[Any], *, bounds: Bounds
) -> Estimate:
    """Delete-one-group t interval for a smooth `statistic` of the column sums of `groups`.

    The sums are passed as floats, so that the statistic's products cannot overflow.
    """
    filled = groups[groups.any(axis=1)].astype(object)
    count = len(filled)
    if count == 0:
        return whole_range(None, bounds)
    sums = filled.sum(axis=0)
    value = _evaluate(statistic, sums)
    if not math.isfinite(value):
        return whole_range(None, bounds)
    if count < FEWEST_UNITS:
        return whole_range(value, bounds)
    without_each = np.array([_evaluate(statistic, rest) for rest in sums - filled])
    if not np.isfinite(without_each).all():
        return whole_range(value, bounds)
    if np.ptp(without_each) <= 8 * math.ulp(value):  # Equal but for rounding.
        return _with_unseen_outcome(value, 0.0, 0.0, count, bounds, ALPHA)
    half_width = t_critical(count - 1, ALPHA) * math.sqrt((count - 1) * without_each.var())
    return clipped(value, half_width, half_width, bounds)


def unchanged_interval(level: Estimate, deals: int) -> Estimate:
    """For a paired difference that was zero throughout, in a measure with this estimate.

    A rare deal that differs may have been missed. It is taken to differ as two unrelated deals do,
    since the measure's bounds, such as the longest possible game, are far too wide a guess.
    """
    deviation = (level["high"] - level["low"]) / 2 / t_critical(deals - 1, ALPHA) * math.sqrt(deals)
    half_width = _unseen_chance(deals, ALPHA) * math.sqrt(2) * deviation
    return {"mean": 0.0, "low": -half_width, "high": half_width}


@lru_cache(maxsize=1024)
def t_critical(freedom: int, alpha: float) -> float:
    """The two-sided critical value of Student's t, by a Cornish-Fisher expansion."""
    z = -NormalDist().inv_cdf(alpha / 2)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
        (27 * z**11 + 339 * z**9 + 930 * z**7 - 1782 * z**5 - 765 * z**3 + 17955 * z) / 368640,
    )
    return sum(term / float(freedom) ** order for order, term in enumerate(terms))


def mean_and_variance(total: int, squares: int, deals: int, scale: float) -> tuple[float, float]:
    """The mean of two or more deals, and the estimated variance of that mean."""
    # In floats this subtraction would cancel, and in NumPy's integers overflow.
    total, squares, deals = int(total), int(squares), int(deals)
    scatter = max(deals * squares - total**2, 0)
    return total / deals / scale, scatter / (deals**2 * (deals - 1)) / float(scale) ** 2


def clipped(mean: float, below: float, above: float, bounds: Bounds) -> Estimate:
    """The interval that reaches `below` and `above` the mean, as far as the bounds allow."""
    return {
        "mean": float(mean),
        "low": float(min(mean, max(mean - below, bounds[0]))),
        "high": float(max(mean, min(mean + above, bounds[1]))),
    }


def signed(estimate: Estimate, sign: int) -> Estimate:
    """The estimate as it is, or for a sign of -1, that of its negative."""
    low, high = sorted((sign * estimate["low"], sign * estimate["high"]))
    return {"mean": sign * estimate["mean"], "low": low, "high": high}


def summed(estimates: Sequence[Estimate], weights: Sequence[float] = ()) -> Estimate:
    """A sum, weighted if need be, whose interval holds however its terms are correlated."""
    terms = list(zip(estimates, weights or [1] * len(estimates), strict=True))
    return {
        "mean": sum(estimate["mean"] * weight for estimate, weight in terms),
        "low": sum(estimate["low"] * weight for estimate, weight in terms),
        "high": sum(estimate["high"] * weight for estimate, weight in terms),
    }


def unpaired_change(before: Estimate, after: Estimate) -> Estimate:
    """After minus before from the two intervals alone, which is wider than from the tallies."""
    return summed([after, signed(before, -1)])


def whole_range(mean: float | None, bounds: Bounds) -> Estimate:
    """The interval of all possible values; without a mean, its middle stands in."""
    return clipped(sum(bounds) / 2 if mean is None else mean, math.inf, math.inf, bounds)


def too_few_deals(total: int, deals: int, scale: float, bounds: Bounds) -> Estimate:
    """All possible values, round the mean of whatever deals there are."""
    return whole_range(int(total) / int(deals) / scale if deals else None, bounds)


def _unseen_chance(cases: float, alpha: float) -> float:
    """How likely an outcome can be, and yet be missing from this many cases."""
    return -math.expm1(math.log(alpha / 2) / cases)


def _with_unseen_outcome(
    mean: float, below: float, above: float, cases: float, bounds: Bounds, alpha: float
) -> Estimate:
    """Widen an interval for an outcome at either bound, rare enough to have been missed.

    Added in quadrature, the allowance is the whole interval when nothing varied, makes up for
    the poor variance estimate when a handful of deals did, and then fades away.
    """
    unseen = _unseen_chance(cases, alpha)
    below = math.hypot(below, unseen * (mean - bounds[0]))
    above = math.hypot(above, unseen * (bounds[1] - mean))
    return clipped(mean, below, above, bounds)


def _agresti_coull(mean: float, variance: float, critical: float, bounds: Bounds) -> Bounds:
    """How far the interval reaches below and above a share whose estimate has this variance."""
    lowest, highest = bounds
    coin_variance = (mean - lowest) * (highest - mean)
    if variance == 0 or coin_variance <= 0:
        return 0.0, 0.0
    padded_size = coin_variance / variance + critical**2
    shift = ((lowest + highest) / 2 - mean) * critical**2 / padded_size
    centre = mean + shift
    half_width = critical * math.sqrt((centre - lowest) * (highest - centre) / padded_size)
    return half_width - shift, half_width + shift


def _evaluate(statistic: Callable[[NDArray[np.float64]], float], sums: NDArray[Any]) -> float:
    """The statistic, or NaN where these sums leave it undefined."""
    try:
        with np.errstate(all="ignore"):
            return float(statistic(sums.astype(np.float64)))
    except ZeroDivisionError:
        return math.nan
