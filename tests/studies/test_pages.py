"""The pages of the studies, the user's own words, and two versions side by side."""

import pytest

import reports
import simulate
from tests.reports.conftest import idle_tabs, open_page  # noqa: F401
from tests.reports.test_csv import assert_headings_stand_alone
from tests.reports.test_pages import MISPLACED_TEXT, OVERFLOW
from tests.reports.test_plain import assert_top_is_plain
from tests.studies.conftest import STALLS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("here", "unrecorded"),
    pytest.mark.xdist_group("studies"),
]
TITLE, NOTE = "<script>alert(1)</script> {{ 7 * 7 }}", "Ünï & <b>co</b>\r\nnext\x1b[31m"
KINDS = {
    "playtest": lambda: simulate.playtest(
        STALLS, train=1000, games=1500, seed=1, rules={"dud": True, "bonus": 4}
    ),
    "balance": lambda: simulate.balance(
        STALLS, "perfect", vary="start_points", train=0, games=6400, seed=1, rules={"bonus": 4}
    ),
    "tables": lambda: simulate.whatif(
        STALLS, "actions", "perfect", tables=["random"], games=200, seed=1
    ),
    "gauntlet": lambda: simulate.tournament(
        "pompom", "greedy", "rusher", "random", gauntlet=True, games=2000, seed=1
    ),
    "building": lambda: simulate.whatif("pompeji", "building", "greedy", games=300, seed=1),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_fits_a_phone(open_page, kind):  # noqa: F811
    result = KINDS[kind]()
    page = open_page(reports.page(result), width=390)
    if kind in ("playtest", "balance"):
        assert_top_is_plain(page, result.summary)
    assert page.inner_text(".answer")
    assert_headings_stand_alone(page)
    assert page.evaluate(MISPLACED_TEXT) == []
    page.eval_on_selector_all("details", "all => all.forEach((one) => one.open = true)")
    assert page.evaluate(OVERFLOW) == 0
    assert page.locator(".flaw").count() == (2 if kind == "playtest" else 0)


def test_a_title_and_a_note_stay_text_and_stay_with_the_folder(open_page, command, here):  # noqa: F811
    def shown():
        page = open_page((here / "t" / "report.html").read_text("utf-8"))
        return page.title(), page.inner_text("h1"), page.locator(".note").all_inner_texts()

    words = "--title", TITLE, "--note", NOTE, "--no-report"
    command("tournament", STALLS, "perfect", "random", "--games", 40, "--out", "t", *words)
    command("resume", "t", "--games", 80)
    assert shown() == (TITLE, TITLE, ["Ünï & <b>co</b>\nnext\\x1b[31m"])
    command("report", "t", "--note", "")
    command("report", "t")
    assert shown() == (TITLE, TITLE, [])
    assert "the limit is 200" in command("report", "t", "--title", "x" * 201, status=2).stderr


def test_two_versions_stand_side_by_side_with_their_maps(open_page, command, here):  # noqa: F811
    simulate.run("pompeji", "greedy", games=600, seed=1, out="before")
    simulate.run(
        "pompeji", "greedy", games=600, seed=2, out="after", rules={"board.vents.coin.tiles": 1}
    )
    path = command("report", "before", "after", "--title", "Fewer coins").stdout.strip()
    page = open_page((here / path).read_text("utf-8"))
    findings = page.inner_text("#findings")
    assert "board.vents.coin.tiles goes from 8 to 1" in findings
    assert "Turns: from" in findings
    assert_headings_stand_alone(page)
    assert "Ties: from" not in findings
    first, second = (
        page.locator(f"[aria-label='The board: {version}: Covered by lava, %']").bounding_box()
        for version in ("Before", "After")
    )
    assert first["y"] == second["y"]
    assert first["x"] < second["x"]
    simulate.compare(STALLS, "perfect", "random", out="other")
    assert "same command" in command("report", "before", "other", status=2).stderr
