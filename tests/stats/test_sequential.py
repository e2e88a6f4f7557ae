import math

import numpy as np
import pytest

from simulate.stats.sequential import asymptotic_sequence, confidence_sequence, next_look, verdict


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.005, 0.03, "first"),
        (-0.03, -0.005, "second"),
        (-0.01, 0.01, "equal"),
        (0.002, 0.008, "equal"),
        (0.0, 0.03, "undecided"),
        (-1.0, 1.0, "undecided"),
    ],
)
def test_verdict(low, high, expected):
    assert verdict({"mean": (low + high) / 2, "low": low, "high": high}, 0.01) == expected


def test_looks_follow_one_schedule_from_anywhere():
    deals = [0, 199, 200, 239, 240, 288]
    assert [next_look(each) for each in deals] == [200, 200, 240, 240, 288, 345]
    assert 10**7 < next_look(10**7) <= 1.2 * 10**7


def test_identical_strategies_are_equal_within_a_thousand_deals():
    assert verdict(confidence_sequence(0, 0, 1000, scale=60, alpha=0.05), 0.01) == "equal"


@pytest.mark.parametrize(("sign", "expected"), [(1, "first"), (-1, "second")])
def test_all_wins_are_decided_at_the_first_look(sign, expected):
    estimate = confidence_sequence(sign * 60 * 200, 3600 * 200, 200, scale=60, alpha=0.05)
    assert verdict(estimate, 0.01) == expected


@pytest.mark.parametrize("deals", [200, 10**4, 10**7])
def test_peeking_costs_about_twice_the_width(deals):
    fixed = 1.96 * 0.5 / math.sqrt(deals)
    exact = confidence_sequence(0, deals, deals, scale=2, alpha=0.05)
    asymptotic = asymptotic_sequence(0, deals, deals, scale=2, alpha=0.05, bounds=(-9, 9))
    assert 1.4 < exact["high"] / fixed < 2.1
    assert 1.4 < asymptotic["high"] / fixed < 2.1


@pytest.mark.parametrize("squares", [0, 30, 10**5])
@pytest.mark.parametrize("alpha", [0.05, 1e-6])
def test_the_interval_ends_where_the_mixture_reaches_its_threshold(squares, alpha):
    bets = np.geomspace(0.9, 0.001, 20)
    excess = 10**6 * confidence_sequence(0, squares, 10**6, scale=1, alpha=alpha)["high"]
    mixture = np.exp(bets * excess + (np.log(1 - bets) + bets) * squares).mean()
    assert mixture == pytest.approx(2 / alpha)
