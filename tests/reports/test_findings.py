"""The sentences claim what the intervals support, and no more."""

import re
from copy import deepcopy

import pytest

import reports
import simulate
from reports.claims import contenders, side
from reports.units import SHARE, SHARE_CHANGE
from tests.reports.results import estimate, findings_of, interrupted, page_of, printed, result_of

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
    ("means", "gap", "claim"),
    [
        (
            [0.251, 0.288, 0.248, 0.213],
            0.075,
            "Seat 1 is the best, with 28.8% (27.8 to 29.8). Seat 3",
        ),
        ([0.28, 0.24, 0.24, 0.24], 0.04, "Seat 0 (first player) is the best"),
        ([0.26, 0.26, 0.26, 0.22], 0.04, "more than the worst. Seat 3 is the worst"),
        ([0.261, 0.25, 0.245, 0.244], 0.017, "The seats are not shown to be unequal"),
    ],
)
def test_seats_are_called_unequal_only_when_their_gap_is_clear(means, gap, claim):
    summary = with_estimates("run", "seats", "win_share", means, 0.01)
    assert claim in said(summary | {"seat_gap": estimate(gap, 0.02)})


def test_fixed_seats_claim_nothing_about_seats():
    text = said(result_of("fixed seats").summary)
    assert "in these fixed seats is greedy" in text and "is the best" not in text


def test_neither_luck_nor_the_leader_is_a_finding():
    assert not re.search("luck|lead|variance", said(result_of("run").summary), re.IGNORECASE)
    shown = re.sub(r'href="[^"]*"', "", page_of("run"))
    assert "luck" not in shown.lower() and "ignores the cards in hand" in shown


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
    answer, seats, *details = findings_of(result_of("sweep").summary)
    assert answer.startswith("Going from penalty=0 to penalty=2, ") and "seats" in seats
    assert "is not shown to change" in details[-1] and "length" in details[-1]


def test_a_sweep_ranks_its_changes_and_leads_with_none_that_is_slight():
    summary = deepcopy(result_of("sweep").summary)
    for row in summary["settings"] + summary["strategies"]:
        row |= {key: estimate(0, 1) for key in row if key.endswith("_difference") and row[key]}
    last = summary["settings"][-1]
    last["score_difference"] = estimate(-0.037, 0.001)
    assert findings_of(summary)[0].endswith("makes only a slight change to the mean score.")
    last |= {"turns_difference": estimate(3, 0.1), "margin_difference": estimate(20, 0.1)}
    answer, _, second, *_ = findings_of(summary)
    assert "winning margin rises by 20" in answer and "length rises by 3" in second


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


def selling(effect, cost=lambda row: 0):
    """`effect` is selling minus keeping, and the better of them loses `cost` to own choices."""
    summary = deepcopy(result_of("sell").summary)
    for row in summary["pooled"]:
        row["too_few"], row["win_share"] = False, estimate(effect(row), 0.009)
        row["win_share_over_played"] = estimate(min(effect(row), 0) - cost(row), 0.009)
        row["reference_over_played"] = estimate(min(-effect(row), 0) - cost(row), 0.009)
    return findings_of(summary)


def test_selling_advice_says_from_what_value_and_where_that_is_clear():
    assert selling(lambda row: (row["value"] - 7) / 100 if row["market"] == 1 else 0.2) == [
        "At market 1, sell a basket worth about 7 or more. At markets 2 and 3, sell any basket.",
        "At market 1, it is clearly better to keep a basket worth 2 to 5 and to sell a basket "
        "worth 9 to 12. At markets 2 and 3, it is clearly better to sell any basket.",
        "Neither always selling nor always keeping is shown to be better at market 1 for a basket "
        "worth 6 to 8. More --games may tell.",
        "At market 1, always selling and always keeping break even at a value of about 7.0.",
    ]


@pytest.mark.parametrize(
    ("effect", "advice"),
    [
        (lambda value: (value - 8.5) / 10, "sell a basket worth 9 or more"),
        (lambda value: -0.1, "keep every basket"),
        (lambda value: (value - 13) / 200, "keep a basket worth up to 9, and perhaps every one"),
        (lambda value: value / 200, "sell a basket worth 4 or more, and perhaps any"),
        (
            lambda value: (4.5 - value) / 10,
            "sell a basket worth 2 to 4, and keep one worth 5 to 12",
        ),
        (lambda value: (value - 7) / 1000, "these games do not show from what value to sell"),
    ],
)
def test_selling_advice_follows_the_curve(effect, advice):
    answer, *_ = selling(lambda row: effect(row["value"]) if row["market"] == 1 else 0.2)
    assert answer == f"At market 1, {advice}. At markets 2 and 3, sell any basket."


def test_a_break_even_is_told_where_the_curves_cross_even_if_one_side_is_unclear():
    told = selling(lambda row: (row["value"] - 10.5) / 100 if row["market"] == 1 else 0.2)[-1]
    assert told.endswith("about 10.5, but selling is not shown to be better above it.")


def test_a_rule_that_beats_only_a_worse_rule_is_not_plain_advice():
    answer, _, example = selling(
        lambda row: 0.34, lambda r: 0.02 * ((r["market"], r["value"]) == (2, 4))
    )
    assert "At market 2, sell a basket worth 2, 3 or 5 to 12; for one worth 4 it depends" in answer
    assert "always selling costs 2.0" in example and "always keeping 36.0" in example


def test_no_value_gets_both_a_rule_and_the_word_that_it_depends():
    answer, clear, unclear, *_ = selling(
        lambda row: (row["value"] - 5.8) / 200 if row["market"] == 2 else 0.2,
        lambda row: 0.05 * (row["market"] == 2 and row["value"] <= 7),
    )
    assert answer.endswith(
        "At market 2, probably sell a basket worth 8 to 12; for one worth 2 to 7 it depends on the "
        "position."
    )
    assert clear.endswith("At market 2, it is clearly better to sell a basket worth 10 to 12.")
    assert "at market 2 for a basket worth 8 or 9." in unclear


def test_effects_are_told_by_how_clear_they_are():
    summary = with_estimates("omen", "cells", "win_share", [0.011, -0.05, 0], 0.01)
    _, clear, marginal, none = findings_of(summary)
    assert "costs 5.0 percentage points (4.0 to 6.0)" in clear
    assert "no clear difference" in marginal and "may be chance" in marginal
    assert "no clear difference" in none and "may be chance" not in none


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
