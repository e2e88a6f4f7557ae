"""A review in the browser: what it marks and says of a mistake, and the ways on from it."""

import re

import pytest

import reports
import simulate
from tests.browsing import barriers
from tests.kit.knowing import HEADER
from tests.play.conftest import YOURS
from tests.play.games import GEMS

pytestmark = pytest.mark.slow


def lost_game(write, rival, **table):
    game = simulate.play(write(GEMS, "gems.py", HEADER), rival, **table)
    while not game.over:
        game.move(game.legal[0])
    return game


def test_a_mistake_is_marked_explained_and_played_again(visit, write):
    game = lost_game(write, "grasping", seat=0, seed=1)
    page = visit(game, 390)
    page.get_by_role("button", name="Review this game").click()
    page.wait_for_selector(".review-chart", timeout=120_000)
    assert page.get_attribute(".review-played", "data-card") == "chip"
    assert page.get_attribute("[data-part=tray] .review-better", "data-card") == "star"
    note = page.inner_text(".review-note")
    assert "At step 0, you chose: pick up chip" in note and "Better: pick up star" in note
    assert "With “pick up star”: Your wealth: 0 → 9." in note
    assert not re.search(r"(?i)luck|unseen", page.inner_text("main"))
    assert not barriers(page) and page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Back to the game").click()
    page.get_by_role("button", name="Review this game").click()
    page.get_by_role("slider").fill("2")
    page.get_by_role("link", name="Play on from here").click()
    page.get_by_role("button", name="Play on").click()
    page.wait_for_selector(YOURS)
    assert (game.number, game.legal) == (1, ["pick_up opal", "pick_up ruby"])
    page.set_viewport_size({"width": 390, "height": 200})
    page.reload()
    assert "Also marked, further down:\nPick up opal" in page.inner_text(".play-choices")
    page.get_by_role("link", name="Back to the review").click()
    page.wait_for_selector(".review-chart")


def test_a_saved_review_numbers_steps_alike_and_gives_the_position(browser, write, here):
    game = lost_game(write, "meek", seat=1, seed=3, rules={"sparkle": True})
    result = game.review("grasping", games=150, seed=1, threads=1)
    row = result["costliest"][0]
    step, turn = row["step"], row["turn"]
    assert (step, turn, row["better"]) == (1, 2, "pick_up star")
    endings = {one["measure"]: one for one in result["comparisons"]["1"]["endings"]}
    assert endings["stars_held"]["difference"]["mean"] == 1
    assert not endings["stars_held"]["is_flag"] and endings["has_star"]["is_flag"]
    assert endings["best_rival"]["difference"]["high"] < 0 < endings["score"]["difference"]["low"]
    guide = {"points": [9, -1], "rule": "Take the star.", "terms": ["A star shines."]}
    result["comparisons"]["1"]["guide"] = guide
    with browser.new_page() as page:
        page.set_content(reports.page(result))
        assert page.locator("#section-1 td").all_inner_texts()[:2] == [str(step), str(turn)]
        assert page.get_by_role("button", pressed=True).inner_text().startswith("Step 1, turn 2")
        assert page.locator(".review-chart [data-step='1']").text_content() == "1"
        assert "step 1 of 4, turn 2." in page.inner_text(".replay-position")
        note = page.inner_text(".review-note")
        assert "stars held 1.0 instead of 0.0" in note and "any luck" in page.inner_text("main")
        assert "“pick up star” at 9 and “pick up opal” at −1, mostly by the rule “Take" in note
        assert "A star shines." not in note
        page.get_by_text("What the rule’s words mean").click()
        assert "A star shines." in page.inner_text(".review-note")
        assert "wealth" not in note  # the die decides how much it grows
        assert "pomsim play gems.py --position step-1.toml" in note
        assert not page.get_by_role("link", name="Back to the game").count()
        with page.expect_download() as arrival:
            page.get_by_role("link", name="save this position").click()
        arrival.value.save_as(here / "step-1.toml")
    again = simulate.play("gems.py", position="step-1.toml")
    assert again.seat == 1 and again.setup.options["sparkle"] and row["better"] in again.legal
