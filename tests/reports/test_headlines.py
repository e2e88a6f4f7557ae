"""A `whatif` opens with the answer to its question."""

from copy import deepcopy
from functools import cache

import pytest

import reports
import simulate
from tests.reports.results import estimate, findings_of, result_of
from tests.reports.test_findings import with_estimates
from tests.reports.test_sentences import PICKS

pytestmark = pytest.mark.xdist_group("reports")


def headline(summary):
    return findings_of(summary)[0]


@cache
def asked(question):
    return simulate.whatif(PICKS, question, "random", players=5, games=400, seed=1)


def test_an_authors_question_gets_a_rule_of_play(open_page):
    page = open_page(reports.page(asked("greed")))
    assert page.inner_text(".answer") == (
        "Play “pick 2”: it is better in every situation that was measured."
    )


@pytest.mark.parametrize(
    ("means", "ends", "answer"),
    [
        (
            [-0.1, -0.1, 0.1, 0.1, 0.1],
            {"break_even": 1.5, "loses_up_to": 1, "gains_from": 2},
            "Play “pick 2” where “picks made” is 2 or more, and otherwise “pick 0”.",
        ),
        (
            [0.1, 0.1, 0.001, -0.001, -0.1],
            {"break_even": 2.5, "gains_up_to": 1, "loses_from": 4},
            "Play “pick 0” where “picks made” is about 3 or more, and otherwise “pick 2”.",
        ),
        (
            [0, 0, 0, -0.1, -0.1],
            {},
            "“pick 0” is better where “picks made” is 3 or 4. “pick 2” is nowhere shown to be "
            "better.",
        ),
    ],
)
def test_an_authors_rule_runs_either_way(means, ends, answer):
    summary = deepcopy(asked("greed").summary)
    for row, mean in zip(summary["cells"], means, strict=True):
        row["win_share"] = estimate(mean, 0.01)
    summary["break_even"][0] |= ends
    assert headline(summary) == answer
    assert headline(summary | {"sides": None}).startswith("Pick the most, or the least? ")


def test_actions_are_headed_by_the_best_and_the_worst():
    best, worst = headline(asked("actions").summary).split(". F")
    assert best.startswith("Forcing “pick 2” raises") and "lowers the win share" in worst


@pytest.mark.parametrize(
    ("means", "answer"),
    [
        ([0.05, 0.02, 0.03], "An Omen should strike the leader."),
        ([0.02, 0.05, -0.03], "An Omen should strike another rival."),
        ([-0.05, -0.05, 0], "An Omen should strike nobody."),
        ([0.05, 0.05, 0], "An Omen should strike the leader or another rival; these games do not"),
        ([0, 0, 0], "These games do not show whom an Omen should strike."),
    ],
)
def test_an_omen_is_told_whom_to_strike(means, answer):
    assert headline(with_estimates("omen", "cells", "win_share", means, 0.01)).startswith(answer)


@pytest.mark.parametrize(
    ("means", "answer"),
    [
        ([0.05, 0, 0, 0, 0, 0, 0], "Of all pieces, first move one able to get out."),
        (
            [0, 0.05, 0, -0.05, 0, 0, 0],
            "Of those that can get out, first move one beside lava or nearest to a gate.",
        ),
        (7 * [0], "These games do not show which piece should move first."),
    ],
)
def test_the_flight_is_told_whom_to_move_first(means, answer):
    assert headline(with_estimates("flee", "cells", "win_share", means, 0.01)).startswith(answer)


def test_the_squares_are_headed_by_the_range_of_their_worth():
    summary = deepcopy(result_of("place").summary)
    for cell in summary["cells"]:
        mean = {"b6": 0.11, "e3": -0.02, "d2": -0.019}.get(cell["square"], 0.05)
        cell |= {"too_few": False, "win_share": estimate(mean, 0.01)}
    answer, doubt, _ = findings_of(summary)
    assert answer.startswith("A relative is worth most on b6: +11.0 percentage points")
    assert "A relative may be worth least on e3: -2.0" in answer
    assert doubt == "It could also be worth least on d2."


@pytest.mark.parametrize(
    ("overall", "by_unseen", "advice"),
    [
        (0.1, [0, 0, 0, 0.1, 0.1], "take the insurance"),
        (0.1, [-0.1, 0, 0, 0, 0], "take the insurance, but pass with 0 calamities still unseen"),
        (0, [0, -0.1, 0, 0, 0], "pass with 1 calamity still unseen"),
        (
            -0.1,
            [-0.1, -0.1, 0, 0.1, 0.1],
            "take the insurance with 3 or 4 calamities still unseen, and pass with 0 or 1",
        ),
    ],
)
def test_insurance_is_advised_for_each_market(overall, by_unseen, advice):
    summary = with_estimates("insure", "pooled", "win_share", [-0.1, overall], 0.01)
    cell = summary["cells"][0] | {"too_few": False}
    summary["cells"] = [
        cell | {"market": market, "calamities_unseen": count, "win_share": estimate(mean, 0.01)}
        for market, means in ((1, [-0.1] * 5), (2, by_unseen))
        for count, mean in enumerate(means)
    ]
    assert headline(summary) == f"At market 1, pass. At market 2, {advice}."
