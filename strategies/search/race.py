"""How the root of a search spends its budget: a race between the legal actions.

All that are still running meet the same worlds, so much of the luck cancels in their differences.
Even so, most moves matter less than a few hundred simulations can show, and the luckiest of many
would usually be a mistake. So each challenger starts behind the rollout policy's own choice, the
*habit*, and has to earn its place: its lead has a normal prior, which the simulations update.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FIRST_WORLDS = 8
_LAST_SPREAD = 0.12  # of a challenger's true lead in win share, on a game's last turn


class Race(NamedTuple):
    """The runners are kept at the front of each array. Runner 0 is the habit."""

    actions: NDArray[np.int64]
    leads: NDArray[np.float64]  # the sum over worlds of its win share minus the habit's
    squares: NDArray[np.float64]


class Prior(NamedTuple):
    lead: float
    precision: float


def prior_for(trust: float, horizon: float, turns_left: float) -> Prior:
    """The further off the end is, the less one move is likely to matter: half at `horizon`."""
    return Prior(-trust, ((1 + turns_left / horizon) / _LAST_SPREAD) ** 2)


def _weight(race: Race, runner: int, worlds: int) -> float:
    """The precision of one world's lead. The 0.25 keeps a few like worlds from being proof."""
    return float(worlds / (race.squares[runner] - race.leads[runner] ** 2 / worlds + 0.25))


def _expected_lead(race: Race, runner: int, worlds: int, prior: Prior) -> float:
    if runner == 0:
        return 0.0
    weight = _weight(race, runner, worlds)
    evidence = weight * race.leads[runner] + prior.precision * prior.lead
    return float(evidence / (weight * worlds + prior.precision))


def favourite(race: Race, runners: int, worlds: int, prior: Prior) -> int:
    best = 0
    for runner in range(1, runners):
        if _expected_lead(race, runner, worlds, prior) > _expected_lead(race, best, worlds, prior):
            best = runner
    return best


def thin_out(race: Race, runners: int, worlds: int, prior: Prior, budget: int, doubt: float) -> int:
    """Drop each challenger that the budget left is unlikely to bring to the front.

    `doubt` is how many standard deviations count as unlikely. Returns how many runners stay.
    """
    front = _expected_lead(race, favourite(race, runners, worlds, prior), worlds, prior)
    most_worlds, kept = worlds + budget / min(runners, 3), 1
    for runner in range(1, runners):
        weight = _weight(race, runner, worlds)
        to_learn = 1 / (weight * worlds + prior.precision)
        to_learn -= 1 / (weight * most_worlds + prior.precision)
        if _expected_lead(race, runner, worlds, prior) + doubt * math.sqrt(to_learn) >= front:
            race.actions[kept] = race.actions[runner]
            race.leads[kept], race.squares[kept] = race.leads[runner], race.squares[runner]
            kept += 1
    return kept
