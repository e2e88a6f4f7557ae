"""The race in which a search tries the moves at its root."""

import math

import numpy as np
import pytest

from simulate.search.evaluator import Prior
from simulate.search.race import add_world, leader_of, start_race, thin_out

BUDGET = 3000


def run_race(means, leads, *, noise=0.2, worlds=0.0, precision=0.0, turns=0, tolerance=0.0):
    """The winner, and the worlds that it took. The moves share most of each world's luck."""
    prior = Prior(np.arange(len(means)), np.array(leads, float), worlds, precision, 10.0)
    chance, race = np.random.default_rng(1), start_race(prior, len(means), 0.01)
    tally = race.tally
    while 1 < tally.runners <= BUDGET - tally.simulations:
        own = np.array(means)[prior.actions[: tally.runners]]
        race.results[: tally.runners] = chance.normal(own, noise) + chance.normal(0, 0.3)
        add_world(race, turns)
        if math.log2(tally.worlds / 8) in range(20):
            thin_out(race, BUDGET - tally.simulations, 2.0, tolerance)
    return prior.actions[leader_of(race)], tally.worlds


def test_results_overrule_a_prior_unless_it_is_very_sure():
    means = [0.3, 0.3, 0.4]
    assert run_race(means, [0, -0.005, -0.015], worlds=100.0)[0] == 2
    assert run_race(means, [0, -5, -15], worlds=100.0)[0] == 0


def test_a_challenger_earns_its_place_more_easily_near_the_end():
    def winner(turns):
        leads = [0, -0.04, -0.04]
        return run_race([0.3, 0.35, 0.0], leads, noise=0.4, precision=70.0, turns=turns)[0]

    assert winner(turns=0) == 1
    assert winner(turns=200) == 0


@pytest.mark.parametrize("best", range(4))
def test_a_clear_winner_ends_the_race_from_any_place(best):
    means = np.roll([0.9, 0.0, 0.5, 0.3], best)
    assert run_race(means, [0] * 4, noise=0.05) == (best, 8)


def test_close_rivals_go_on_when_the_first_runner_has_dropped_out():
    winner, worlds = run_race([0.0, 0.6, 0.63, 0.57], [0] * 4)
    assert winner == 2
    assert worlds > 50


@pytest.mark.parametrize(
    ("means", "noise", "tolerance", "worlds"),
    [
        ([0.3, 0.3], 0.0, 0.004, range(8, 300)),
        ([0.3, 0.3], 0.0, 0.0, range(1000, 1501)),
        ([0.31, 0.3], 0.2, 0.004, range(200, 1501)),
    ],
    ids=["the same move twice", "the same with no tolerance", "close"],
)
def test_only_a_close_choice_takes_long(means, noise, tolerance, worlds):
    winner, taken = run_race(means, [0, -0.0005], noise=noise, worlds=100.0, tolerance=tolerance)
    assert winner == 0
    assert taken in worlds
