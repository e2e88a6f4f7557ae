"""The race in which a learned player's search tries its moves."""

import numpy as np
import pytest

from simulate.learning.race import add_world, leader_of, start_race, still_racing


def run_race(logits, means, noise=0.2, weight=2.0, most=3000):
    """The winner, and the worlds that it took. The moves share most of each world's luck."""
    chance, race = np.random.default_rng(1), start_race(np.array(logits, float), weight)
    racing, worlds = 2 ** len(logits) - 1, 0
    while racing.bit_count() > 1 and worlds < most:
        add_world(race, racing, chance.normal(means, noise) + chance.normal(0, 0.3))
        worlds += 1
        racing = still_racing(race, racing, worlds)
    return leader_of(race, racing), worlds


def test_results_overrule_the_logits_unless_they_have_no_weight():
    logits, means = [0, -1, -3], [0.3, 0.3, 0.4]
    assert run_race(logits, means)[0] == 2
    assert run_race(logits, means, weight=0.0)[0] == 0


@pytest.mark.parametrize(
    ("logits", "means", "noise", "worlds"),
    [
        ([0, -10], [0.4, 0.3], 0.05, range(12, 13)),
        ([0, -0.1], [0.3, 0.3], 0.0, range(12, 200)),
        ([0, -0.1], [0.31, 0.3], 0.2, range(200, 3001)),
    ],
    ids=["clear", "the same move twice", "close"],
)
def test_only_a_close_choice_takes_long(logits, means, noise, worlds):
    winner, taken = run_race(logits, means, noise)
    assert winner == 0
    assert taken in worlds
