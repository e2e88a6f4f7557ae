"""What several estimates, looked at together, allow one to conclude.

Looking through many estimates for a striking one would find it by chance, so each is tested on an
interval widened, by Bonferroni's correction, for the number looked at.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from simulate.stats.intervals import ALPHA, Estimate, t_critical

# An average over fewer cases than this enters no claim.
FEWEST_CASES = 100
# Many intervals rest on 32 groups of deals. For the others this errs on the wide side.
_FREEDOM = 31


def widened(estimate: Estimate, among: float) -> tuple[float, float]:
    """The ends of an interval that holds together with those of `among` estimates in all."""
    factor = t_critical(_FREEDOM, ALPHA / max(among, 1)) / t_critical(_FREEDOM, ALPHA)
    mean, low, high = estimate["mean"], estimate["low"], estimate["high"]
    return low - (mean - low) * (factor - 1), high + (high - mean) * (factor - 1)


def clear_side(estimate: Estimate, reference: float = 0, among: float = 1) -> int:
    """1 if clearly above the reference, -1 if clearly below, else 0."""
    low, high = widened(estimate, among)
    if low > reference:
        return 1
    return -1 if high < reference else 0


def crossing(line: Sequence[tuple[int, Estimate]], among: int) -> dict[str, Any]:
    """Where a line of effects, by rising place, turns from a loss to a gain.

    `crosses_at` is where the means cross zero, between the last clear loss and the first clear
    gain. It needs one of those two, and `break_even`, which is the same place, needs both.
    """
    losing, gaining = (
        [place for place, effect in line if clear_side(effect, among=among) == sign]
        for sign in (-1, 1)
    )
    start, stop = max(losing, default=line[0][0]), min(gaining, default=line[-1][0])
    between = [(place, effect["mean"]) for place, effect in line if start <= place <= stop]
    crossings = (
        left + (right - left) * below / (below - above)
        for (left, below), (right, above) in pairwise(between)
        if below < 0 <= above
    )
    crosses_at = next(crossings, None) if losing or gaining else None
    return {
        "break_even": crosses_at if losing and gaining else None,
        "crosses_at": crosses_at,
        "loses_up_to": max(losing, default=None),
        "gains_from": min(gaining, default=None),
    }
