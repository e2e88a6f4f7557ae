"""The best seat's win share minus the worst's.

Even equal seats show a gap, because the best and the worst are picked afterwards. So the interval
comes from all pairs of seats at once, and reaches down to zero unless some pair clearly differs.
"""

from itertools import permutations
from typing import Any, NamedTuple

from numpy.typing import NDArray

from simulate.stats.intervals import (
    ALPHA,
    DIFFERENCE_BOUNDS,
    SHARE_BOUNDS,
    Bounds,
    Estimate,
    clipped,
    ratio_interval,
    unpaired_change,
    whole_range,
)

Pair = tuple[int, int]


class SeatWins(NamedTuple):
    """By group of deals. A deal that was played several times counts the mean of its games."""

    wins: NDArray[Any]  # [group, seat]
    deals: NDArray[Any]  # [group]

    @property
    def pairs(self) -> list[Pair]:
        return list(permutations(range(self.wins.shape[1]), 2))

    def lead(self, pair: Pair) -> NDArray[Any]:
        lead: NDArray[Any] = self.wins[:, pair[0]] - self.wins[:, pair[1]]
        return lead


def seat_gap(seats: SeatWins) -> Estimate:
    if not seats.pairs:
        return clipped(0, 0, 0, SHARE_BOUNDS)
    if not seats.deals.any():
        return whole_range(None, SHARE_BOUNDS)
    # The top needs no correction: only the truly widest pair can make it too low.
    plain = _leads(seats, ALPHA).values()
    together = _leads(seats, ALPHA / len(seats.pairs)).values()
    return {
        "mean": max(lead["mean"] for lead in plain),
        "low": max(0.0, *(lead["low"] for lead in together)),
        "high": max(lead["high"] for lead in plain),
    }


def seat_gap_change(before: SeatWins, after: SeatWins) -> Estimate:
    """The second gap minus the first, where both come from the same deals.

    A gap grows by at least as much as the pair that was widest before, and by at most as much as
    the pair that is widest after. Which pairs those are is uncertain, so all that could be count.
    """
    first, second = seat_gap(before), seat_gap(after)
    change = unpaired_change(first, second)
    if not (before.pairs and before.pairs == after.pairs and before.deals.any()):
        return change

    def changes(seats: SeatWins, gap: Estimate) -> list[Estimate]:
        leads = _leads(seats, ALPHA)
        return [
            _mean(after.lead(pair) - before.lead(pair), seats.deals, (-2, 2), ALPHA)
            for pair in seats.pairs
            if leads[pair]["high"] >= gap["low"]
        ]

    low = min(found["low"] for found in changes(before, first))
    high = max(found["high"] for found in changes(after, second))
    mean = change["mean"]
    return clipped(mean, mean - low, high - mean, (change["low"], change["high"]))


def _leads(seats: SeatWins, alpha: float) -> dict[Pair, Estimate]:
    return {
        pair: _mean(seats.lead(pair), seats.deals, DIFFERENCE_BOUNDS, alpha) for pair in seats.pairs
    }


def _mean(sums: NDArray[Any], deals: NDArray[Any], bounds: Bounds, alpha: float) -> Estimate:
    found = ratio_interval(sums, deals, deals=int(deals.sum()), bounds=bounds, alpha=alpha)
    return found or whole_range(None, bounds)
