"""Who plays on for `advise`, hints and `review`, in a game that is too large to solve."""

import json

import numpy as np
import pytest

import simulate
from reports.commands import story_of
from simulate.core.listener import Listener
from simulate.engine import forks
from simulate.experiments.advise import EFFORT, Advise
from simulate.experiments.review.economy import Economy, economy_for
from simulate.experiments.review.findings import Decision
from simulate.experiments.shared.execution import execute
from simulate.experiments.shared.request import Request
from simulate.kit import Actions, Game, State, action, number, option, private
from tests.conftest import covers, without_timing
from tests.kit.knowing import HEADER
from tests.play.games import DUEL
from tests.solved import file_of

pytestmark = pytest.mark.slow

NIM = file_of("nim")
HEAPS = {"heap": [0, 2, 7]}  # only "take 2 5" wins, and after "take 1 2" the rival takes all


@pytest.fixture(autouse=True)
def nothing_is_solved(monkeypatch):
    """So that small games can stand in for large ones."""
    monkeypatch.setattr("simulate.experiments.shared.judging.solved", lambda starts: [])


WITH_A_WALKER = """
    from simulate import kit
    from tests.positions.test_judging import cliff

    game = kit.Variant("walked", cliff())
    WALK, LEAN, PUSH = range(3)

    @strategy(game)
    def walker(view, params, rng):
        return PUSH if view.is_leaning and {pushes} else WALK
"""


def values(result):
    return {row["action"]: row["win_share"]["mean"] for row in result["actions"]}


def judge(result):
    return result["strategies"][0]["name"]


def cliff(scores_early=True):
    """A long walk with a secret, so that nothing is proved. Whoever leans can be pushed off."""

    class Path(State):
        length = option(60, 2, 99, "steps to a draw")
        edge = option(0, 0, 99, "the last step at which one may lean")
        secret = private(number(0, 1))
        walked = number(0, 99)
        is_leaning: bool
        fallen = number(-1, 1, start=-1)

    class Do(Actions):
        walk, lean, push = action(), action(), action()

    game = Game("cliff", Path, Do, compiled=False)

    @game.sample
    def sample(state, chance):
        state.secret[1 - state.seat] = chance.below(2)

    @game.legal
    def legal(view, allow):
        allow(Do.walk)
        allow(Do.lean, when=view.walked <= view.edge)
        allow(Do.push, when=view.is_leaning)

    @game.apply
    def apply(state, action):
        state.walked, state.is_leaning = state.walked + 1, action == Do.lean
        if action == Do.push:
            state.fallen = 1 - state.seat
        state.over = action == Do.push or state.walked == state.length
        state.end_turn()

    @game.won
    def won(state, seat):
        assert scores_early or state.over
        return state.fallen == 1 - seat

    return game


def test_a_move_that_loses_at_once_is_worth_nothing(command, here):
    (here / "p.toml").write_text("heap = [0, 2, 7]")
    told = command("advise", NIM, "p.toml", "--games", 50, "--out", "a").stdout
    summary = json.loads((here / "a" / "summary.json").read_text())
    assert values(summary) == {move: move == "take 2 5" for move in values(summary)}
    assert "With a computer search playing on" in told and "hold for a search" in told
    assert told.count(judge(summary)) == 1
    at_random = simulate.advise(NIM, HEAPS, player="random", seed=1)
    assert judge(at_random) == "random" and values(at_random)["take 1 2"] > 0.3


def test_a_hint_and_a_review_rest_on_search():
    game = simulate.play(NIM, "ismcts", seat=0, seed=1, rules={"a": 1, "b": 2, "c": 7})
    hint = game.hint(games=20)
    assert judge(hint).startswith("ismcts") and hint["best"] == "take 2 4"
    assert sorted(values(hint).values()) == [0] * 9 + [1]
    while not game.over:
        game.move(game.legal[0])
    review = game.review(games=20, seed=1)
    (blunder,) = review["costliest"]
    assert judge(review).startswith("ismcts")
    assert (blunder["step"], blunder["better"], blunder["loss"]["mean"]) == (0, "take 2 4", 1)


def test_with_dice_a_last_turn_gets_the_value_of_best_play():
    """From 8 against 10, three faces win, a 2 is worth a draw, and a 1 is worth 7/12."""
    position = {"seat": 1, "total": [10, 8]}
    result = simulate.advise(file_of("thirteen"), position, games=10_000, seed=1)
    assert covers(result["actions"][0]["win_share"], (3 + 1 / 2 + 7 / 12) / 6)
    assert values(result)["stand"] == 0


