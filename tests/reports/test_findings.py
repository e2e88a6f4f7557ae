"""The sentences claim what the intervals support, and no more."""

from copy import deepcopy

import pytest

import reports
import simulate
from reports.claims import contenders, side
from reports.units import SHARE, SHARE_CHANGE
from tests.reports.results import estimate, findings_of, interrupted, printed, result_of

pytestmark = pytest.mark.xdist_group("reports")


def with_estimates(kind, table, key, means, reach):
    summary = deepcopy(result_of(kind).summary)
    for row, mean in zip(summary[table], means, strict=True):
        row[key] = estimate(mean, reach)
    return summary


def said(summary):
    return " ".join(findings_of(summary))


def test_a_claim_needs_more_room_when_many_were_looked_at():
    barely = estimate(1.1, 1)
    assert (side(barely), side(barely, among=20), side(estimate(-3, 1), among=20)) == (1, 0, -1)
    close = {"a": estimate(10, 1), "b": estimate(7.9, 1)}
    assert contenders(close) == ["a"]
    assert contenders(close | {n: estimate(0, 1) for n in range(10)}) == ["a", "b"]


@pytest.mark.parametrize(
    ("reach", "answer"),
    [
        (0.001, "The strongest strategy is patient, with a win share of 35.0%"),
        (0.02, "The strongest strategy may be patient, with a win share of 35.0% (33.0 to 37.0), "),
        (0.15, "These games do not show which is the strongest strategy."),
    ],
)
def test_a_winner_is_named_only_when_it_stands_clear(reach, answer):
    summary = with_estimates("run", "strategies", "win_share", [0.33, 0.35, 0.16, 0.16], reach)
    assert said(summary).startswith(answer)
    assert ("told apart from greedy." in said(summary)) == ("may be" in answer)


@pytest.mark.parametrize(
    ("means", "claim"),
    [
        ([0.24, 0.28, 0.24, 0.24], "Seat 1 is the best"),
        ([0.26, 0.26, 0.26, 0.22], "The seats are not equal: seat 3 wins 22.0%"),
        ([0.261, 0.25, 0.245, 0.244], "No seat is shown to win more or less"),
    ],
)
def test_a_seat_is_called_better_only_when_it_is_shown_to_be(means, claim):
    assert claim in said(with_estimates("run", "seats", "win_share", means, 0.01))


def test_fixed_seats_claim_nothing_about_seats():
    text = said(result_of("fixed seats").summary)
    assert "in these fixed seats is greedy" in text and "is the best" not in text


def test_luck_is_left_out_where_no_deal_was_repeated():
    assert "luck" in said(result_of("run").summary)
    assert "luck" not in said(result_of("self-play").summary)


def test_one_game_concludes_nothing():
    (finding,) = findings_of(result_of("one game").summary)
    assert finding.startswith("Nothing can be concluded from 1 deal.")


@pytest.mark.parametrize(
    ("verdict", "mean", "answer"),
    [
        ("first", 0.05, "random is better than greedy, by 5.0 percentage points (4.0 to 6.0)"),
        ("second", -0.05, "greedy is better than random, by 5.0 percentage points (4.0 to 6.0)"),
        ("equal", 0, "random and greedy are equal, to within 1 percentage point"),
        ("undecided", 0.005, "It is undecided after"),
    ],
)
def test_compare_words_its_verdict(verdict, mean, answer):
    changes = {"verdict": verdict, "difference": estimate(mean, 0.01)}
    assert said(result_of("compare").summary | changes).startswith(answer)


def test_a_circle_is_told():
    circles = [{"strategies": ["rock", "scissors", "paper"]}]
    text = said(result_of("tournament").summary | {"circles": circles})
    assert "rock beats scissors, scissors beats paper, paper beats rock" in text


def test_a_sweep_tells_what_moved_from_what_did_not():
    answer, *details = findings_of(result_of("sweep").summary)
    assert "the mean score" in answer and "length" not in answer
    assert any(line.startswith("At penalty=2, the mean score falls by") for line in details)
    assert details[-1].startswith("No change is shown in") and "length" in details[-1]


def test_a_sweep_of_players_measures_wins_against_each_tables_fair_share():
    text = said(result_of("sweep of two axes").summary)
    assert "greedy wins more than a fair share in 4 of the 4 settings." in text
    assert "random wins less than a fair share in 4 of the 4 settings." in text


@pytest.mark.parametrize(
    ("gain", "claim"),
    [
        (0.03, "is better than patient as given, by 3.0"),
        (0.005, "is not shown to be better"),
        (-0.03, "is worse than patient as given, by 3.0"),
    ],
)
def test_tune_claims_a_gain_only_when_fresh_deals_show_one(gain, claim):
    assert claim in said(result_of("tune").summary | {"improvement": estimate(gain, 0.01)})


def test_an_interrupted_search_claims_no_strength():
    options = {"against": "greedy", "games": 400, "seed": 1, "threads": 1}
    result = interrupted(simulate.tune, "pompom", "patient", after=800, **options)
    assert "its strength is unknown" in said(result.summary)
    assert "win_shares" not in reports.figures(result)


def test_selling_advice_covers_only_the_clear_values():
    summary = deepcopy(result_of("sell").summary)
    for row in summary["pooled"]:
        row["win_share"] = estimate((row["value"] - 7) / 100 if row["market"] == 1 else 0.2, 0.01)
    assert findings_of(summary)[0] == (
        "At market 1, it pays to keep a basket worth 2 to 5, and to sell a basket worth 9 to 12. "
        "At markets 2 and 3, it pays to sell any basket."
    )


def test_effects_are_told_by_how_clear_they_are():
    summary = with_estimates("omen", "cells", "win_share", [0.011, -0.05, 0], 0.01)
    clear, marginal, none, caveat, _ = findings_of(summary)
    assert "costs 5.0 percentage points (4.0 to 6.0)" in clear
    assert "no clear difference" in marginal and "may be chance" in marginal
    assert "no clear difference" in none and "may be chance" not in none
    assert "holds for the strategies at the table (greedy)" in caveat


def test_too_few_cases_are_marked_and_not_guessed():
    result = simulate.whatif("pompom", "sell", "greedy", games=1, seed=1)
    assert said(result.summary).startswith("There are too few cases")
    assert "too few  " in printed(result.summary) and ">few<" in reports.page(result)


def test_digits_follow_the_intervals():
    certain = {"mean": 1, "low": 0.9999, "high": 1}
    assert SHARE.phrase(estimate(0.25, 0.0003)) == "25.00% (24.97 to 25.03)"
    assert SHARE.phrase(certain) == "100.000% (99.990 to 100.000)"
    assert SHARE.digits_for([certain, certain, estimate(0.6, 0.003)]) == 1
    assert SHARE_CHANGE.size(estimate(-0.0183, 0.018)) == "1.83 percentage points (0.03 to 3.63)"
