"""Exact answers for Pig and Shut the Box, which share no code with the games."""

from functools import cache
from itertools import combinations, product

import numba
import numpy as np

GOAL = 100


def holding_at(total):
    """A way to play Pig: whether to hold, by own points, the rival's, and those at risk."""
    return np.broadcast_to(np.arange(GOAL) >= total, (GOAL,) * 3)


def solve_pig(first, second):
    """Value iteration. A player given as None plays its best against the other.

    Returns each player's chance of winning when it starts, and each one's way to play.
    """
    holds = np.array([holding_at(GOAL) if way is None else way for way in (first, second)])
    return _iterate(holds, np.array([first is None, second is None]))[:, 0, 0], holds


@numba.njit
def _iterate(holds, is_free):
    wins = np.zeros((2, GOAL, GOAL))  # [player, its points, the rival's], as its turn begins
    turn = np.ones(GOAL + 6)  # by points at risk
    # Banked points never fall, so each pair of them rests only on itself and on higher ones.
    for points in range(GOAL - 1, -1, -1):
        for others in range(GOAL - 1, -1, -1):
            change = 1.0
            while change > 1e-10:
                change = 0.0
                for player in range(2):
                    own, rival = (others, points) if player else (points, others)
                    bust = 1 - wins[1 - player, rival, own]
                    for at_risk in range(GOAL - own + 5, -1, -1):
                        if own + at_risk >= GOAL:
                            turn[at_risk] = 1.0
                            continue
                        roll = bust
                        for face in range(2, 7):
                            roll += turn[at_risk + face]
                        hold = 1 - wins[1 - player, rival, own + at_risk]
                        if is_free[player]:
                            holds[player, own, rival, at_risk] = at_risk > 0 and hold > roll / 6
                        turn[at_risk] = hold if holds[player, own, rival, at_risk] else roll / 6
                    change = max(change, abs(turn[0] - wins[player, own, rival]))
                    wins[player, own, rival] = turn[0]
    return wins


def sets_that_fit(tiles, total):
    subsets = (s for size in range(1, 5) for s in combinations(sorted(tiles), size))
    return [subset for subset in subsets if sum(subset) == total]


@cache
def box_chance(tiles, choose):
    """Of shutting these tiles. `choose` makes one chance of those of the sets that fit."""
    if not tiles:
        return 1.0
    by_total = {}
    for total in range(2, 13):
        chances = [box_chance(tiles - set(s), choose) for s in sets_that_fit(tiles, total)]
        by_total[total] = choose(chances) if chances else 0.0
    return sum(by_total[a + b] for a, b in product(range(1, 7), repeat=2)) / 36
