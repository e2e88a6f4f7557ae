"""The top of a playtest or a balance is for a reader who has not seen the manual."""

import re
from copy import deepcopy
from functools import cache

import pytest

import reports
import simulate
from reports.commands import story_of
from reports.names import presentable
from reports.plain import games_in_100
from simulate.engine.turn_order import seats_play_in_order
from tests.reports.results import estimate, printed
from tests.reports.test_sentences import ODDITIES, PICKS, at_tables, playtest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("here"), pytest.mark.xdist_group("reports")]

JARGON = re.compile(
    r"(?i)\b(seat|team) \d|_|=|\bgap\b|percentage point|win share|metric|\d to \d+\."
)


def assert_top_is_plain(page, summary):
    """In the page and in the terminal, and the statistics come after the text to paste."""
    for top in (page.inner_text("#findings"), printed(summary).split("\n\n")[0]):
        assert not JARGON.search(top), top
    assert page.locator("#findings .certainty").is_visible()
    assert page.locator("#findings pre").count() == 0 < page.locator("#figures .range").count()
    assert page.locator("#figures h2 ~ pre").count() == 0


def with_shares(*shares, level="settled", **changes):
    """A playtest in which the seats win so often."""
    summary = at_tables({len(shares): max(shares) - min(shares)}, **changes)
    summary["seats"] = [
        row | {"win_share": estimate(share, 0.005)}
        for row, share in zip(summary["seats"], shares, strict=True)
    ]
    summary["certainty"] |= {"level": level, "doubts": []}
    return summary


def top_of(summary):
    story = story_of(presentable(summary))
    return [*story.findings[:1], story.certainty, *story.flaws, *story.findings[1:]]


def test_the_page_opens_with_who_wins_how_often(open_page):
    summary = with_shares(0.56, 0.44)
    page = open_page(reports.page(simulate.Result(summary)), width=390)
    assert page.inner_text(".answer") == (
        "Settled: Picks is not fair. The first player wins 56 games in 100."
    )
    assert "strong evidence, but no proof" in page.inner_text(".certainty")
    assert_top_is_plain(page, summary)
    assert "twos_picked" in page.inner_text("main")


def test_each_of_more_players_is_named_beside_a_fair_share():
    answer, _, each, *_ = top_of(with_shares(0.2, 0.5, 0.3))
    assert answer.endswith("The second player wins 50 games in 100 instead of a fair 33.")
    assert each == "The first player wins 20 games in 100, the second 50 and the third 30."
    answer, *_ = top_of(with_shares(0.38, 0.38, 0.24))
    assert answer.endswith("The third player wins 24 games in 100 instead of a fair 33.")


def test_a_difference_within_chance_is_called_so():
    summary = with_shares(0.504, 0.496)
    assert top_of(summary)[2].endswith("and the second 50. Any difference may be chance.")


def test_ties_are_not_passed_off_as_wins():
    summary = with_shares(0.56, 0.44)
    summary["fairness"][0]["tie_rate"] = estimate(0.04, 0.01)
    assert "The win is shared in 4 games in 100. That counts here" in " ".join(top_of(summary))
    summary["fairness"][0]["tie_rate"] = estimate(0.6, 0.01)
    assert top_of(summary)[0].endswith("56 games in 100, counting a tie as part of a win.")


def test_an_unsettled_verdict_gives_what_is_open():
    summary = with_shares(0.56, 0.44, level="unsettled")
    summary["certainty"]["doubts"] = ["unfair seats"]
    summary["certainty"]["open"]["seats"][0]["win_share"] = estimate(0.56, 0.1)
    answer, certainty, still_open, *_ = top_of(summary)
    assert answer.startswith("Unsettled: Picks does not seem fair.")
    assert certainty.endswith("could change what is said of fairness.")
    assert still_open.endswith("the first player may win anything from 46 to 66 games in 100.")


def test_a_warning_that_is_in_doubt_says_so_itself():
    summary = with_shares(0.5, 0.5, level="unsettled")
    summary["warnings"] = [
        {"kind": "dead action", "message": "“pass” is never worth taking."},
        {"kind": "many ties", "message": "Most games are tied."},
    ]
    summary["certainty"]["doubts"] = ["dead action"]
    assert top_of(summary)[2:4] == [
        "Unsettled: “pass” is never worth taking.",
        "Most games are tied.",
    ]


