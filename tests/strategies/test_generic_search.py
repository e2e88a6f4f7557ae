"""`flatmc` and `ismcts` as every game of the kit has them, with random rollouts."""

from pathlib import Path

import numpy as np
import pytest

import simulate
from simulate import Rng, kit
from simulate.games.classics import four_in_a_row, goofspiel
from tests.conftest import covers
from tests.games.classics.playing import Games
from tests.games.suite import assert_matches_file, match_of, traces, view_bytes, writable_copy
from tests.kit.games import flood, partners

pytestmark = pytest.mark.slow

searchers = pytest.mark.parametrize("name", ["flatmc", "ismcts"])


def policy_of(game, text):
    return match_of(game, [text]).policies[0]


def lead(first, second):
    """In standard errors."""
    error = np.sqrt(first.var() / len(first) + second.var() / len(second))
    return (first.mean() - second.mean()) / error


# Each game compiles each search anew, so flatmc meets one game of each kind of outcome.
MATCHES = [
    ("pig", "ismcts", 60, "own_shares"),
    ("shut_the_box", "ismcts", 1500, "own_shares"),
    ("kuhn_poker", "ismcts", 1500, "own_scores"),
    ("kuhn_poker", "flatmc", 1500, "own_scores"),
    ("goofspiel", "ismcts", 100, "own_shares"),
    ("goofspiel", "flatmc", 100, "own_shares"),
    ("four_in_a_row", "ismcts", 50, "own_shares"),
    ("four_in_a_row", "flatmc", 50, "own_shares"),
    ("hearts", "ismcts", 100, "own_shares"),
    (partners.game, "ismcts", 1000, "own_shares"),
    (flood.game, "ismcts", 60, "own_shares"),
]


@pytest.mark.parametrize(("game", "name", "games", "aim"), MATCHES, ids=str)
def test_it_beats_random_clearly(game, name, games, aim):
    setup = match_of(game, ["random"]).setup
    sides = setup.sides if setup.outcome.competitive else 1
    player = f"{name}:simulations=150"
    lineup = ["random" if seat % sides else player for seat in range(setup.players)]
    searched, usual = Games(game, lineup, games), Games(game, ["random"], 20_000)
    assert lead(getattr(searched, aim)[0], getattr(usual, aim)[0]) > 4


def test_the_signatures_are_unchanged(unrecorded):
    """Folders that used a search can no longer be replayed once its line here changes."""
    lines = []
    for game, name, *_ in MATCHES:
        if isinstance(game, str):
            result = simulate.run(game, f"{name}:simulations=30", games=5, seed=1)
            lines.append(f"{result['digest']} {result['decisions']} {game} {name}\n")
    assert_matches_file("".join(lines), Path(__file__).with_name("generic_signatures.txt"))


def rack_after(columns, game=four_in_a_row.game):
    start = next(traces(match_of(game, ["random"]), 1)).states[0]
    state = writable_copy(game.GAME, start)
    for column in columns:
        game.GAME.rules.apply(state, four_in_a_row.Do.drop(int(column)))
    return state


@searchers
@pytest.mark.parametrize(("columns", "needed"), [("141414", 1), ("74747", 7), ("17273", 4)])
def test_it_takes_a_win_and_blocks_a_loss(name, columns, needed):
    budget = ":simulations=5000" if name == "flatmc" else ""  # it sees only the odds of a loss
    policy, state = policy_of("four_in_a_row", name + budget), rack_after(columns)
    assert {policy(state, Rng(key)) for key in range(10)} == {four_in_a_row.Do.drop(needed)}


@pytest.mark.parametrize(
    ("game", "name"), [("hearts", "ismcts"), ("goofspiel", "ismcts"), ("goofspiel", "flatmc")]
)
def test_its_choice_ignores_hidden_cards_and_sealed_bids(game, name):
    policy, match = policy_of(game, f"{name}:simulations=100"), match_of(game, ["random"])
    other_bids = 0
    for step, state in enumerate(next(traces(match, 1)).states[:-4:3]):
        other = kit.sample_world(state, Rng(step))
        assert bytes(other) != bytes(state)
        assert view_bytes(match.setup.game, other) == view_bytes(match.setup.game, state)
        assert policy(other, Rng(1)) == policy(state, Rng(1))
        other_bids += other._sealed[0] != state._sealed[0]
    assert other_bids or game == "hearts"


def test_it_plays_as_well_in_each_seat_where_all_choose_at_once():
    result = simulate.run("goofspiel", "ismcts:simulations=200", games=300, seed=1)
    assert covers(result["seats"][0]["win_share"], 0.5)


def bets(sure_chance, bold_chance):
    """Seat 0 bets once. A sure bet wins by 1 and loses by 50; a bold one the other way round."""

    class Table(kit.State):
        lead = kit.number(-50, 50)

    class Do(kit.Actions):
        sure, bold = kit.action(), kit.action()

    game = kit.Game("bets", Table, Do, compiled=False)

    @game.legal
    def legal(view, allow):
        allow(Do.sure)
        allow(Do.bold)

    @game.apply
    def apply(state, action, chance):
        luck, state.over = chance.random(), True
        if action == Do.sure:
            state.lead = 1 if luck < sure_chance else -50
        else:
            state.lead = 50 if luck < bold_chance else -1

    @game.score
    def score(state, seat):
        return 0 if seat else state.lead

    return game


@pytest.mark.parametrize(
    ("sure_chance", "bold_chance", "best"),
    [(1, 1, 1), (0, 0, 1), (0.5, 0.5, 1), (1, 0.95, 0), (0.6, 0.4, 0), (0.1, 0, 0)],
)
def test_it_takes_points_only_where_no_win_is_clearly_likelier(sure_chance, bold_chance, best):
    match = match_of(bets(sure_chance, bold_chance), ["ismcts"])
    assert {trace.actions[0] for trace in traces(match, 4)} == {best}


def test_it_plays_by_a_variants_scoring():
    fewest = kit.Variant("fewest", goofspiel.game, outcome="lowest")
    lineup = ["ismcts:simulations=150", "random"]
    usual, reversed_ = (Games(game, lineup, 100) for game in ("goofspiel", fewest))
    assert reversed_.own_shares[0].mean() > 0.7
    assert lead(*usual.own_scores) > 4
    assert lead(*reversed_.own_scores) < -4


@searchers
def test_it_refuses_a_game_whose_secret_it_cannot_guess(name):
    class Secret(kit.State):
        code = kit.hidden(kit.number(0, 9))

    secret = kit.Variant("secret", four_in_a_row.game, Secret)
    with pytest.raises(simulate.InputError, match=r"no way to guess code.*@game\.sample"):
        simulate.run(secret, [name, "random"], games=2)
