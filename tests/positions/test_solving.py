"""`advise`, hints and `review` where the rest of a game can be solved, against other solvers."""

import json
from importlib import import_module

import pytest

import simulate
from reports.commands import story_of
from simulate.engine.position_codec import PositionCodec
from simulate.experiments.shared.position_files import typed_position
from simulate.kit import Actions, Game, State, action, number, option, per_seat
from tests.conftest import without_timing
from tests.solved import VALUES, file_of
from tests.solved.solvers import Rules, move_values

pytestmark = pytest.mark.slow

THIRTEEN = file_of("thirteen")


def values(result, key="win_share"):
    return {row["action"]: row[key]["mean"] for row in result["actions"]}


def level(result):
    return result["certainty"]["level"]


@pytest.mark.parametrize("name", ["thirteen", "piglet", "duel", "darts"])
def test_each_move_has_its_value_under_best_play(name):
    game = import_module(f"tests.solved.{name}").game
    exact, rules = move_values(game), Rules(game)
    codec, actions = PositionCodec(rules.setup), game.GAME.actions
    for position in [*exact][:: len(exact) // 12]:
        state = rules.state(position)
        state.turn = 1
        legal = (actions.nth_legal(state, index) for index in range(actions.count_legal(state)))
        worths = (1 - value if state.seat else value for value in exact[position])
        expected = dict(zip(map(rules.setup.action_name, legal), worths, strict=True))
        result = simulate.advise(game, typed_position(codec, state))
        assert level(result) == "proven"
        assert values(result) == pytest.approx(expected, abs=2e-5)
        assert expected[result["best"]] == pytest.approx(max(expected.values()), abs=2e-5)


def test_it_is_told_saved_and_repeated_as_proven(command, here):
    (here / "p.toml").write_text("seat = 0")
    told = command("advise", THIRTEEN, "p.toml", "--games", 4000, "--out", "a").stdout
    assert "Proven: “roll” is best, with a chance of winning of 43.3%," in told
    saved = json.loads((here / "a" / "summary.json").read_text())
    assert values(saved)["roll"] == pytest.approx(VALUES["thirteen"][0], abs=1e-5)
    assert "--with" not in saved["repeat"]
    assert without_timing(simulate.resume("a").summary) == without_timing(saved)


def test_a_review_and_a_hint_are_exact(here):
    moves = ["0: roll > total = 6 0", "0: roll > total = 10 0", "0: stand"]
    moves += ["1: roll > total = 10 6", "1: roll > total = 10 8", "1: stand"]
    (here / "g.toml").write_text(f"game = {json.dumps(THIRTEEN)}\nseat = 1\nmoves = {moves}")
    review = simulate.review("g.toml")
    (blunder,), (account,) = review["costliest"], review["accounts"]
    # From 8 against 10, three faces win, a 2 is worth a draw, and a 1 is worth 7/12.
    loss = pytest.approx((3 + 1 / 2 + 7 / 12) / 6, abs=1e-5)
    assert (level(review), review["games"]) == ("proven", 0)
    assert (blunder["step"], blunder["better"], blunder["loss"]["low"]) == (5, "roll", loss)
    assert -account["own_moves"]["mean"] == loss
    assert story_of(review.summary).findings[0].startswith("Proven: ")
    assert level(simulate.play(THIRTEEN, "random", seat=0, seed=1).hint()) == "proven"


def test_a_review_plays_on_only_before_the_part_that_is_solved(here, monkeypatch):
    monkeypatch.setattr("simulate.engine.exact._COMPILED_SIZE", (40, 1000))
    simulate.run(THIRTEEN, "random", games=40, seed=1, keep_games=False, out="r")
    index = next(i for i in range(40) if len(simulate.replay("r", i)[0].actions) >= 5)
    review = simulate.review("r", index, games=20, seed=1)
    assert level(review) == "unsettled" and review["solved_from"] > 0
    for row in review["chances"]:
        is_exact = row["win_share"]["low"] == row["win_share"]["high"]
        assert is_exact == (row["step"] >= review["solved_from"])


def gamble(players=1, outcome="highest"):
    """One decision, by seat 0. The lowest of two dice, or 2 points, or a way that is not listed."""

    class Purse(State):
        has_lottery = option(False, help="a draw from `random`")
        points = per_seat(0, 9)
        waited = number(0, 3)

    class Do(Actions):
        wait, settle, throw, lottery = action(), action(), action(), action()

    game = Game("gamble", Purse, Do, players=players, outcome=outcome, compiled=False)

    @game.legal
    def legal(view, allow):
        allow(Do.wait, when=view.waited < 3)
        allow(Do.settle)
        allow(Do.throw)
        allow(Do.lottery, when=view.has_lottery)

    @game.apply
    def apply(state, action, chance):
        state.waited, state.over = state.waited + (action == Do.wait), action != Do.wait
        if action == Do.throw:
            state.points[chance.below(state.players)] = min(chance.roll(6), chance.roll(6))
        elif action == Do.lottery:
            state.points[0] = int(chance.random() * 9)
        elif action == Do.settle:
            state.points[0] = 2

    @game.score
    def score(state, seat):
        return state.points[seat]

    return game


@pytest.mark.parametrize(("outcome", "best"), [("highest", "throw"), ("lowest", "settle")])
def test_points_count_the_right_way_and_the_sooner_of_equal_moves_is_best(outcome, best):
    result = simulate.advise(gamble(outcome=outcome), {"seat": 0})
    expected = {"settle": 2, "throw": 91 / 36}
    assert values(result, "score") == pytest.approx(expected | {"wait": expected[best]}, abs=1e-5)
    assert result["best"] == best


def test_a_game_for_the_win_has_the_scores_of_best_play_too():
    result = simulate.advise(gamble(players=2), {"seat": 0})
    assert values(result) == {"settle": 1, "wait": 1, "throw": 0.5}
    assert values(result, "score") == pytest.approx(
        {"settle": 2, "wait": 2, "throw": 91 / 72}, 1e-4
    )


@pytest.mark.parametrize(("players", "rules"), [(1, {"has_lottery": True}), (3, {})])
def test_chance_that_cannot_be_listed_or_a_third_side_leaves_it_unsettled(players, rules):
    result = simulate.advise(gamble(players), {"waited": 3}, rules=rules, games=4, seed=1)
    assert level(result) == "unsettled" and result["games"] > 0
