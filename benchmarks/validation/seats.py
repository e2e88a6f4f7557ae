"""Studies of the gap between seats, whose hardest case is seats that are in fact equal."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from benchmarks.validation.study import AT_LEAST_NOMINAL, Study, covers
from simulate.stats.seat_gap import SeatWins, seat_gap, seat_gap_change

GROUPS = 32
EQUAL, NEARLY_EQUAL = (0.25,) * 4, (0.26, 0.25, 0.25, 0.24)
SECOND_IS_BEST = (0.251, 0.288, 0.248, 0.213)

Chances = Sequence[float]


def _settings(rng: Generator, deals: int, *settings: Chances) -> list[SeatWins]:
    """The same deals under each setting: one random number a deal picks the winning seat."""
    luck = rng.random((GROUPS, deals // GROUPS, 1))
    counts = np.full(GROUPS, deals // GROUPS)
    below = [(luck < np.cumsum([0, *chances])).sum(axis=1) for chances in settings]
    return [SeatWins(np.diff(wins), counts) for wins in below]


def _gap(chances: Chances) -> float:
    return max(chances) - min(chances)


def gap_covers(chances: Chances, deals: int, rng: Generator) -> bool:
    return covers(seat_gap(*_settings(rng, deals, chances)), _gap(chances))


def change_covers(before: Chances, after: Chances, deals: int, rng: Generator) -> bool:
    change = seat_gap_change(*_settings(rng, deals, before, after))
    return covers(change, _gap(after) - _gap(before))


STUDIES = [
    Study(f"Seat gap: {name}", trial, AT_LEAST_NOMINAL, 2000)
    for name, trial in {
        "2 equal seats, 3,200 deals": partial(gap_covers, (0.5, 0.5), 3200),
        "4 equal seats, 3,200 deals": partial(gap_covers, EQUAL, 3200),
        "6 equal seats, 64 deals": partial(gap_covers, (1 / 6,) * 6, 64),
        "nearly equal seats, 3,200 deals": partial(gap_covers, NEARLY_EQUAL, 3200),
        "unequal seats, 3,200 deals": partial(gap_covers, SECOND_IS_BEST, 3200),
        "change from equal, 3,200 deals": partial(change_covers, EQUAL, SECOND_IS_BEST, 3200),
        "small change, 3,200 deals": partial(
            change_covers, SECOND_IS_BEST, (0.25, 0.3, 0.25, 0.2), 3200
        ),
    }.items()
]
