import numpy as np
import pytest

from simulate.stats.comparisons import crossing
from simulate.stats.seat_gap import SeatWins, seat_gap, seat_gap_change


def crossing_of(*means, among=1):
    line = [(value, {"mean": m, "low": m - 1, "high": m + 1}) for value, m in enumerate(means, 2)]
    return tuple(crossing(line, among).values())


def test_a_break_even_needs_evidence_on_both_sides_and_a_crossing_on_one():
    assert crossing_of(-3, -0.5, 1.5) == (3.25, 3.25, 2, 4)
    assert crossing_of(-3, -0.5, 1.5, among=100) == (None, 3.25, 2, None)
    assert crossing_of(-0.5, 0.5, 2) == (None, 2.5, None, 4)
    assert crossing_of(-0.5, 0.5) == (None, None, None, None)
    assert crossing_of(-2, 2, -2)[:2] == (None, None)


def seats(*chances, deals=1000):
    return SeatWins(np.random.default_rng(1).multinomial(deals, chances, 32), np.full(32, deals))


def test_the_gap_finds_a_seat_other_than_the_first_and_none_among_equals():
    unequal, equal = seats(0.251, 0.288, 0.248, 0.213), seats(0.25, 0.25, 0.25, 0.25)
    assert 0.055 < seat_gap(unequal)["low"] < 0.075 < seat_gap(unequal)["high"] < 0.09
    assert seat_gap(equal)["low"] == 0 < seat_gap(equal)["mean"]
    assert seat_gap_change(equal, unequal)["low"] > 0.04


def test_the_same_games_show_no_change_in_the_gap():
    same = seats(0.3, 0.3, 0.4)
    assert list(seat_gap_change(same, same).values()) == pytest.approx([0, 0, 0], abs=0.001)


def test_the_gap_with_one_seat_or_next_to_no_deals():
    assert seat_gap(seats(1.0)) == {"mean": 0, "low": 0, "high": 0}
    for deals in (0, 1):
        gap = seat_gap(SeatWins(np.array([[deals, 0]]), np.array([deals])))
        assert (gap["low"], gap["high"]) == (0, 1)
