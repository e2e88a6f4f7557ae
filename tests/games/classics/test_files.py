"""What holds for every classic."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

import simulate
from benchmarks.answers import CLASSICS
from simulate import Rng, kit
from tests.games.suite import assert_matches_file, match_of, traces, view_bytes

each_classic = pytest.mark.parametrize("name", CLASSICS)


def module_of(name):
    return import_module(f"simulate.games.classics.{name}")


@pytest.mark.parametrize(("name", "limit"), [("pig", 50), ("hearts", 150)])
def test_it_is_short(name, limit):
    assert len(inspect.getsource(module_of(name)).splitlines()) <= limit


@each_classic
def test_it_uses_only_public_names(name):
    public = {"simulate": {"ranged", "strategy"}, "simulate.kit": {*kit.__all__}}
    public["itertools"] = {"combinations"}
    for node in ast.walk(ast.parse(inspect.getsource(module_of(name)))):
        assert not isinstance(node, ast.Import)
        if isinstance(node, ast.ImportFrom):
            assert {alias.name for alias in node.names} <= public[node.module]
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")


@pytest.mark.parametrize(
    ("name", "count", "examples"),
    [
        ("pig", 2, {"roll", "hold"}),
        ("shut_the_box", 62, {"shut 2", "shut 1 3 4", "shut 1 2 4 5"}),
        ("kuhn_poker", 2, {"pass", "bet"}),
        ("leduc_poker", 3, {"fold", "call", "raise"}),
        ("goofspiel", 13, {"bid 1", "bid 13"}),
        ("four_in_a_row", 7, {"drop 1", "drop 7"}),
        ("hearts", 104, {"pass QS", "play 2C", "play TH"}),
        ("deck_builder", 69, {"play Mill", "buy Manor", "take Inn", "scrap Debt", "done"}),
    ],
)
def test_the_names_of_its_actions(name, count, examples):
    game = module_of(name).game.GAME
    names = {game.look.notation.action({}, action) for action in range(game.actions.size)}
    assert len(names) == count
    assert examples <= names


@pytest.mark.slow
@each_classic
def test_sampled_worlds_give_back_the_view(name):
    match, rng = match_of(name, ["random"]), Rng(3)
    game = match.setup.game
    for state in (state for found in traces(match, 4) for state in found.states[:-1:3]):
        world = kit.sample_world(state, rng)
        assert view_bytes(game, world) == view_bytes(game, state)
        # Nothing of the true state is left in it.
        assert bytes(kit.sample_world(world, Rng(1))) == bytes(kit.sample_world(state, Rng(1)))
        if name == "hearts":
            zones = *world.hand, *world.passed, *world.taken, world.trick
            assert sorted(card for zone in zones for card in zone) == list(range(52))


def test_the_signatures_are_unchanged(unrecorded):
    """A speed-up must leave this alone. A rule change must raise the game's version."""
    lines = []
    for name in CLASSICS:
        game = module_of(name).game.GAME
        lines.append(f"{name} version {game.version}")
        for rules in game.check_options:
            for players in sorted({game.players[0], game.players[-1]}):
                result = simulate.run(
                    name, "random", players=players, rules=rules, games=500, seed=1
                )
                lines.append(f"{result['digest']} {result['decisions']} {players} players {rules}")
    assert_matches_file("\n".join(lines) + "\n", Path(__file__).with_name("signatures.txt"))
