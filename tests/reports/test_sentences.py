"""The quantity behind a sentence, a label or a unit is the one that it names."""

import csv
import io
from collections import Counter
from copy import deepcopy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import reports
import simulate
from reports.commands import story_of
from reports.commands.versions import versions
from reports.names import presentable
from simulate.core.game import Outcome
from simulate.experiments.playtest import verdict
from simulate.experiments.playtest.skill import Skill
from simulate.experiments.shared.request import Request
from tests.reports.results import estimate, findings_of, interrupted, printed, result_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here"), pytest.mark.xdist_group("reports")]
ODDITIES = Path(__file__).with_name("oddities.py")
PICKS, SPIES, STAKES = (f"{ODDITIES}::{name}" for name in ("picks", "spies", "stakes"))


def said(summary):
    return " ".join(findings_of(summary))


def table_in(story, name):
    return next(t for section in story.sections for t in section.tables if t.name == name)


def csv_rows(table):
    return list(csv.DictReader(io.StringIO(table.as_csv({}))))


@cache
def _playtest(game):
    players = 3 if game == PICKS else None
    return simulate.playtest(game, "random", players=players, seed=1, train=8, games=120).summary


def playtest(game=PICKS):
    return deepcopy(_playtest(game))


def test_the_gate_that_closes_first_is_the_one_in_the_replays():
    result = simulate.run("pompeji", "greedy", games=100, seed=1, out="run")
    gates = {row["gate"]: row for row in result["statistics"]["gates"]}
    firsts = Counter()
    for game in simulate.replay("run", range(100)):
        lava = (step["action"].removeprefix("lava ") for step in game.as_json()["steps"])
        firsts[next((square for square in lava if square in gates), None)] += 1
    for gate, row in gates.items():
        assert row["closed_first"]["mean"] == pytest.approx(firsts[gate] / 100)


def test_the_gate_that_closes_first_is_not_taken_from_the_turns_open():
    summary = deepcopy(result_of("run of pompeji").summary)
    gates = summary["statistics"]["gates"]
    for place, gate in enumerate(gates):
        gate["open_turns"] = estimate(40 - 4 * place, 0.1)
        gate["closed_first"] = estimate(0.1 if place else 0.4, 0.01)
    assert f"most often closes first is {gates[0]['gate']}, with a share of 40.0%" in said(summary)
    for gate in gates:  # as an older run has them
        del gate["closed_first"], gate["closed_first_cases"]
    assert "first" not in said(summary).partition("eruption")[2]
    assert "Closes first" not in printed(summary)


def test_a_head_start_that_decides_is_not_the_tie_break():
    rules = {"start_points": "0/0.5"}
    result = simulate.run("pompeji", "greedy", players=2, rules=rules, games=200, seed=1)
    (ending,) = result["statistics"]["endings"]
    assert ending["level_on_saved"]["mean"] > ending["tie_break_decides"]["mean"] == 0


@pytest.mark.parametrize("threads", [1, 2])
def test_only_a_flag_is_shown_as_a_percentage(threads):
    summary = simulate.run(PICKS, "random", "high", games=600, seed=1, threads=threads).summary
    kinds = [(row["is_share"], row["is_flag"]) for row in summary["metrics"]]
    assert kinds == [(True, False), (True, True), (True, True)]
    assert "“twos_picked” averages 0.6" in said(summary)
    assert "“picked_two” is true in 6" in said(summary)


def test_a_count_changes_by_a_number_in_a_sweep():
    summary = simulate.sweep(PICKS, "low", vary={"dice": "0,2"}, games=600, seed=1).summary
    assert "“twos_picked” rises by 0.1" in said(summary)
    assert "“picked_two” rises by 1" in said(summary)