@pytest.mark.parametrize("scores_early", [True, False])
def test_a_long_game_gets_a_lookahead_if_its_rules_can_score_it_early(scores_early):
    result = simulate.advise(cliff(scores_early), {"seat": 0}, games=4, seed=1)
    assert ("lookahead" in judge(result)) == scores_early
    assert values(result) == {"walk": 0.5, "lean": 0}


def test_play_outs_never_claim_the_chance_in_the_game(command, here):
    (here / "p.toml").write_text("heap = [0, 2, 7]")
    told = " ".join(
        command("advise", NIM, "p.toml", "--with", "random", "--games", 999).stdout.split()
    )
    assert (
        "Unsettled: If the computer player “random” plays on, “" in told
        and "another move may be best" in told
    )


@pytest.mark.parametrize(("pushes", "beaten"), [(True, None), (False, "walker")])
def test_a_games_own_strategy_judges_unless_search_beats_it(pushes, beaten, write):
    game, rules = write(WITH_A_WALKER.format(pushes=pushes)), {"length": 4}
    result = simulate.advise(game, {"seat": 0}, rules=rules, games=4, seed=1)
    assert result["certainty"] == {"level": "unsettled", "beaten": beaten}
    assert judge(result).startswith("ismcts" if beaten else "walker")
    assert values(result) == {"walk": 0.5, "lean": 0}


def test_a_long_review_in_plain_python_covers_the_whole_game(write, monkeypatch):
    monkeypatch.setattr("simulate.experiments.review.experiment._EFFORTS", (0, 0.1, 0.1, 0.2, 0.1))
    table = write(WITH_A_WALKER.format(pushes=True)), "walker"
    game, parts = simulate.play(*table, seat=0, seed=1, rules={"edge": 99}), []
    while not game.over:
        game.move("walk")
    monkeypatch.setattr(Listener, "part_done", lambda _, part: parts.append(part))
    review = game.review("walker", seed=1)
    steps = sorted({row["step"] for row in review["chances"]})
    assert steps[0] == 0 and steps[-1] > 40 and len({*np.diff(steps)}) == 1
    assert sorted(steps + review["skipped"]) == list(range(0, 60, 2))
    assert review["decisions"] < 4000  # to play on once from each step would take 1,830
    assert review["accounts"][0]["other_moves"] is None
    told = " ".join(story_of(review.summary).findings)
    assert f"To judge all 30 decisions would take too long, so {len(steps)} were" in told
    assert parts == sorted(parts) and parts[0] == 0 and 0.79 < parts[-1] <= 1


@pytest.mark.parametrize(
    ("effort", "economy"),
    [(160, Economy()), (80, Economy(False, 8)), (40, Economy(False, 4)), (20, Economy(False, 2))],
)
def test_a_review_saves_on_all_else_before_it_leaves_a_decision_out(effort, economy):
    decision = Decision({"step": 0, "seat": 0}, {"a": 0, "b": 1}, 0, True, False, None)
    assert economy_for([(decision, 15)], 15, effort) == economy


def test_play_outs_that_spare_the_ledgers_are_the_same_games(write, monkeypatch):
    position = simulate.Position(write(DUEL, "duel.py", HEADER), seed=1)
    run_forks, needs = forks.run_forks, set()

    def followed(match, kernel, trials, start, stop):
        needs.add(trials.needs_knowledge)
        trials.needs_knowledge = True
        return run_forks(match, kernel, trials, start, stop)

    spared = position.advise("random", games=30, seed=1)["actions"]
    monkeypatch.setattr(forks, "run_forks", followed)
    assert position.advise("random", games=30, seed=1)["actions"] == spared and needs == {False}


def test_a_saved_run_that_names_no_player_goes_on_at_random(here):
    own = {"position": HEAPS, "player": None, "seconds": None, "effort": EFFORT}
    options = {"games": 50, "seed": 1, "out": "old"}
    execute(Advise(Request.new("advise", NIM, options, **own)), options)
    whole = simulate.advise(NIM, HEAPS, player="random", games=100, seed=1)
    assert simulate.resume("old", games=100)["actions"] == whole["actions"]


def test_a_saved_run_goes_on_with_its_search(here):
    simulate.advise(NIM, HEAPS, games=10, seed=1, out="new")
    whole = simulate.advise(NIM, HEAPS, games=20, seed=1)
    assert without_timing(simulate.resume("new", games=20).summary) == without_timing(whole.summary)