def test_it_says_whom_a_careless_player_meets_and_what_the_command_is_for():
    summary = with_shares(0.56, 0.44, level="unsettled", skill=estimate(0.4, 0.01))
    summary["certainty"]["go_on"] = "pomsim playtest picks.py"
    assert "Skill counts: against careful rivals, a player who" in " ".join(top_of(summary))
    assert "For a surer answer, run\npomsim playtest picks.py" in printed(summary)


def test_an_older_playtest_does_not_guess_who_begins():
    summary = with_shares(0.56, 0.44)
    del summary["seats_in_order"], summary["certainty"], summary["warnings"][0]["players"]
    assert top_of(summary)[0] == (
        "Picks is not fair. The player in the first seat wins 56 games in 100."
    )


@cache
def _balanced():
    options = {"vary": {"start_points": "0..1", "dice": "0,1"}, "train": 0, "games": 64, "seed": 1}
    return simulate.balance(PICKS, "random", players=4, **options).summary


def balanced(**changes):
    """A settled balance that makes these changes to a game whose first seat wins too often."""
    summary = deepcopy(_balanced()) | {"changes": changes, "met": True, "rule_text": "--rule x_y=1"}
    summary["certainty"] |= {"level": "settled", "doubts": []}
    summary["goals"][0] |= {"met": True, "clearly": True}
    for version, shares in (("before", (0.4, 0.2, 0.2, 0.2)), ("after", [0.25] * 4)):
        seats = [{"seat": s, "win_share": estimate(share, 0.01)} for s, share in enumerate(shares)]
        summary[version] = summary[version] | {"seats": seats, "tie_rate": estimate(0, 0)}
    return summary


def test_a_balance_opens_with_what_is_wrong_and_what_to_do(open_page):
    summary = balanced(start_points="0/1/2/2.5")
    page = open_page(reports.page(simulate.Result(summary)), width=390)
    assert page.inner_text(".answer") == (
        "Settled: the first player wins 40 games in 100 instead of a fair 25. Give the second a "
        "head start of 1 point, the third 2 and the fourth 2½."
    )
    outcome, half = page.locator("#findings li").all_inner_texts()
    assert half.startswith("Half a point") and outcome.endswith("meets the goal of a fair game.")
    assert_top_is_plain(page, summary)
    assert not JARGON.search(page.inner_text("h1"))
    assert page.inner_text("#figures pre") == summary["rule_text"]


@pytest.mark.parametrize(
    ("own", "value", "words"),
    [
        (100, 60, "Change “points that win” from 100 to 60."),
        (False, True, "Play with the rule “points that win”."),
        (True, False, "Play without the rule “points that win”."),
        (3, "3/4/4/5", "from 3 to 3 for the first player, 4 for the second, 4 for the third and"),
    ],
)
def test_an_option_goes_by_its_description(own, value, words):
    row = {"name": "goal_line", "description": "points that win; at least ten", "own": own}
    assert words in top_of(balanced(goal_line=value) | {"varied": [row]})[0]


def test_an_older_balance_names_an_option_in_words():
    summary = balanced(dice=1)
    del summary["varied"], summary["certainty"]
    assert top_of(summary)[0].endswith("fair 25. Change “dice” from 0 to 1.")


def test_a_team_gets_its_head_start_for_each_member():
    summary = balanced(start_points="0/3/0/3")
    summary["outcome"]["teams"] = 2
    assert top_of(summary)[0].endswith(
        "Give each member of the second player's team a head start of 3 points."
    )


def test_many_changes_leave_the_headline_short():
    answer, _, *lines = top_of(balanced(a=1, b=2, c=3, d=4))
    assert answer.endswith("Make the 4 changes below.") and lines[3] == "Change “d” to 4."


@pytest.mark.parametrize(
    ("game", "is_in_order"),
    [("picks", True), ("by_lot", False), ("backwards", False), ("at_once", False)],
)
def test_seat_0_is_the_first_player_only_where_it_begins(game, is_in_order):
    match = simulate.trace(f"{ODDITIES}::{game}", "low", players=3).match
    assert seats_play_in_order(match) is is_in_order
    assert playtest()["seats_in_order"] is True


@pytest.mark.parametrize(
    ("share", "words"),
    [
        (0, "no game"),
        (0.004, "under 1 game in 100"),
        (0.012, "1 game in 100"),
        (0.996, "over 99 games in 100"),
        (1, "every game"),
    ],
)
def test_rounding_keeps_the_rare_and_the_nearly_certain(share, words):
    assert games_in_100(share) == words