@pytest.mark.parametrize(("dice", "has_chance"), [(0, False), (1, True), (2, True)])
def test_chance_is_found_from_what_the_rules_do(dice, has_chance):
    options = {"seed": 1, "games": 300, "rules": {"dice": dice}}
    skill = Skill(Request.new("playtest", PICKS, options, strategies=["high"]))
    skill.compile()
    whole, first, second = (skill.chunk(*ends, None).tallies for ends in ((0, 30), (0, 7), (7, 30)))
    assert all(np.array_equal(whole[name], first[name] + second[name]) for name in whole)
    assert skill.results(30, whole)["has_chance"] is has_chance


def test_luck_is_not_said_to_count_where_there_is_none():
    summary = playtest() | {"skill": estimate(0.3, 0.01)}
    assert "left nothing to chance" in said(summary) and "luck" not in said(summary).lower()
    assert "Chance plays a part" in said(playtest(SPIES))
    del summary["has_chance"]  # as an older playtest
    assert "to chance" not in said(summary) and "Chance plays" not in said(summary)


def test_a_player_that_does_worse_than_random_does_not_show_that_choices_hardly_matter():
    summary = playtest() | {"skill": estimate(-0.4, 0.05)}
    assert "little skill" not in [flaw["kind"] for flaw in verdict.flaws(summary, Outcome(), 9)]
    summary["warnings"] = [{"kind": "little skill", "message": "As an older playtest had it."}]
    assert "does better when it moves at random" in said(summary)
    assert "little room" not in said(summary)


def test_hidden_teams_are_neither_ties_nor_decided_at_the_end():
    summary = playtest(SPIES)
    assert (summary["drama"]["joint_wins"]["mean"], summary["drama"]["draws"]["mean"]) == (1, 0)
    assert "many ties" not in [flaw["kind"] for flaw in summary["warnings"]]
    older = {key: summary["drama"][key] for key in ("decided_at", "lead_changes", "comebacks")}
    for one in (summary, summary | {"drama": older}):
        assert "When games are decided is not known" in said(one)
        assert "decided" not in reports.figures(simulate.Result(one))


def test_games_that_are_never_seen_to_be_decided_give_no_moment():
    summary = playtest()
    summary["drama"] |= {"joint_wins": estimate(0, 0), "decided_at": estimate(0.98, 0.01)}
    summary["drama"] |= {"foreseen": estimate(0.05, 0.01), "foreseen_at": estimate(0.6, 0.01)}
    summary["drama"]["foreseen_at_cases"] = 500
    assert "before the end in 5.0% (4.0 to 6.0) of games, and in those after 60%" in said(summary)
    assert "98%" not in said(summary)


def at_tables(gaps, **changes):
    """A playtest with these gaps between the seats, by the number of players."""
    summary = playtest()
    table, seat = summary["fairness"][0] | {"tie_rate": estimate(0, 0)}, summary["seats"][0]
    summary["fairness"] = [
        table
        | {"players": players}
        | dict.fromkeys(("seat_gap", "unevenness"), estimate(gap, 0.01))
        for players, gap in gaps.items()
    ]
    summary["seats"] = [seat | {"players": n, "seat": s} for n in gaps for s in range(n)]
    summary |= {"players": next(iter(gaps)), "skill": estimate(0.5, 0.01)} | changes
    return summary | {"warnings": verdict.flaws(summary, Outcome(), 9)}


def side_by_side(before, after):
    return versions(presentable(before), presentable(after))


@pytest.mark.parametrize("gaps", [{3: 0.3}, {3: 0.3, 2: 0.01}, {2: 0.01, 3: 0.3}])
@pytest.mark.parametrize("is_older", [False, True])
def test_a_flaw_is_not_mended_at_a_table_that_was_not_tried_again(gaps, is_older):
    before = at_tables(gaps)
    if is_older:
        del before["warnings"][0]["players"]
    story = side_by_side(before, at_tables({2: 0.01}))
    assert "unfair seats, and the second did not look for that with 3 players" in story.flaws[0]
    assert "clearly changed" not in story.findings[0]
    assert story.findings[-1].endswith("nothing wrong with Picks for 2 players.")


