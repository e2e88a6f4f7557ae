"""`balance`: it finds the change that is known to be right, or says that there is none."""

import json
import shlex

import pytest

import reports
import simulate
from simulate import InputError
from simulate.core.game import Outcome
from simulate.experiments.balance.goals import goals_of
from tests.conftest import covers, without_timing
from tests.experiments import dice
from tests.reports.results import estimate, findings_of, interrupted, printed
from tests.solved import VALUES, file_of
from tests.studies import market
from tests.studies.conftest import STALLS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("here", "unrecorded"),
    pytest.mark.xdist_group("studies"),
]


def balanced(*strategy, **options):
    return simulate.balance(
        STALLS, *strategy or ["perfect"], **{"train": 0, "games": 64_000, "seed": 1} | options
    )


@pytest.mark.parametrize(("players", "best"), [(2, "0/4"), (3, "0/4/4")])
def test_it_finds_the_head_start_that_undoes_a_bonus(players, best):
    result = balanced(vary="start_points", rules={"bonus": 4}, players=players, games=200_000)
    assert (result["best"], result["met"]) == ({"start_points": best}, True)
    assert "Give the second a head start of 4 points" in findings_of(result.summary)[0]
    assert result["before"]["seat_gap"]["low"] > 0.3
    assert result["after"]["seat_gap"]["low"] == 0
    games = sorted(row["games"] for row in result["tried"])
    assert games[-1] == 16 * games[len(games) // 2]


def test_its_player_adapts_and_its_rule_text_can_be_pasted(command):
    words = "--vary", "bonus=0..9", "--rule", "bonus=5", "--train", 8000, "--games", 20_000
    found = json.loads(
        command("balance", STALLS, *words, "--seed", 1, "--out", "b", "--json").stdout
    )
    assert (found["best"], found["rule_text"], found["adapted_games"]) == (
        {"bonus": 0},
        "--rule bonus=0",
        8000,
    )
    again = json.loads(
        command(
            "run",
            STALLS,
            "b",
            *shlex.split(found["rule_text"]),
            "--games",
            4000,
            "--json",
            "--no-report",
        ).stdout
    )
    assert again["warnings"] == []
    assert again["metrics"][0]["value"]["mean"] > 0.9


@pytest.mark.parametrize(
    ("goals", "best"),
    [
        ("turns<=9", {"rounds": 4, "reward": 3}),
        (["fair", "turns = 20"], {"rounds": 10, "reward": 3}),
        ("score>=44, turns<13", {"rounds": 6, "reward": 4}),
        ("Hit Rate >= 90%", {"rounds": 6, "reward": 3}),
        ("skill<0.02", {"rounds": 6, "reward": 0}),
    ],
)
def test_it_prefers_the_smallest_change(goals, best):
    result = balanced(vary={"rounds": None, "reward": "0..6"}, goals=goals)
    assert (result["best"], result["met"]) == (best, True)


def test_where_nothing_meets_the_goals_it_shows_the_trade_off():
    result = balanced(vary="rounds", goals=["turns<=6", "score>=50"])
    assert not result["met"]
    frontier = {row["changes"] for row in result["tried"] if row["trade_off"]}
    assert frontier == {"no change", *(f"rounds={n}" for n in (3, 4, 5, 7, 8))}
    text = printed(result.summary)
    assert "as perfect plays it, no setting was found" in text
    assert "To come nearest, change “sales that each seat makes” from 6" in " ".join(text.split())
    assert "The trade-off" in text


def test_it_reaches_a_co_operative_win_rate():
    # Both must roll above 2: 4/9 without a bonus, 25/36 with 1, and always with 2.
    options = {"goals": "win_rate=70%±8%", "train": 0, "games": 1600, "seed": 1}
    result = simulate.balance(f"{dice.__file__}::together", "bold", vary="bonus", **options)
    assert (result["best"], result["met"]) == ({"bonus": 1}, True)
    assert covers(result["after"]["win_rate"], 25 / 36)
    assert "goal_1" in reports.figures(result)


def test_it_varies_the_board_for_a_goal_on_each_row_of_a_statistic():
    goal, vary = "gates.open_turns>=5", {"board.vents.c*.tiles": "0,8"}
    result = simulate.balance(
        "pompeji", "greedy", vary=vary, goals=[goal, "turns<=57"], train=0, games=2000, seed=1
    )
    assert result["best"].keys() == {"board.vents.coin.tiles", "board.vents.column.tiles"}
    assert result["after"]["turns"]["high"] < result["before"]["turns"]["low"]
    rerun = simulate.run("pompeji", "greedy", rules=result["changes"], games=1)
    assert rerun["layout"] == result["layout_after"] != result["layout"]
    assert {"saved_1", "saved_2"} <= reports.figures(result).keys()


def test_with_train_0_the_verdict_is_about_that_player():
    result = balanced(vary="start_points", rules={"bonus": 4}, games=6400)
    certainty = result["certainty"]
    assert (certainty["level"], certainty["learners"]) == ("unsettled", 0)
    assert result["goals"][0]["open"]["high"] == 1 > 0.1 > result["after"]["seat_gap"]["high"]
    assert findings_of(result.summary)[0].startswith("Unsettled: as perfect plays it, ")
    assert "--train" not in certainty["go_on"] and "--rule bonus=4" in certainty["go_on"]


def test_with_few_games_it_cannot_tell():
    result = balanced(vary="start_points", rules={"bonus": 4}, games=60, seed=2)
    assert (result["met"], result["certainty"]["level"]) == (False, "unsettled")
    assert "cannot tell whether a setting meets the goal" in findings_of(result.summary)[0]


def test_players_that_have_hardly_learned_leave_every_range_open():
    result = balanced("random", vary={"bonus": [0]}, rules={"bonus": 9}, train=8, games=6400)
    assert (result["best"], result["certainty"]["level"]) == ({"bonus": 0}, "unsettled")
    assert (result["after"]["seat_gap"]["low"], result["after"]["seat_gap"]["high"]) == (0, 1)
    text = printed(result.summary)
    assert "--train 4000 --games 25600" in text
    assert "anything from 0.0 to 100.0 percentage points" in " ".join(findings_of(result.summary))


def test_a_fresh_player_drops_the_habit_that_an_adapted_one_keeps():
    options = {"vary": {"price": "7..11"}, "goals": "mills<=0.5", "train": 4000, "games": 2000}
    result = simulate.balance(market.__file__, **options, learners=2, seed=1)
    assert (result["best"], result["met"]) == ({"price": 9}, True)
    assert (result["certainty"]["level"], result["certainty"]["learners"]) == ("settled", 2)
    assert not any(row["met"] for row in result["tried"] if row["changes"] == "price=9")
    boldest = next(row for row in result["finalists"] if row["changes"] == "price=11")
    assert boldest["believed"] == "fresh" and boldest["fresh_lead"]["low"] > 0.3


def test_a_proof_overrules_the_players():
    """No game of Nim is drawn. Random players share the wins, so among them it seems fair."""
    options = {"vary": "c", "games": 64_000, "seed": 1}
    own = simulate.balance(file_of("nim"), "random", train=0, **options)
    assert own["met"] and "best play is proved to differ" in own["certainty"]["why"]
    result = simulate.balance(file_of("nim"), train=100, **options | {"games": 640})
    assert (result["met"], result["certainty"]["level"]) == (False, "proven")
    assert "each of the 7 settings" in result["certainty"]["why"]
    assert [row["win_share"]["mean"] for row in result["after"]["seats"]] == list(VALUES["nim"])
    assert findings_of(result.summary)[0].startswith("Proven: no setting was found")


def test_it_resumes_and_extends():
    options = {"vary": "start_points", "rules": {"bonus": 2}, "train": 200, "games": 6400}
    whole = balanced(**options, threads=1)
    assert interrupted(balanced, **options, out="part", after=3000)["partial"]
    assert without_timing(simulate.resume("part").summary) == without_timing(whole.summary)
    longer = simulate.resume("part", games=12_800)
    assert (longer["best"], longer["tried"]) == (whole["best"], whole["tried"])
    assert longer["after"]["games"] == 12_800


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("tie_rate<3%", None, 0.03),
        (" Tie-Rate ≤ 0.03", None, 0.03),
        ("turns>=1,000", 1000, None),
        ("turns=50", 49, 51),
        ("tie_rate=10%", 0.08, 0.12),
        ("tie_rate=10..15%", 0.1, 0.15),
        ("turns == 50 +- 5", 45, 55),
    ],
)
def test_goals_are_read_as_people_type_them(text, low, high):
    (goal,) = goals_of([text], Outcome(), ["turns", "tie_rate"])
    assert (goal.low, goal.high) == pytest.approx((low or -float("inf"), high or float("inf")))
    inside = (low or high) if None in (low, high) else (low + high) / 2
    assert (
        goal.miss({goal.measure: estimate(inside, 0)})
        <= 0
        < goal.worst_miss({goal.measure: estimate(inside, 99)})
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goals": "turn<5"}, "Did you mean 'turns'"),
        ({"goals": "turns"}, "needs quotes"),
        ({"goals": "tie_rate<3"}, "write 3%"),
        ({"goals": "turns=9..5"}, "from low to high"),
        ({"goals": "win_rate=40%"}, "Unknown measure"),
        ({"vary": "round"}, "Did you mean 'rounds'"),
        ({"vary": "players"}, "--players"),
        ({"vary": {"rounds": "0..3"}}, "from 1 to 12"),
        ({"vary": {"rounds": [6]}}, "already"),
        ({"vary": {"start_points": "0/1/2"}}, "3 values"),
        ({"vary": []}, "Give --vary"),
        ({"learners": 2}, "no use with --train 0"),
        ({"learners": 0, "train": 9}, "learners"),
    ],
)
def test_bad_input_is_refused_before_any_game(options, message):
    with pytest.raises(InputError, match=message):
        balanced(**{"vary": "rounds"} | options)
