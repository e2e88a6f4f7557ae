"""Our games and OpenSpiel's, side by side: the mover and the legal actions at each step."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.referees import exploitability_of
from simulate.core.bits import each
from simulate.games.classics import four_in_a_row, hearts, kuhn_poker, leduc_poker
from simulate.kit.names import names_of
from tests.games.classics.playing import Games

pyspiel = pytest.importorskip("pyspiel")


def legal_in(state):
    """Straight from the mask, as `nth_legal` is slow in plain Python."""
    return [63 * word + bit for word, mask in enumerate(state._legal) for bit in each(mask)]


def side_by_side(module, name, games, chance_of, translate):
    """Returns our games, and OpenSpiel's results. `chance_of` has all of a game's chance."""
    contract, rival, theirs = module.game.GAME, pyspiel.load_game(name), []
    numbers = [
        translate(contract.look.notation.action({}, a)) for a in range(contract.actions.size)
    ]
    steps = []

    def note(state, action):
        chance = chance_of(state) if state._steps == 0 else None
        steps.append((chance, state.seat, legal_in(state), action))

    ours = Games(module.game, ["random"], games, watch=note)
    for chance, seat, legal, action in steps:
        if chance is not None:
            theirs.append(rival.new_initial_state())
            outcomes = iter(chance)
        while theirs[-1].is_chance_node():
            theirs[-1].apply_action_with_legality_check(next(outcomes))
        assert theirs[-1].current_player() == seat
        assert theirs[-1].legal_actions() == sorted(numbers[number] for number in legal)
        theirs[-1].apply_action(numbers[action])
    assert len(theirs) == games
    assert all(state.is_terminal() for state in theirs)
    return ours, np.array([state.returns() for state in theirs]).T


def test_hearts():
    def their_card(name):
        return 4 * "23456789TJQKA".index(name[-2]) + "CDHS".index(name[-1])

    cards, directions = [their_card(name) for name in names_of(hearts.CARDS)], Counter()

    def chance_of(state):
        directions[state.passing] += 1
        dealt = (card for round_ in zip(*state.hand, strict=True) for card in round_)
        return [state.passing, *(cards[card] for card in dealt)]

    ours, returns = side_by_side(hearts, "hearts", 3000, chance_of, their_card)
    assert (ours.scores == 26 - returns).all()
    assert ((ours.shares > 0) == (returns == returns.max(axis=0))).all()
    assert all(abs(directions[direction] - 750) < 90 for direction in range(4))
    assert (ours.scores.sum(axis=0) == 78).sum() > 10  # the moon was shot


def test_four_in_a_row():
    ours, returns = side_by_side(
        four_in_a_row, "connect_four", 5000, lambda state: [], lambda name: int(name[-1]) - 1
    )
    assert (2 * ours.shares - 1 == returns).all()
    assert (returns[0] == 0).sum() > 3  # draws


def test_kuhn_poker():
    def chance_of(state):
        return [hand.top() for hand in state.hand]

    ours, returns = side_by_side(kuhn_poker, "kuhn_poker", 3000, chance_of, ["pass", "bet"].index)
    assert (ours.scores == returns).all()


def test_leduc_poker():
    def chance_of(state):
        """OpenSpiel tells the two cards of a rank apart."""
        ranks = [*(hand.top() for hand in state.hand), state.deck.top()]
        return [2 * rank + ranks[:place].count(rank) for place, rank in enumerate(ranks)]

    names = ["fold", "call", "raise"]
    ours, returns = side_by_side(leduc_poker, "leduc_poker", 3000, chance_of, names.index)
    assert (ours.scores == returns).all()
    assert {0, 13, -13} <= {*returns[0]}


def test_random_play_in_leduc_poker_is_exploitable_by_its_known_amount():
    def uniform(state):
        return dict.fromkeys(legal_in(state), 1 / len(legal_in(state)))

    assert exploitability_of(leduc_poker.game.GAME, uniform) == pytest.approx(2.37, abs=0.005)
