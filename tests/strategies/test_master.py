"""The learned players that ship. `test_built_in` pins their games."""

from importlib.resources import files

import pytest

import simulate
from simulate.engine.match import Match
from simulate.experiments.shared.fit import fit_warnings
from simulate.games.pompeji.options import EDITIONS
from simulate.loading.catalog import find_game, set_up
from simulate.loading.players import Roster
from simulate.loading.sources import Sources

pytestmark = [
    pytest.mark.usefixtures("unrecorded", "here"),
    pytest.mark.xdist_group("tests.strategies.test_built_in"),
]
both_games = pytest.mark.parametrize("name", ["pompom", "pompeji"])


@both_games
def test_it_is_small(name):
    assert len(files(f"strategies.{name}").joinpath("master.npz").read_bytes()) < 5_000_000


@both_games
def test_it_was_trained_for_every_player_count_and_edition_as_they_are_now(name):
    game = find_game(name)
    master = Roster(game, Sources()).player("master")

    def warnings(players, **rules):
        match = Match.of(set_up(game, players, rules, Sources()), [master] * players, 0)
        return [warning["message"] for warning in fit_warnings([match])]

    editions = [{"edition": edition} for edition in EDITIONS] if name == "pompeji" else [{}]
    assert not [w for n in game.players for rules in editions for w in warnings(n, **rules)]
    (warning,) = warnings(4, **({"omens": 3} if name == "pompeji" else {"penalty": 5}))
    assert f"pomsim learn {name} --from master --players 4 --rule" in warning


def test_it_says_when_the_board_is_new_to_it(here, command):
    command("export", "pompeji", "board.json")
    assert (
        simulate.run("pompeji", "master", games=1, rules={"board": "board.json"})["warnings"] == []
    )
    board = here / "board.json"
    board.write_text(board.read_text().replace('"tiles": 8', '"tiles": 9', 1))
    with pytest.warns(UserWarning, match="master was not trained for this board"):
        simulate.run("pompeji", "master", games=1, rules={"board": "board.json"})


@pytest.mark.parametrize(
    ("name", "players"), [("pompom", 2), ("pompom", 4), ("pompeji", 2), ("pompeji", 4)]
)
def test_it_beats_expert(name, players):
    games = 4000 if name == "pompom" else 400
    result = simulate.run(name, "master", *["expert"] * (players - 1), games=games, seed=1)
    assert result["strategies"][0]["win_share"]["low"] > 1 / players


@pytest.mark.slow
def test_a_pom_pom_learner_loses_the_habit_of_proposing():
    def proposals(player):
        games = (simulate.trace("pompom", player, deal=deal, seed=1) for deal in range(20))
        return sum(game.actions.count(simulate.pompom.PROPOSE) for game in games)

    learned = simulate.learn("pompom", games=3000, seed=1)["player"]
    assert proposals(f"{learned}:temperature=1") < proposals("random") / 3