def test_a_change_is_found_at_a_table_that_is_not_the_usual_one():
    story = side_by_side(at_tables({2: 0.01, 3: 0.3}), at_tables({2: 0.01, 3: 0.01}))
    assert story.findings[0].startswith("1 of the") and not story.flaws
    assert story.details[1].startswith("Seat gap, 3 players: from 30.0 percentage points")


def test_no_change_is_clear_between_players_that_were_trained_apart():
    training = {"games": 1000, "rounds": 1, "unsettled": []}
    story = side_by_side(*(at_tables({2: gap}, training=training) for gap in (0.1, 0.3)))
    assert story.findings[0].startswith("None of the main measures is shown to have changed.")
    assert story.details[1].endswith("but that is unsettled.")
    assert {row["after_minus_before_clear"] for row in csv_rows(table_in(story, "versions"))} == {
        "0"
    }


def test_a_change_that_the_number_of_measures_explains_is_not_clear():
    story = side_by_side(at_tables({2: 0.1}), at_tables({2: 0.116}))
    (gap, *_) = table_in(story, "versions").rows
    assert gap["change"]["low"] > 0 == gap["change"]["side"]


def test_a_csv_file_names_no_percentage_and_holds_none():
    table = table_in(side_by_side(at_tables({2: 0.3}), at_tables({2: 0.1})), "versions")
    gap, turns, *_ = csv_rows(table)
    assert [gap[key] for key in ("measure", "value_before", "unit")] == [
        "Seat gap",
        "0.3",
        "fraction",
    ]
    assert (turns["value_before"], turns["unit"]) == ("3", "number")
    shown = [table.cells(column, 1)[0].text for column in table.columns]
    assert shown == ["Seat gap, % points", "30.0", "10.0", "-20.0"]
    leader = table_in(story_of(presentable(result_of("run").summary)), "leader")
    assert csv_rows(leader)[0]["share_of_turns_played"] == "0.1"


def test_the_entrant_that_beats_all_others_heads_a_tournament_for_chips():
    summary = simulate.tournament(STAKES, "low", "middle", "high", games=1200, seed=1).summary
    leads = {(r["first"], r["second"]): r["difference"] for r in summary["score_head_to_head"]}
    assert (leads["low", "middle"]["mean"], leads["middle", "high"]["mean"]) == (-20, -2)
    answer, ranking, *_ = findings_of(summary)
    assert answer == "Head to head, high is shown to beat every rival."
    assert ranking.startswith("The highest-scoring strategy is middle, with a mean score of 4.5")
    del summary["score_head_to_head"]  # as an older tournament
    assert "strongest" not in said(summary) and "who beats whom" in said(summary)


@pytest.mark.parametrize("reach", [1, 500])
def test_the_entrant_that_beats_all_others_heads_a_tournament_whatever_its_rating(reach):
    summary = deepcopy(result_of("tournament").summary) | {"circles": []}
    for row in summary["strategies"]:
        row["rating"] = estimate(1600 - 10 * row["rank"], reach)
    third = summary["strategies"][2]["name"]
    for row in summary["head_to_head"]:
        row["difference"] = estimate(-0.1 if row["second"] == third else 0.1, 0.01)
    assert findings_of(summary)[0] == f"Head to head, {third} is shown to beat every rival."
    assert "strongest" not in said(summary)


def test_an_interrupted_learner_is_not_given_the_strength_of_an_earlier_one(monkeypatch):
    monkeypatch.setattr("simulate.experiments.learn.course._ROUND_SECONDS", 1e-3)
    summary = interrupted(
        simulate.learn, PICKS, games=20_000, seed=1, out="part", after=600
    ).summary
    measured = summary["curve"][-1]["games"]
    assert measured < summary["games"]
    answer, earlier, *_ = findings_of(summary)
    assert f"trained for {summary['games']:,} games, has not been measured" in answer
    assert earlier.startswith(f"An earlier player, trained for {measured} games, has a win share")
