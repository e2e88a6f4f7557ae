import pytest

import simulate
from simulate import Rng, pompeji, pompom
from simulate.games.pompeji.pieces import ask, put
from simulate.games.pompom.rules import begin_turn
from simulate.games.pompom.state import MARKET_CARD
from tests.games.suite import match_of, traces, view_bytes, writable_copy

searchers = pytest.mark.parametrize("name", ["flatmc", "ismcts"])


def policy_of(game, text):
    return match_of(game, [text]).policies[0]


def last_turn_of_pompom():
    """Seat 1 has sold 7. Only the 6 in the row makes a basket that beats it."""
    state = writable_copy(pompom.GAME, match_of(pompom, ["random"], players=2).setup.start)
    state.markets_held, state.pile_size, state.turn = 2, 2, 40
    state._dealt = True
    state.pile[0], state.pile[1] = MARKET_CARD, pompom.fruit(pompom.WINTER, 1)
    state.hands[0] = state.known[0] = 1 << pompom.fruit(pompom.SPRING, 5)
    state.hand_size[0] = 1
    state.row = sum(1 << pompom.veg(pompom.SPRING, value) for value in (1, 6))
    state.row |= sum(1 << pompom.veg(pompom.AUTUMN, value) for value in (5, 6))
    state.sold[1] = 1 << pompom.fruit(pompom.SUMMER, 3) | 1 << pompom.veg(pompom.SUMMER, 4)
    state.sold_seasons[1] = 1 << pompom.SUMMER
    state.compost = 2**52 - 1 - state.hands[0] - state.row - state.sold[1] - (1 << state.pile[1])
    begin_turn(state, 0)
    return pompom, state, pompom.take(pompom.veg(pompom.SPRING, 6))


def last_move_of_pompeji():
    """Seat 0 needs one more piece saved, and only that on b2 has a crowd to carry it out."""
    first = next(traces(match_of(pompeji, ["random"], players=2), 1)).states[0]
    state = writable_copy(pompeji.GAME, first)
    state.eruption_turn, state.turn, state.tiles_left, state.moves_made = 1, 46, 0, 1
    for kind in range(len(state.bag)):
        state.bag[kind] = 0
    for seat, names in enumerate((["b1", "b2", "d5", "h4"], ["b2", "b2"])):
        for name in names:
            put(state, seat, pompeji.square(name))
        state.in_city[seat], state.saved[seat] = len(names), 3
    ask(state, pompeji.FROM)
    return pompeji, state, pompeji.move_from(pompeji.square("b2"))


@searchers
@pytest.mark.parametrize("position", [last_turn_of_pompom, last_move_of_pompeji])
def test_it_finds_the_one_winning_move(name, position):
    """With random rollouts, so that no heuristic can find the move for it."""
    game, state, winning = position()
    assert game.count_legal(state) >= 5
    policy = policy_of(game, f"{name}:rollout=random,simulations=2000")
    assert {policy(state, Rng(key)) for key in range(10)} == {winning}


@searchers
@pytest.mark.parametrize("game", [pompom, pompeji])
def test_its_choice_ignores_where_the_hidden_cards_are(name, game):
    policy = policy_of(game, f"{name}:rollout=random,simulations=100")
    states = next(traces(match_of(game, ["random"], seed=5), 1)).states[:-12:5]
    for step, state in enumerate(states):
        permuted = game.sample_world(state, Rng(step))
        assert bytes(permuted) != bytes(state)
        assert view_bytes(game.GAME, permuted) == view_bytes(game.GAME, state)
        assert policy(permuted, Rng(1)) == policy(state, Rng(1))


@searchers
def test_a_larger_budget_plays_better(name):
    budgets = [f"{name}:rollout=random,simulations={n}" for n in (400, 10)]
    result = simulate.run("pompom", budgets, games=100, seed=1)
    assert result["strategies"][0]["win_share"]["low"] > 0.5


@pytest.mark.parametrize(("game", "games"), [("pompom", 2000), ("pompeji", 400)])
def test_the_lower_rungs_of_the_ladder_hold(game, games):
    for player, weaker, bar in (("greedy", "random", 0.95), ("expert", "greedy", 0.35)):
        result = simulate.run(game, player, *[weaker] * 3, games=games, seed=1)
        assert result["strategies"][0]["win_share"]["low"] > bar
