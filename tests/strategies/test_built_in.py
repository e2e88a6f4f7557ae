"""What every strategy of Pom Pom and Pompeji inherits. A new one is tested once it is listed."""

from pathlib import Path

import pytest

import simulate
from simulate import Rng
from simulate.kit.strategy import Strategy
from simulate.loading.catalog import built_in, find_game
from tests.games.suite import assert_matches_file

EVERY = [(game, name) for game in ("pompom", "pompeji") for name in built_in(find_game(game))]
every_strategy = pytest.mark.parametrize(("game", "name"), EVERY)
pytestmark = pytest.mark.usefixtures("unrecorded")


def quick(game, name):
    """The strategy with a small budget if it searches, and how many games it can afford."""
    strategy = built_in(find_game(game))[name]
    if name == "master":
        return strategy, {"simulations": 0}, 40
    searches = "simulations" in strategy.parameters
    return strategy, {"simulations": 8} if searches else {}, 4 if searches else 200


@every_strategy
def test_it_is_documented(game, name):
    assert len(built_in(find_game(game))[name].description) > 20


@pytest.mark.slow
@every_strategy
def test_it_is_legal_and_repeats_under_all_rules(game, name):
    strategy, given, games = quick(game, name)
    report = simulate.check(game, (strategy, given), games=games // 4, seed=1)
    assert report["problems"] == []
    assert len(report["checks"]) >= 15


@every_strategy
def test_it_is_legal_at_the_ends_of_its_ranges(game, name):
    strategy, given, games = quick(game, name)
    ranged = {n: p for n, p in strategy.parameters.items() if p.low is not None}
    for end in ("low", "high"):
        values = {n: getattr(parameter, end) for n, parameter in ranged.items()} | given
        assert (
            simulate.run(game, (strategy, values), "random", games=games, seed=1)["games"] == games
        )


@pytest.mark.slow
@every_strategy
def test_its_source_plays_alike_as_plain_python(game, name):
    strategy, given, _ = quick(game, name)
    plain = Strategy(
        strategy.game, strategy.function, strategy.parameters, False, strategy.is_scorer
    )
    given = dict.fromkeys(given, 2)
    found = simulate.trace(game, (strategy, given), "random", seed=3)
    assert not found.fault
    if not given:
        assert simulate.trace(game, plain, "random", seed=3).actions == found.actions
        return
    # As Python, a search takes too long for a whole game.
    for step, state in list(enumerate(found.states[:-1]))[::11]:
        streams = Rng(step), Rng(step)
        assert strategy(state, streams[0], **given) == plain(state, streams[1], **given)
        assert streams[0] == streams[1]


@pytest.mark.parametrize(("game", "name"), [pair for pair in EVERY if pair[1] != "random"])
def test_it_beats_random(game, name):
    strategy, given, games = quick(game, name)
    result = simulate.run(game, (strategy, given), "random", games=max(games, 40), seed=1)
    assert result["strategies"][0]["win_share"]["low"] > 0.5


def test_the_signatures_are_unchanged():
    """Folders that used a strategy can no longer be replayed once its line here changes."""
    lines = []
    for game, name in EVERY:
        strategy, given, games = quick(game, name)
        result = simulate.run(game, (strategy, given), games=games, seed=1)
        lines.append(f"{result['digest']} {game} {name}\n")
    assert_matches_file("".join(lines), Path(__file__).with_name("signatures.txt"))


@pytest.mark.parametrize(
    ("game", "weights", "players", "rules", "digest"),
    [
        ("pompom", "denial=1,arming=1.5,waste_turn=-2", 5, {"row_size": 6}, "b0aa73755fe04846"),
        ("pompom", "denial=0,arming=0,agree_below=3", 2, {"penalty": 0}, "f639d5dad1aba807"),
        (
            "pompeji",
            "per_death=-0.1,per_relative=1.2",
            3,
            {"edition": "amigo-2004"},
            "c7bfdf25ddc86367",
        ),
        ("pompeji", "fickle=-0.1,creep=0", 2, {"edition": "mayfair-2013"}, "4fbabb6772c028be"),
    ],
)
def test_an_experts_short_cuts_hold_far_from_its_defaults(game, weights, players, rules, digest):
    """These digests are of experts that price every move in full."""
    result = simulate.run(
        game, f"expert:{weights}", players=players, rules=rules, games=300, seed=1
    )
    assert result["digest"] == digest
