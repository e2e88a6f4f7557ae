"""Proofs: of an opening by `prove`, and inside a search."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest

import simulate
from simulate import kit
from simulate.engine.proofs import prove
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources
from tests.games.classics.playing import Games
from tests.games.suite import match_of, traces, writable_copy
from tests.search import games
from tests.search.games import exact_payoffs
from tests.solved.nim import nim

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unrecorded", "here")]
large_nim = partial(nim, (6, 11, 13), fewest=0, most=15)
NIM, WALK, NOUGHTS = large_nim(), games.walk(), games.noughts_and_crosses()
MAZE = games.maze(players=(1, 2, 3), default_players=2)


def setup_of(game, players=None, **rules):
    spec = find_game(game) if isinstance(game, str) else game.GAME
    return set_up(spec, players or spec.default_players, rules, Sources())


@pytest.mark.parametrize("heaps", [(6, 11, 13), (6, 11, 12), (1, 2, 3), (15, 15, 1), (0, 0, 1)])
def test_nim_is_lost_exactly_where_the_heaps_cancel(heaps):
    a, b, c = heaps
    assert prove(setup_of(NIM, a=a, b=b, c=c)) == ((1, 0) if a ^ b ^ c else (0, 1))


def test_equal_positions_share_a_node_and_the_budget_holds():
    positions = 2 * 7 * 12 * 14
    assert prove(setup_of(NIM), positions) == (0, 1)
    assert prove(setup_of(NIM), positions // 4) is None


def test_noughts_and_crosses_is_a_draw():
    assert prove(setup_of(NOUGHTS)) == (0.5, 0.5)


@pytest.mark.parametrize(
    ("game", "players", "kinds"),
    [
        (MAZE, 1, 2),
        (MAZE, 2, 3),
        (MAZE, 3, 2),
        (games.maze(False, players=2, outcome="lowest"), 2, 3),
        (games.maze(False, players=2, outcome="chips"), 2, 4),
        (games.maze(False, players=2, outcome="cooperative"), 2, 2),
        (games.maze(False, players=4, teams=2), 4, 3),
    ],
    ids=["alone", "two", "three", "lowest", "chips", "cooperative", "teams"],
)
def test_a_proof_agrees_with_backward_induction(game, players, kinds):
    found = Counter()
    for plan in range(20):
        setup = setup_of(game, players, plan=plan, loops=plan % 2 == 1)
        exact, proved = exact_payoffs(setup), prove(setup)
        assert proved == exact or (players == 3 and proved is None)
        assert prove(setup, 8) in (None, exact)
        found[proved] += 1
    assert len(found.keys() - {None}) >= kinds


@pytest.mark.parametrize("compiled", [True, False])
def test_a_win_must_come_within_the_limit_of_steps(compiled):
    setup = setup_of(games.walk(compiled, max_steps=6))
    assert prove(setup) == (1,)
    late = writable_copy(setup.game, setup.start)
    late._steps = 1
    assert prove(replace(setup, start=late)) == (0,)


def test_positions_are_told_apart_by_the_turn_where_a_rule_reads_it():
    def by_round(state):
        return (state.turn - 1) // 2 % 2

    timed = large_nim(winner_of=by_round)
    setups = [setup_of(timed, a=1, b=b, c=c) for b in range(1, 4) for c in range(b, 5)]
    assert [prove(setup) for setup in setups] == [exact_payoffs(setup) for setup in setups]


@pytest.mark.parametrize("game", ["pig", "shut_the_box", "kuhn_poker", "goofspiel", "pompom"])
def test_nothing_is_proved_across_chance_or_secrets(game):
    assert prove(setup_of(game), 1000) is None


def test_a_roll_that_happens_to_win_proves_nothing():
    assert prove(setup_of(WALK)) == (1,)
    assert prove(setup_of(WALK, slip=True)) is None


def test_a_set_up_by_chance_proves_nothing():
    shuffled = kit.Variant("shuffled", large_nim(compiled=False))

    @shuffled.setup
    def setup(state, chance):
        state.heap[0], state.heap[1], state.heap[2] = chance.roll(), 0, 0

    assert prove(setup_of(shuffled)) is None


def test_choices_made_at_once_prove_nothing():
    class Pennies(kit.State):
        is_match: bool

    class Do(kit.Actions):
        show = kit.action(side=range(2))

    game = kit.Game("pennies", Pennies, Do, players=2, compiled=False)

    @game.legal
    def legal(view, allow):
        allow.all(Do.show)

    @game.reveal
    def reveal(state, choices):
        state.is_match, state.over = choices[0] == choices[1], True

    @game.won
    def won(state, seat):
        return state.is_match == (seat == 0)

    assert prove(setup_of(game)) is None


def test_search_takes_the_shortest_way_to_a_win():
    assert set(Games(WALK, ["ismcts"], 20).turns) == {7}  # the last step begins another turn


def test_search_does_not_dawdle_where_chance_prevents_a_proof():
    played = traces(match_of(WALK, ["ismcts"], slip=True), 30)
    actions = Counter(action for game in played for action in game.actions)
    assert actions[0] < actions[1] / 10


@pytest.mark.parametrize("rival", ["ismcts", "random"])
def test_search_wins_every_game_of_nim_as_the_second_player(rival):
    result = simulate.run(NIM, rival, "ismcts", seats="fixed", games=50, seed=1)
    assert result["seats"][1]["win_share"]["mean"] == 1


def test_search_puts_off_a_loss():
    """From two heaps of 5, only taking one match makes the game last ten moves."""
    played = traces(match_of(NIM, ["ismcts"], a=5, b=5, c=0), 5)
    assert {len(game.actions) for game in played} == {10}


def test_search_never_loses_at_noughts_and_crosses():
    shares = Games(NOUGHTS, ["ismcts", "flatmc"], 100).own_shares[0]
    assert shares.min() == 0.5
    assert shares.max() == 1


def test_proofs_mend_a_learned_player_that_knows_nothing():
    novice = simulate.learn(NIM, games=8, seed=1)["player"]
    lineup = "ismcts", f"{novice}:simulations=500"
    result = simulate.run(NIM, *lineup, seats="fixed", games=20, seed=1)
    assert result["seats"][1]["win_share"]["mean"] == 1
