"""Whole games, played by clicking."""

import random
import re

import pytest

import simulate
from tests.browsing import barriers
from tests.conftest import ROOT
from tests.live import relay
from tests.play.conftest import YOURS, click, offered

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "rules", "width", "on_table"),
    [
        ("pompom", {}, 390, {"draw", "take", "compost"}),
        ("pompeji", {"pieces": 8, "dual_vents": True}, 1100, {"card", "place", "lava", "from"}),
        ("hearts", {}, 390, {"play"}),
        ("four_in_a_row", {}, 1100, {"drop"}),
        (str(ROOT / "examples" / "house_rules.py"), {"starting_cards": 2}, 1100, {"take"}),
    ],
    ids=["pompom", "pompeji", "hearts", "four_in_a_row", "variant"],
)
def test_a_whole_game_is_played_by_clicking(visit, name, rules, width, on_table):
    game = simulate.play(name, "random", seat=1, seed=2, rules=rules)
    page, chance, clicked = visit(game, width), random.Random(1), set()
    while not game.over:
        assert offered(page) == set(game.legal)
        move, step = chance.choice(game.legal), len(game.trace.actions)
        if page.locator(f'.replay-stage [data-move="{move}"]').count():
            clicked.add(move.split()[0])
        click(page, move)
        assert game.trace.as_json()["steps"][step]["action"] == move
    assert clicked >= on_table
    assert page.locator(".replay-result li").count() == game.setup.players
    assert page.get_by_role("button", name="Review this game").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not barriers(page)


def test_keys_undo_hint_rules_reload_and_review(visit, monkeypatch):
    monkeypatch.setattr("simulate.experiments.review.experiment._MOST_WORLDS", 300)
    monkeypatch.setattr("simulate.experiments.shared.judging._SEARCHES", [(20, 0, 0)])
    game = simulate.play("four_in_a_row", "random", seat=0, seed=1)
    page = visit(game)
    page.focus(".play-choices")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("td [data-owner='1']")
    assert game.trace.as_json()["steps"][0]["action"] == "drop 2"
    page.reload()
    assert page.locator("td [data-owner]").count() == 2
    page.get_by_role("button", name="Undo").click()
    page.wait_for_selector("td [data-owner]", state="detached")
    for _ in range(3):
        click(page, "drop 4")
    page.wait_for_selector(YOURS)
    page.get_by_role("button", name="Hint").click()
    assert (
        page.wait_for_selector(".play-best", timeout=120_000).get_attribute("data-move") == "drop 4"
    )
    shown = page.inner_text("body")
    assert "If a computer search plays on" in shown and "ismcts" not in shown
    page.get_by_role("button", name="Rules").click()
    assert "four discs in a line" in page.inner_text("dialog")
    page.keyboard.press("Escape")
    for move in 7 * ["drop 1", "drop 2", "drop 7", "drop 6", "drop 3", "drop 5"]:
        if move in game.legal:
            click(page, move)
    page.get_by_role("button", name="Review this game").click()
    page.wait_for_selector(".review-chart", timeout=120_000)
    assert page.locator(".review-chart polyline").count() == 2
    page.get_by_role("button", name=re.compile(r"Step \d+, turn")).first.click()
    assert "was better" in page.inner_text(".review-note")
    page.go_back()
    page.get_by_role("button", name="Same deal").click()
    page.wait_for_selector(YOURS)
    assert (game.number, game.can_undo) == (1, False)


def test_the_others_moves_are_shown_one_at_a_time(visit):
    page = visit(simulate.play("hearts", "random", seat=0, seed=2), pace="Slow")
    page.clock.install()
    page.reload()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    for _ in range(3):
        page.wait_for_selector(YOURS)
        page.locator("[data-move]").first.click()
    page.wait_for_selector(".replay[data-status=watching]")
    assert not offered(page)
    for told in (5, 6):  # with the opening
        page.clock.run_for(2300)
        assert page.locator(".play-log li").count() == told
    assert "Seat 1 (random) chooses “pass a card” in secret" in page.inner_text(".replay-move")
    page.get_by_role("button", name="Skip to my move").click()
    assert offered(page)


@pytest.mark.filterwarnings("ignore:.*what this variant forbids")
def test_the_page_tells_of_a_choice_that_a_variant_forbids(visit, write):
    page = visit(simulate.play(write(relay.NO_TWOS, "no_twos.py", ""), "rising", seat=0))
    click(page, "add 1")
    assert not page.is_visible(".play-warning")
    click(page, "add 1")
    assert "A legal action was drawn at random" in page.inner_text(".play-warning")
