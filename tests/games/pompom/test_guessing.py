"""The history of turns, and the guesses at the rivals' hands that rest on it."""

import math
from collections import Counter
from itertools import combinations

import pytest
from scipy.stats import chisquare

import simulate
from simulate import pompom
from simulate.core.bits import count, each
from simulate.games.pompom import history
from simulate.games.pompom.actions import slot_of
from simulate.games.pompom.clues import CLUES, weigh_hand
from simulate.games.pompom.guessing import fitted_weights, swap_unseen
from tests.games.pompom import test_game
from tests.games.suite import match_of, traces, view_bytes, writable_copy

pytestmark = pytest.mark.usefixtures("unrecorded")


def log_odds(state, seat, hand):
    weights, terms = fitted_weights(), []
    weigh_hand(state, seat, hand, lambda clue, value: terms.append(weights[clue] * value))
    return sum(terms)


def test_there_is_a_weight_for_each_clue():
    assert fitted_weights().shape == (CLUES,)


def test_the_history_holds_the_last_turns_as_they_were_played():
    for game in traces(match_of(pompom, ["random", "greedy", "saboteur"]), 3):
        played = {}
        for state, action in zip(game.states, game.actions, strict=False):
            turns = range(-5, history.last_turn(state) + 1)
            found = {
                turn: (history.row_in(state, turn), history.slot_in(state, turn))
                for turn in turns
                if history.is_on_record(state, turn)
            }
            assert found == {turn: played[turn] for turn in turns if turn > max(state.turn - 32, 0)}
            if state.phase == pompom.TURN:
                played[state.turn] = state.row, slot_of(action)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_guess_is_a_whole_game_with_the_same_view(players):
    rng, changed = simulate.Rng(1), 0
    for game in traces(match_of(pompom, players // 2 * ["greedy", "random"]), 1):
        for state in game.states[:-1:3]:
            guess = writable_copy(pompom.GAME, state)
            swap_unseen(guess, rng, 3, fitted_weights(), 1.0)
            test_game.TestPomPom().check_position(guess)
            assert view_bytes(pompom.GAME, guess) == view_bytes(pompom.GAME, state)
            changed += list(guess.hands) != list(state.hands)
    assert changed > 5


def small_riddle():
    """A position near the end in which two rivals each hold something of few unseen cards."""
    for game in traces(match_of(pompom, ["greedy"], 3), 300):
        for state in game.states[:-1]:
            hidden = pompom.unseen(state)
            holders = [seat for seat in range(3) if state.hands[seat] & hidden]
            if count(hidden) == 4 and len(holders) == 2 and state.pile_size == 2:
                return writable_copy(pompom.GAME, state), hidden, holders
    pytest.fail("no such position came up")


@pytest.mark.slow
@pytest.mark.parametrize("trust", [0.0, 0.3])
def test_hands_come_up_as_often_as_their_clues_say(trust):
    state, hidden, (one, other) = small_riddle()

    def hands_of(seat, cards):
        size = count(state.hands[seat] & hidden)
        drawn = (sum(1 << card for card in own) for own in combinations(each(cards), size))
        return [state.known[seat] | own for own in drawn]

    odds = {
        (a, b): math.exp(trust * (log_odds(state, one, a) + log_odds(state, other, b)))
        for a in hands_of(one, hidden)
        for b in hands_of(other, hidden & ~a)
    }
    rng, found, guesses, weights = simulate.Rng(1), Counter(), 300, fitted_weights()
    for _ in range(guesses):
        swap_unseen(state, rng, 6, weights, trust)
        found[state.hands[one], state.hands[other]] += 1
    counts = [found[hands] for hands in odds]
    assert (
        chisquare(counts, [guesses * o / sum(odds.values()) for o in odds.values()]).pvalue > 1e-3
    )
    assert (chisquare(counts).pvalue < 1e-3) == (trust > 0)
