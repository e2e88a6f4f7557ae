import math

import numpy as np
import pytest

from benchmarks.validation.synthetic import Tournament, draw_tournament
from simulate.stats.ratings import ANY_RATING, find_circles, fit_ratings, head_to_head

# A two-seat deal: each slot's sixtieths, then the games with one winner and with two.
WIN, LOSS, SPLIT, TIES = (120, 0, 2, 0), (0, 120, 2, 0), (60, 60, 2, 0), (60, 60, 0, 2)


def tallies(results):
    """From {line-up: {a deal's vector: how many such deals}}."""
    lineups = np.array(list(results))
    width = 2 * lineups.shape[1]
    deals = np.zeros(len(lineups), dtype=np.int64)
    totals = np.zeros((len(lineups), width), dtype=np.int64)
    products = np.zeros((len(lineups), width, width), dtype=np.int64)
    for row, counts in enumerate(results.values()):
        for vector, count in counts.items():
            deals[row] += count
            totals[row] += count * np.array(vector)
            products[row] += count * np.outer(vector, vector)
    return lineups, deals, totals, products, int(lineups.max()) + 1


def width(estimate):
    assert all(type(value) is float and math.isfinite(value) for value in estimate.values())
    assert estimate["low"] <= estimate["mean"] <= estimate["high"]
    return estimate["high"] - estimate["low"]


@pytest.mark.parametrize("size", [10**4, 10**12])
def test_ten_to_one_in_decided_games_is_400_elo_round_a_win_weighted_1500(size):
    first, second = fit_ratings(*tallies({(0, 1): {WIN: 10 * size, LOSS: size, TIES: 2 * size}}))
    assert first["mean"] - second["mean"] == pytest.approx(400, abs=0.1)
    assert (11 * first["mean"] + 2 * second["mean"]) / 13 == pytest.approx(1500)
    assert 0 < width(second) < 1000 / math.sqrt(size)


def test_known_strengths_are_recovered_at_six_seats():
    elo = tuple(range(0, 400, 50))
    ratings = fit_ratings(*draw_tournament(Tournament(elo, 6, 2000), np.random.default_rng(0)))
    means = np.array([rating["mean"] for rating in ratings])
    assert np.ptp(means - elo) < 10


def test_games_that_share_a_deal_do_not_count_as_independent():
    alike = fit_ratings(*tallies({(0, 1): {WIN: 500, LOSS: 500}}))
    independent = fit_ratings(*tallies({(0, 1): {WIN: 250, SPLIT: 500, LOSS: 250}}))
    assert width(alike[0]) / width(independent[0]) == pytest.approx(math.sqrt(2), rel=0.01)


@pytest.mark.parametrize("size", [100, 10**13])
def test_a_hopeless_entrant_is_wide_and_widens_nobody_else(size):
    even = {(0, 1): {WIN: size, LOSS: size}}
    *others, hopeless = fit_ratings(*tallies(even | {(0, 2): {WIN: size}, (1, 2): {WIN: size}}))
    assert width(hopeless) > 500
    assert hopeless["high"] < others[0]["low"]
    assert width(others[0]) == pytest.approx(width(fit_ratings(*tallies(even))[0]), rel=0.1)


@pytest.mark.parametrize("size", [50, 10**13])
def test_all_wins_leave_the_gap_finite_and_uncertain(size):
    winner, loser = fit_ratings(*tallies({(0, 1): {WIN: size}}))
    assert loser["high"] < winner["low"]
    assert width(winner) > 0
    assert width(loser) > 500


@pytest.mark.parametrize("vector", [TIES, SPLIT])
@pytest.mark.parametrize("size", [100, 10**13])
def test_level_results_give_level_ratings_with_some_width(vector, size):
    for rating in fit_ratings(*tallies({(0, 1): {vector: size}})):
        assert rating["mean"] == pytest.approx(1500)
        assert width(rating) > 0


@pytest.mark.parametrize("deals", [0, 1, 4])
def test_too_few_deals_span_everything(deals):
    arguments = tallies({(0, 1): {WIN: deals}})
    assert [(r["low"], r["high"]) for r in fit_ratings(*arguments)] == [ANY_RATING] * 2
    expected = {(0, 1): {"mean": 1, "low": -1, "high": 1}} if deals else {}
    assert head_to_head(*arguments) == expected


def test_an_entrant_who_has_not_played_could_be_anything():
    arguments = tallies({(0, 1): {WIN: 600, LOSS: 400}, (0, 2): {}})
    played, _, absent = fit_ratings(*arguments)
    assert width(played) < 50
    assert (absent["low"], absent["high"]) == ANY_RATING
    assert list(head_to_head(*arguments)) == [(0, 1)]


def test_groups_that_never_met_cannot_be_ranked():
    results = {WIN: 6000, LOSS: 4000}
    assert min(map(width, fit_ratings(*tallies({(0, 1): results, (2, 3): results})))) > 1000


def test_head_to_head_is_per_seat_held_in_any_slot_order():
    pairs = head_to_head(*tallies({(1, 0, 1): {(60, 120, 0, 3, 0, 0): 10**13}}))
    assert pairs[0, 1]["mean"] == pytest.approx(2 / 3 - 1 / 6)
    assert 0 < width(pairs[0, 1]) < 1e-9


def test_head_to_head_widens_with_the_number_of_pairs():
    even = {WIN: 5000, LOSS: 5000}
    alone = head_to_head(*tallies({(0, 1): even}))
    of_three = head_to_head(*tallies({(0, 1): even, (0, 2): even, (1, 2): even}))
    assert width(of_three[0, 1]) / width(alone[0, 1]) == pytest.approx(2.394 / 1.960, rel=1e-3)


@pytest.mark.parametrize(
    ("wins", "circles"),
    [
        ([(0, 1), (1, 2), (0, 2)], []),
        ([(0, 2), (2, 1), (1, 0)], [[0, 2, 1]]),
        ([(0, 1), (1, 2), (2, 3), (3, 0), (3, 1)], [[1, 2, 3]]),
        ([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)], [[0, 1, 2], [3, 4, 5]]),
    ],
)
def test_one_shortest_circle_for_each_tangle(wins, circles):
    assert find_circles(head_to_head(*tallies({pair: {WIN: 50} for pair in wins}))) == circles


def test_a_doubtful_win_closes_no_circle():
    results = {(0, 1): {WIN: 50}, (1, 2): {WIN: 50}, (2, 0): {WIN: 26, LOSS: 24}}
    assert find_circles(head_to_head(*tallies(results))) == []
    assert find_circles({}) == []
