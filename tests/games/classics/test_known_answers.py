from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from benchmarks.validation.pig import GOAL, holding_at, solve_pig
from simulate import strategy
from simulate.games.classics import kuhn_poker, leduc_poker, pig, shut_the_box
from tests.games.classics.playing import Games, assert_mean
from tests.games.classics.solvers import box_chance, sets_that_fit
from tests.solved.solvers import sequence_form

ALL_TILES = frozenset(range(1, 10))


@pytest.fixture(scope="module")
def best_pig():
    return solve_pig(None, None)


def pig_player(holds):
    bits = np.packbits(holds, axis=-1, bitorder="little")

    @strategy(pig.game)
    def from_table(view, params, rng):
        byte = bits[view.banked[view.seat], view.banked[1 - view.seat], view.at_risk // 8]
        return pig.Do.hold if byte >> view.at_risk % 8 & 1 else pig.Do.roll

    assert holds.shape == (GOAL,) * 3
    return from_table


def over_both_seats(starts):
    return (starts[0] + 1 - starts[1]) / 2


def against_hold_at(player):
    return Games("pig", [player, "hold_at"], 300_000).own_shares[0]


def test_pig_hold_at_against_itself():
    starts, _ = solve_pig(holding_at(20), holding_at(20))
    assert starts[0] == pytest.approx(0.53470, abs=5e-6)
    assert_mean(Games("pig", ["hold_at"], 300_000).shares[0], starts[0])


def test_pig_best_play_against_itself_and_against_hold_at(best_pig):
    starts, holds = best_pig
    assert starts[0] == pytest.approx(0.53059, abs=5e-6)
    best = pig_player(holds[0])
    assert_mean(Games("pig", [best], 300_000).shares[0], starts[0])
    share = over_both_seats(solve_pig(holds[0], holding_at(20))[0])
    assert share == pytest.approx(0.5399, abs=5e-5)
    assert_mean(against_hold_at(best), share)


def test_pig_best_reply_to_hold_at():
    starts, holds = solve_pig(None, holding_at(20))
    assert over_both_seats(starts) == pytest.approx(0.5549, abs=5e-5)
    assert_mean(against_hold_at(pig_player(holds[0])), over_both_seats(starts))


def test_shut_the_box_at_random():
    exact = box_chance(ALL_TILES, fmean)
    assert exact == pytest.approx(0.02039, abs=5e-6)
    games = Games("shut_the_box", ["random"], 200_000)
    assert_mean(games.shares[0], exact)
    assert ((games.scores == 0) == (games.shares == 1)).all()


def test_shut_the_box_with_best_play():
    exact = box_chance(ALL_TILES, max)
    assert exact == pytest.approx(0.07143, abs=5e-6)
    table = np.zeros((2**9, 13), np.int64)
    for tiles in (frozenset(c) for size in range(1, 10) for c in combinations(ALL_TILES, size)):
        for total in range(2, 13):
            if sets := sets_that_fit(tiles, total):
                chances = [box_chance(tiles - set(chosen), max) for chosen in sets]
                name = " ".join(map(str, sets[np.argmax(chances)]))
                table[sum(1 << tile - 1 for tile in tiles), total] = shut_the_box.SETS[name]

    @strategy(shut_the_box.game)
    def best(view, params, rng):
        standing = sum(1 << tile for tile in view.open)
        return shut_the_box.Do.shut(table[standing, view.dice[0] + view.dice[1]])

    assert_mean(Games("shut_the_box", [best], 200_000).shares[0], exact)


def test_kuhn_poker_at_random():
    games = Games("kuhn_poker", ["random"], 400_000)
    assert_mean(games.scores[0], 1 / 8)
    assert not games.scores.sum(axis=0).any()


def test_kuhn_poker_in_equilibrium():
    # The chance of a bet by card: to open, after a pass, after a bet, after a pass and a bet.
    bets = np.array([[0, 0, 0], [1 / 3, 0, 1], [0, 1 / 3, 1], [0, 1 / 3, 1]])

    @strategy(kuhn_poker.game)
    def equilibrium(view, params, rng):
        moment = view.turn - 1 + (view.stake[1 - view.seat] == 2)
        is_betting = rng.random() < bets[moment, view.hand.top()]
        return kuhn_poker.Do.bet if is_betting else kuhn_poker.Do.pass_

    assert_mean(Games("kuhn_poker", [equilibrium], 400_000).scores[0], -1 / 18)


def test_leduc_poker_in_equilibrium():
    """The linear program also makes sure that the view keeps all of the betting."""
    assert sequence_form(leduc_poker.game) == pytest.approx(-0.0856, abs=5e-5)


def test_goofspiel_match_leads_random_by_28_points():
    assert sum(prize * ((prize - 1) - (13 - prize)) for prize in range(1, 14)) == 28 * 13
    games = Games("goofspiel", ["match", "random"], 100_000)
    assert_mean(games.own_scores[0] - games.own_scores[1], 28)


def test_goofspiel_discards_tied_prizes():
    assert not Games("goofspiel", ["match"], 100).scores.any()


def test_four_in_a_row_at_random():
    games = Games("four_in_a_row", ["random"], 200_000)
    assert_mean(games.shares[0], 0.555, known_from=200_000, rounding=0.0005)
    assert_mean(games.shares[0] == 0.5, 0.0025, known_from=200_000, rounding=0.00005)
    assert_mean(games.turns, 21.4, known_from=20_000, rounding=0.05)


def test_hearts_at_random():
    games = Games("hearts", ["random"], 60_000)
    assert_mean(games.scores.mean(axis=0), 6.63, known_from=60_000, rounding=0.005)
    # 52 plays, and 12 cards passed in three games of four: a standard error of 0.02.
    assert games.decisions == pytest.approx(61, abs=0.075)
