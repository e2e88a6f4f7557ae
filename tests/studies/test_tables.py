"""One question at several tables, and players that adapt to each setting of a sweep."""

import shlex

import pytest

import reports
import simulate
from simulate import InputError
from simulate.core.game import Outcome
from simulate.experiments.sweep.certainty import lost_changes
from tests.conftest import covers, without_timing
from tests.reports.results import estimate, findings_of, interrupted
from tests.solved import file_of
from tests.studies.conftest import STALLS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("here", "unrecorded"),
    pytest.mark.xdist_group("studies"),
]


def only(rows, **wanted):
    (row,) = (row for row in rows if all(row[key] == value for key, value in wanted.items()))
    return row


def test_the_worth_of_insurance_reverses():
    result = simulate.whatif(
        "pompom", "insure", "expert", tables=["greedy", 2], games=40_000, seed=1
    )
    first_market = {"market": 1, "calamities_unseen": None}
    answer = only(result["answers"], **first_market)
    assert answer["verdict"] == "reverses"
    assert (answer["higher_at"], answer["lower_at"]) == (["expert@4"], ["greedy@4", "expert@2"])
    for table, known in {"expert@4": 0.028, "greedy@4": -0.025, "expert@2": -0.015}.items():
        effect = only(result["effects"], table=table, **first_market)["effect"]
        assert effect["mean"] == pytest.approx(known, abs=0.008)
    answer, greedy, *findings = findings_of(result.summary)
    assert answer.startswith("Table expert@4: At market") and answer.endswith("answers reverse.")
    assert greedy.startswith("Table greedy@4: At market 1, pass.")
    assert "The effect for market 1 reverses" in findings[2]
    alone = simulate.whatif("pompom", "insure", "greedy", games=40_000, seed=1)
    assert only(result["by_table"], table="greedy@4")["cells"] == alone["cells"]


def test_the_edition_that_saves_most_reverses():
    vary = {"edition": "basic,amigo-2004"}
    result = simulate.sweep("pompeji", "expert", vary=vary, tables="greedy", games=2000, seed=1)
    saved = only(result["answers"], measure="score")
    assert (saved["higher_at"], saved["lower_at"]) == (["expert@4"], ["greedy@4"])
    assert shlex.split(result["repeat"]).count("greedy@4") == 1


def test_an_answer_holds_or_is_shown_at_some_tables_or_at_none():
    result = simulate.sweep(
        STALLS, "perfect", vary={"jams": "0,1", "dud": "0,1"}, tables=["random"], games=2000, seed=1
    )
    verdicts = {(row["measure"], row["setting"]): row["verdict"] for row in result["answers"]}
    assert verdicts["turns", "jams=true, dud=false"] == "holds"
    assert verdicts["score", "jams=false, dud=true"] == "partly shown"
    assert verdicts["turns", "jams=false, dud=true"] == "unclear"


def test_an_adapted_player_finds_what_a_rule_offers():
    options = {"vary": {"jackpot": "false,true"}, "games": 4000, "seed": 1}
    plain = simulate.sweep(STALLS, "random", **options)
    adapted = simulate.sweep(STALLS, "random", adapt=True, train=8000, out="adapted", **options)
    # Six turns of a die and the reward, with 9 more for a grab on a quarter of them.
    for row, best in zip(adapted["settings"], (39, 52.5), strict=True):
        assert best - 1 < row["score"]["mean"] < best + 0.5
    assert covers(plain["settings"][0]["score"], 27)
    player = f"adapted/{adapted['adapted']['players'][1]}"
    assert simulate.run(STALLS, player, rules={"jackpot": True}, games=2)["warnings"] == []
    assert "after adapting" in reports.page(adapted)
    assert (adapted["certainty"]["level"], adapted["certainty"]["learners"]) == ("settled", 3)
    assert findings_of(adapted.summary)[0].startswith("Settled: going from jackpot=false")


def test_a_sweep_leaves_open_what_its_players_have_hardly_learned():
    options = {"vary": {"bonus": "0,9"}, "games": 3001, "train": 8, "learners": 2, "seed": 1}
    result = simulate.sweep(STALLS, "perfect", adapt=True, **options)
    last, certainty = result["settings"][1], result["certainty"]
    assert certainty["level"] == "unsettled"
    assert certainty["doubts"] == ["bonus=0", "bonus=9", "seat_gap"]
    assert (last["games"], last["seat_gap"]["low"], last["seat_gap"]["high"]) == (3001, 0, 1)
    assert last["seat_gap_difference"]["low"] < 0 < 0.3 < last["seat_gap_difference"]["mean"]
    assert {row["win_share"]["high"] for row in result["seats"]} == {1}
    assert "--adapt --train 4000" in certainty["go_on"]
    assert [row["challenger"] for row in certainty["challengers"]][-1] == "given"


def test_a_sweep_gives_the_proved_results():
    result = simulate.sweep(
        file_of("nim"), "random", vary={"c": "5,6"}, adapt=True, train=100, games=200, seed=1
    )
    assert result["certainty"]["level"] == "proven"
    assert [row["win_share"]["low"] for row in result["seats"]] == [1, 0, 0, 1]
    assert result["seats"][2]["win_share_difference"] == {"mean": -1, "low": -1, "high": -1}
    assert "seat 0 is 100.0% at c=5; 0.0% at c=6" in findings_of(result.summary)[0]


def test_a_change_that_one_learner_shows_and_their_spread_hides_is_in_doubt():
    def turns(change, half_width):
        changed = {"setting": "b", "turns": {}, "turns_difference": estimate(change, half_width)}
        return {"settings": [{"turns": estimate(50, 1)}, changed], "metrics": []}

    assert list(lost_changes([turns(0, 0.1), turns(-6, 0.1)], turns(-3, 9), Outcome())) == ["turns"]
    assert not list(lost_changes([turns(0, 0.1), turns(0.6, 0.1)], turns(0.3, 0.9), Outcome()))
    assert not list(lost_changes([turns(5, 0.1), turns(6, 0.1)], turns(5.5, 2), Outcome()))


def test_a_study_resumes_and_reaches_its_precision():
    options = {
        "vary": {"bonus": "0,2"},
        "adapt": True,
        "train": 200,
        "tables": [3],
        "precision": "2%",
        "seed": 1,
    }
    whole = simulate.sweep(STALLS, "perfect", **options, threads=1)
    assert all(0.015 < table["precision"]["reached"] <= 0.02 for table in whole["by_table"])
    interrupted(simulate.sweep, STALLS, "perfect", **options, out="part", after=1000)
    assert without_timing(simulate.resume("part").summary) == without_timing(whole.summary)


@pytest.mark.parametrize(
    ("lineup", "options", "message"),
    [
        (["perfect"], {"tables": ["perfect@2"]}, "given twice"),
        (["perfect"], {"tables": ["perfect@5"]}, "not 5"),
        (["perfect"], {"tables": ["prefect"]}, "Did you mean 'perfect'"),
        (["perfect", "random"], {"tables": [3]}, "needs a strategy too"),
        (["perfect", "random"], {"adapt": True}, "takes one strategy"),
        (["perfect"], {"train": 5}, "goes with --adapt"),
        (["perfect"], {"learners": 2}, "goes with --adapt"),
    ],
)
def test_bad_input_is_refused(lineup, options, message):
    with pytest.raises(InputError, match=message):
        simulate.sweep(STALLS, lineup, vary={"bonus": "0,1"}, **options)
