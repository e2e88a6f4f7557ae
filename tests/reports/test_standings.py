"""Wherever a game's result is listed, its order follows the tie-break."""

import re

import pytest

import simulate
from tests.reports.test_any_game import page_of
from tests.reports.test_sentences import ODDITIES

FIRST, SECOND, THIRD = (f"{place} on the tie-break" for place in ("first", "second", "third"))
HEAD_START = "first on its head start"
NOTE = r"\w+ on (?:the tie-break|its head start)"


def listed_in_text(trace):
    lines = trace.as_text().splitlines()[-len(trace.seats) :]
    return [(int(line.split()[1]), "".join(re.findall(NOTE, line))) for line in lines]


@pytest.mark.parametrize(
    ("game", "lineup", "rules", "expected"),
    [
        ("late", "low high low low", {}, [(1, ""), (3, SECOND), (2, THIRD), (0, "")]),
        (
            "late",
            "high high low low",
            {"start_points": "0.5/0/0/0"},
            [(0, HEAD_START), (1, ""), (3, THIRD), (2, "")],
        ),
        ("pairs", "high low low high", {}, [(3, FIRST), (1, FIRST), (0, ""), (2, "")]),
        ("picks", "low high high", {}, [(1, ""), (2, ""), (0, "")]),
    ],
)
def test_the_viewer_and_the_text_follow_the_tie_break(open_page, game, lineup, rules, expected):
    trace = simulate.trace(f"{ODDITIES}::{game}", lineup.split(), seats="fixed", rules=rules)
    assert listed_in_text(trace) == expected
    page = open_page(page_of(trace))
    page.keyboard.press("End")
    shown = [
        (int(row.get_attribute("data-seat")), "".join(re.findall(NOTE, row.inner_text())))
        for row in page.locator(".replay-result li").all()
    ]
    assert shown == expected


def test_pompejis_losers_stand_by_the_fewest_lost():
    broken = 0
    for deal in range(6):
        trace = simulate.trace("pompeji", "greedy", deal=deal, seed=1)
        end, order = trace.states[-1], listed_in_text(trace)
        ranks = [(-end.saved[seat], sum(end.lost[seat])) for seat, _ in order]
        assert ranks == sorted(ranks)
        broken += sum(bool(note) for _, note in order[1:])
    assert broken
