"""Views, worlds and streams are values, and no use of a public name crashes the interpreter."""

import copy
import gc
import pickle
import subprocess
import sys

import pytest

import simulate
from simulate import Rng, pompeji, pompom
from strategies import pompeji as pompeji_players
from strategies import pompom as pompom_players

pytestmark = pytest.mark.slow

games = pytest.mark.parametrize(
    ("game", "players"), [(pompom, pompom_players), (pompeji, pompeji_players)]
)


def kept_arguments(game, players):
    kept = []

    @simulate.strategy(game, compiled=False, other=players.greedy)
    def keeper(view, params, rng):
        kept.append((view, params, rng))
        return players.greedy(view, rng)

    simulate.trace(game, keeper, seed=1)
    gc.collect()
    return kept


@games
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_outlives_its_original(game, players, duplicate):
    view, _, rng = kept_arguments(game, players)[30]
    originals = [view, game.sample_world(view, Rng(1)), rng, view.rules, view.hand]
    texts, copies = list(map(repr, originals)), list(map(duplicate, originals))
    assert copies[:4] == originals[:4]
    game.play(originals[1], game.nth_legal(view, 0))
    rng.random()
    del view, rng, originals
    gc.collect()
    _litter = [bytearray(b"\xff" * size) for size in range(8, 4000, 8)]
    assert list(map(repr, copies)) == texts


def test_a_pickled_view_plays_in_another_process():
    saved = []
    for game, players in ((pompom, pompom_players), (pompeji, pompeji_players)):
        view, _, rng = kept_arguments(game, players)[30]
        saved.append((view, game.sample_world(view, Rng(1)), rng))
    script = """if True:
        import pickle, sys
        from strategies import pompeji, pompom
        saved = pickle.load(sys.stdin.buffer)
        for players, (view, world, rng) in zip((pompom, pompeji), saved):
            print(players.expert(view, rng), players.expert(world, rng), view.rules.players)
    """
    found = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(saved))
    expected = [
        (players.expert(view, rng), players.expert(world, rng), 4)
        for players, (view, world, rng) in zip(
            (pompom_players, pompeji_players), saved, strict=True
        )
    ]
    assert [tuple(map(int, line.split())) for line in found.splitlines()] == expected


@games
def test_a_view_made_by_hand_raises_where_it_would_crash(game, players):
    with pytest.raises(ValueError, match="from no game"):
        game.View().rules.players  # noqa: B018
    real = kept_arguments(game, players)[30][0]
    for values in ({}, {"rules": real.rules}):
        junk = game.View(players=10**6, seat=10**5, legal=7, phase=1, **values)
        with pytest.raises((ValueError, IndexError)):
            players.flatmc(junk, Rng())
    for values in ({"rules": 5}, {"rules": Rng()}, {"hand_size": real.rules}):
        with pytest.raises(TypeError):
            game.View(**values)
    with pytest.raises(TypeError, match="read-only"):
        game.View(rules=real.rules).rules.players = 99


def test_one_games_things_are_refused_by_the_other():
    view, params, rng = kept_arguments(pompom, pompom_players)[0]
    other = kept_arguments(pompeji, pompeji_players)[0][0]
    greedy = pompom_players.greedy.binding(pompom.GAME).policy({})
    with pytest.raises(simulate.InputError, match="plays Pompeji, not Pom Pom"):
        pompeji_players.greedy(view, rng)
    with pytest.raises(simulate.InputError, match="plays Pompeji, not Pom Pom"):
        pompom_players.flatmc(view, rng, rollout=pompeji_players.greedy)
    with pytest.raises(TypeError, match="another game"):
        greedy(other, rng)
    with pytest.raises(TypeError, match="for Pompeji"):
        pompeji_players.flatmc(other, rng, rollout=greedy)
    with pytest.raises(TypeError, match="read-only"):
        greedy.parameters = 8
    with pytest.raises(ValueError, match="has ended"):
        type(params.other)(entry=8, parameters=8)(view, rng)


@games
def test_a_finished_world_can_be_sampled_but_not_played(game, players):
    last = simulate.trace(game, "random", seed=1).states[-1]
    world = game.sample_world(last, Rng(1))
    assert game.is_over(world)
    with pytest.raises(ValueError, match="illegal"):
        game.play(world, game.PASS)
