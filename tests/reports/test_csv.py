"""A downloaded CSV file can be read without its page."""

import csv
import re
from base64 import b64decode

import pytest

import reports
import simulate
from tests.reports.results import KINDS, page_of
from tests.reports.test_sentences import PICKS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reports")]

# Each says only "a number", or points at something else on the page.
VAGUE = re.compile(
    r"(table_|seat_|market_)?\d+|.*:.*|.*points$|value|share|count|mean|label|first|second|before"
    r"|after|change|difference|gain|lead|loss|from|to|start|result|progress|instead|clear|met"
)


def assert_headings_stand_alone(page):
    links = page.eval_on_selector_all("a.csv", "all => all.map((a) => [a.download, a.href])")
    assert links
    for name, link in links:
        text = b64decode(link.partition(",")[2]).decode("utf-8-sig")
        headings = next(csv.reader(text.splitlines()))
        assert len(set(headings)) == len(headings) and all(headings), name
        assert not [heading for heading in headings if VAGUE.fullmatch(heading)], name


@pytest.mark.parametrize("kind", KINDS)
def test_no_heading_leans_on_the_page(open_page, kind):
    assert_headings_stand_alone(open_page(page_of(kind)))


def test_each_of_several_tables_is_named_in_its_columns_and_files(open_page, download_csv):
    result = simulate.whatif(PICKS, "actions", "low", tables=["high@3"], games=120, seed=1)
    page = open_page(reports.page(result))
    assert_headings_stand_alone(page)
    answers = {row["answer"]: row for row in download_csv(page, "answers")}
    assert len(result["effects"]) == 6
    for effect in result["effects"]:
        found = answers[f"action {effect['action']}"]
        heading = f"change_in_the_win_share_at_{effect['table']}"
        assert float(found[heading]) == pytest.approx(effect["effect"]["mean"])
    assert "change_in_win_share" in download_csv(page, "cells_at_high_3")[0]
