import math
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from simulate.stats.intervals import (
    difference_interval,
    jackknife,
    mean_interval,
    ratio_interval,
    share_interval,
    t_critical,
)
from simulate.stats.sequential import asymptotic_sequence, confidence_sequence

FROM_SUMS = [
    (partial(mean_interval, bounds=(-2, 4)), (-2, 4)),
    (share_interval, (0, 1)),
    (difference_interval, (-1, 1)),
    (partial(confidence_sequence, alpha=0.05), (-1, 1)),
    (partial(asymptotic_sequence, alpha=0.05, bounds=(-2, 4)), (-2, 4)),
]


def ends(estimate):
    return estimate["low"], estimate["high"]


def unseen(cases):
    return 1 - 0.025 ** (1 / cases)


@pytest.mark.parametrize("freedom", [4, 5, 9, 31, 1000, 10**12])
@pytest.mark.parametrize(("alpha", "error"), [(0.2, 1e-4), (0.05, 1e-4), (0.001, 4e-3)])
def test_t_critical_matches_scipy(freedom, alpha, error):
    assert t_critical(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=error)


def test_intervals_do_not_import_scipy():
    check = "import sys, simulate.stats.intervals; sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[2], check=True)


@pytest.mark.parametrize(("interval", "bounds"), FROM_SUMS)
@pytest.mark.parametrize("deals", [0, 1, 4])
def test_too_few_deals_span_everything(interval, bounds, deals):
    estimate = interval(15 * deals, 225 * deals, deals, scale=60)
    assert ends(estimate) == bounds
    assert estimate["mean"] == (0.25 if deals else sum(bounds) / 2)


@pytest.mark.parametrize(("interval", "bounds"), FROM_SUMS)
@given(st.dictionaries(st.integers(0, 60), st.integers(0, 10**14), max_size=3))
def test_any_tally_gives_ordered_floats_with_some_width(interval, bounds, counts):
    total, squares, deals = (
        np.int64(sum(count * value**power for value, count in counts.items()))
        for power in (1, 2, 0)
    )
    estimate = interval(total, squares, deals, scale=60)
    assert {type(value) for value in estimate.values()} == {float}
    assert bounds[0] <= estimate["low"] <= estimate["mean"] <= estimate["high"] <= bounds[1]
    assert estimate["low"] < estimate["high"]


def test_mean_interval_is_students():
    values = np.random.default_rng(1).integers(0, 100, 40)
    estimate = mean_interval(values.sum(), values @ values, 40, scale=4, bounds=(0, 25))
    assert ends(estimate) == pytest.approx(stats.ttest_1samp(values / 4, 0).confidence_interval())


def test_a_huge_offset_does_not_cancel_the_variance():
    values = np.array([10**8, 10**8 + 1] * 50)
    estimate = mean_interval(values.sum(), values @ values, 100, scale=1, bounds=(0, 1e9))
    assert estimate["high"] - estimate["mean"] == pytest.approx(0.09971, rel=1e-3)


def test_constant_values_allow_for_an_unseen_outcome():
    estimate = mean_interval(300, 900, 100, scale=1, bounds=(0, 10))
    assert ends(estimate) == pytest.approx((3 - 3 * unseen(100), 3 + 7 * unseen(100)))
    assert ends(difference_interval(0, 0, 100, scale=60)) == pytest.approx(
        (-unseen(100), unseen(100))
    )


@pytest.mark.parametrize("wins", [0, 100])
def test_all_wins_or_none_give_the_exact_binomial_interval(wins):
    exact = stats.binomtest(wins, 100).proportion_ci()
    assert ends(share_interval(60 * wins, 3600 * wins, 100, scale=60)) == pytest.approx(exact)


def test_all_ties_allow_for_a_win_or_a_loss():
    estimate = share_interval(30 * 100, 900 * 100, 100, scale=60)
    assert ends(estimate) == pytest.approx((0.5 - unseen(100) / 2, 0.5 + unseen(100) / 2))


def test_many_coin_flips_give_wilsons_interval():
    wilson = stats.binomtest(3000, 10_000).proportion_ci(method="wilson")
    assert ends(share_interval(3000, 3000, 10_000, scale=1)) == pytest.approx(wilson, abs=1e-5)


@pytest.mark.parametrize("interval", [share_interval, difference_interval])
def test_rare_wins_are_covered_at_every_rate(interval):
    wins = np.arange(201)
    lows, highs = np.array([ends(interval(k, k, 200, scale=1)) for k in wins]).T
    for rate in np.linspace(0.001, 0.1, 100):
        assert stats.binom.pmf(wins, 200, rate) @ ((lows <= rate) & (rate <= highs)) > 0.93


def test_ratio_without_cases_is_none():
    assert ratio_interval(np.zeros(32, int), np.zeros(32, int), deals=99, bounds=(0, 1)) is None


def test_ratio_from_four_groups_spans_everything():
    cases = np.array([100] * 4 + [0] * 28)
    estimate = ratio_interval(cases // 4, cases, deals=1000, bounds=(0, 1), share=True)
    assert estimate == {"mean": 0.25, "low": 0, "high": 1}


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize(("deals", "cases"), [(1000, 320), (64, 64)])
def test_constant_ratio_counts_the_fewer_of_cases_and_deals(share, deals, cases):
    tens = np.full(32, 10)
    estimate = ratio_interval(tens, tens, deals=deals, bounds=(0, 1), share=share)
    assert ends(estimate) == pytest.approx((1 - unseen(cases), 1))


def test_a_share_may_be_in_other_units():
    wins, games = np.arange(32) % 3, np.full(32, 10)
    plain = ratio_interval(wins, games, deals=320, bounds=(0, 1), share=True)
    scaled = ratio_interval(60 * wins, games, deals=320, bounds=(0, 60), share=True)
    assert scaled == pytest.approx({key: 60 * value for key, value in plain.items()})


@pytest.mark.parametrize("size", [1, 10**16])
def test_ratio_and_jackknife_of_a_mean_are_students_and_skip_empty_groups(size):
    values = np.random.default_rng(2).integers(50, 100, 20)
    groups = np.zeros((32, 2), dtype=np.int64)
    groups[:20] = np.column_stack([values * size, np.full(20, size)])
    expected = pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert ends(ratio_interval(*groups.T, deals=20 * size, bounds=(0, 100))) == expected
    assert ends(jackknife(lambda sums: sums[0] / sums[1], groups, bounds=(0, 100))) == expected


@pytest.mark.parametrize(
    "rows",
    [[], [[1, 2]] * 4, [[1, 0]] * 32, [[1, 0]] * 31 + [[1, 64]]],
    ids=["no group", "four groups", "undefined", "undefined without one group"],
)
def test_jackknife_without_evidence_spans_everything(rows):
    groups = np.array(rows + [[0, 0]] * (32 - len(rows)))
    estimate = jackknife(lambda sums: sums[0] / sums[1], groups, bounds=(0, 1))
    assert estimate == {"mean": 0.5, "low": 0, "high": 1}


def test_jackknife_of_a_constant_has_some_width():
    estimate = jackknife(
        lambda sums: math.sqrt(sums[0]) / math.sqrt(sums[1]),
        np.outer(np.arange(1, 33), [1, 4]),
        bounds=(0, 1),
    )
    assert ends(estimate) == pytest.approx((0.5 - unseen(32) / 2, 0.5 + unseen(32) / 2))
