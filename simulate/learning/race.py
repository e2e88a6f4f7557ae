"""Moves that race each other in the same worlds. Those that are still `racing` are a set.

A move's standing is its logit plus `weight` times the sum of its results, as in Gumbel MuZero
(Danihelka et al. 2022). It drops out once it is unlikely to catch up, so a clear choice is cheap.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from simulate.core.bits import each, lowest

_FEWEST_WORLDS = 12  # before a move is dropped
_LOGIT_WORLDS = 100  # a logit tells about as much as so many worlds
_DOUBT = 2.0  # how many standard errors behind a move may be, and stay
_NEGLIGIBLE = 0.002  # of a win; a difference that is known so closely is settled
_LEAST_SQUARES = 0.01


class Race(NamedTuple):
    logits: Any
    weight: float
    sums: Any  # of each move's results
    products: Any  # of each two moves' results, summed


def start_race(logits: Any, weight: float) -> Race:
    return Race(logits, weight, np.zeros(len(logits)), np.zeros((len(logits), len(logits))))


def add_world(race: Race, racing: int, results: Any) -> None:
    for move in each(racing):
        race.sums[move] += results[move]
        for other in each(racing):
            race.products[move, other] += results[move] * results[other]


def _standing(race: Race, move: int) -> float:
    return float(race.logits[move] + race.weight * race.sums[move])


def leader_of(race: Race, racing: int) -> int:
    leader = lowest(racing)
    for move in each(racing):
        leader = move if _standing(race, move) > _standing(race, leader) else leader
    return leader


def still_racing(race: Race, racing: int, worlds: int) -> int:
    if worlds < _FEWEST_WORLDS:
        return racing
    leader, products, evidence = leader_of(race, racing), race.products, _LOGIT_WORLDS + worlds
    # Two moves that have done alike so far may yet differ, as much as one world does from another.
    unseen = _LEAST_SQUARES + products[leader, leader] / worlds - (race.sums[leader] / worlds) ** 2
    for move in each(racing & ~(1 << leader)):
        squares = products[leader, leader] - 2 * products[leader, move] + products[move, move]
        error = math.sqrt(max(squares + unseen, 0.0) / worlds / evidence)
        gap = _standing(race, leader) - _standing(race, move)
        if gap >= _DOUBT * error * race.weight * evidence or error < _NEGLIGIBLE:
            racing &= ~(1 << move)
    return racing
