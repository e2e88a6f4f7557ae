"""What the page shows of a game, and how it takes a person's clicks, taps and keys."""

import contextlib
import copy
import re
import threading

import pytest

import simulate
from reports.viewer.markup import replay_page
from simulate.core.listener import listener
from simulate.engine.pools import interruptibly
from tests.browsing import barriers
from tests.kit.knowing import HEADER
from tests.play.conftest import SETTLED, YOURS, click, offered, play_until
from tests.play.games import GEMS, MARKUP, SHOP

pytestmark = pytest.mark.slow


def moves_of(game):
    return [s["action"] for s in game.trace.as_json()["steps"] if s["seat"] == game.seat]


def test_a_finished_trick_stays_in_sight_and_in_the_log(visit):
    game = simulate.play("hearts", "random", seat=1, seed=2)
    while len(game.trace.actions) < 16 or game.trace.states[-1].trick:
        game.move(game.legal[0])
    page, steps = visit(game, 390), game.trace.as_json()["steps"]
    trick = [step["action"].split()[1] for step in steps[-4:]]
    shown = page.locator("[data-part=trick]")
    ranks = [card[0].replace("T", "10") for card in trick]
    assert shown.locator("li b:first-child").all_inner_texts() == ranks
    players = ["you" if step["seat"] == 1 else f"seat {step['seat']}" for step in steps[-4:]]
    assert shown.locator(".fields-player").all_inner_texts() == players
    assert not page.locator("[data-part=deck], [data-part=passed]").count()
    table = page.inner_text(".replay-stage")
    assert "Hearts may be led" in table and "Broken" not in table
    assert not re.search(r"\b[2-9TJQKA][CDHS]\b", page.inner_text("main"))
    assert "Just gone to your taken cards" in shown.inner_text()
    log = page.locator(".play-log li")
    assert re.search(
        f"{ranks[2]}. and {ranks[3]}. go from the trick to your", log.first.inner_text()
    )
    assert log.first.get_attribute("value") == str(len(steps) - 1)
    assert log.last.inner_text().endswith("Passing still to come: right.")
    assert "Known to have" in page.inner_text(".replay-seat[data-seat='0']")
    assert not barriers(page)
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert [rule for rule, _ in barriers(page)] == ["button-name"]


def test_a_double_click_makes_one_move_and_a_new_game_is_asked_about(visit):
    game = simulate.play("hearts", "random", seat=0, seed=2)
    page = visit(game)
    page.locator(".replay-stage [data-move]").first.hover()
    for count in (1, 2):  # the table is redrawn in between
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_selector(YOURS)
    assert len(moves_of(game)) == 1
    for button, answer, number in [
        ("New game", "Cancel", 0),
        ("Same deal", "Cancel", 0),
        ("New game", "Start a new game", 1),
    ]:
        page.get_by_role("button", name=button).click()
        assert "not finished" in page.get_by_role("dialog").inner_text()
        with page.expect_response("**/new") if number else contextlib.nullcontext():
            page.get_by_role("dialog").get_by_role("button", name=answer).click()
        page.wait_for_selector("dialog.play-question", state="detached")
        assert game.number == number


def test_a_click_is_carried_out_by_a_server_that_has_been_restarted(visit):
    game = simulate.play("goofspiel", "random", seat=0, seed=1)
    page = visit(game)
    click(page, "bid 7")
    page.site.restart(game := copy.copy(game))
    click(page, "bid 2")
    assert moves_of(game) == ["bid 7", "bid 2"]
    page.route("**/move", lambda request: request.abort())
    page.locator('[data-move="bid 3"]').click()
    page.get_by_text("pomsim does not answer").wait_for()
    page.site.restart(game := copy.copy(game))
    page.unroute("**/move")
    page.wait_for_selector(YOURS)
    assert moves_of(game) == ["bid 7", "bid 2", "bid 3"]
    page.site.restart(other := simulate.play("goofspiel", "random", seat=0, seed=2))
    with page.expect_navigation():
        page.locator('[data-move="bid 4"]').click()
    assert moves_of(other) == [] and offered(page) == set(other.legal)


@pytest.mark.parametrize("name", ["hearts", "pompom"])
def test_a_whole_game_is_played_by_keyboard(visit, name):
    game = simulate.play(name, "random", seat=1, seed=2)
    page = visit(game)
    page.reload()  # choosing the pace took the focus
    while not game.over:
        page.wait_for_selector(YOURS)
        made = len(moves_of(game))
        page.keyboard.press("ArrowLeft" if made % 2 else "Tab")
        move = page.evaluate("document.activeElement.closest('[data-move]').dataset.move")
        page.keyboard.press("Enter" if made % 3 else "Space")
        page.wait_for_selector(SETTLED)
        assert moves_of(game)[made:] == [move]
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "Review this game"


def test_pompeji_shows_the_steps_puts_a_piece_back_and_leaves_by_a_gate(visit):
    game = simulate.play("pompeji", "random", seat=0, seed=2)
    play_until(game, lambda legal: "to out" in legal and len(legal) > 4)
    page, picked, view = visit(game), moves_of(game)[-1], game.trace.states[-1]
    start, saved = picked.split()[1], view.saved[0]
    steps = view.crowd[view.square]
    assert f"Your piece on {start} may take up to {steps} steps." in page.inner_text(
        ".play-choices"
    )
    assert "Pick a blue square." in page.inner_text(".play-choices")
    assert {"coin", "col"} <= {*page.locator(".pompeji-board text").all_text_contents()}
    assert not barriers(page)
    for put_back in (
        page.get_by_role("button", name="Put it back").click,
        lambda: page.keyboard.press("Escape"),
    ):
        put_back()
        page.wait_for_selector(f'[data-move="{picked}"]')
        square = page.get_by_role("button", name=f"pick a piece on {start} ({steps} steps)")
        square.press("Enter")
        page.wait_for_selector('[data-move="to out"]')
    gate = page.locator('g[data-move="to out"]')
    assert gate.get_attribute("data-square") in game.setup.layout["gates"]
    gate.click()
    page.wait_for_selector(SETTLED)
    assert "to out" in moves_of(game)[-1:] and game.trace.states[-1].saved[0] == saved + 1


def test_the_mark_of_the_last_move_leaves_a_legal_squares_mark_clear(visit):
    game = play_until(simulate.play("pompeji", "random", seat=0, seed=2), lambda m: "place" in m[0])
    page, square = visit(game), game.legal[0].split()[1]
    edges = "node => [node.x.baseVal.value, parseFloat(getComputedStyle(node).strokeWidth) / 2]"
    x, half = page.locator(f"[data-marked={square}] rect").first.evaluate(edges)
    inner_x, inner_half = page.locator(f"[data-square={square}] .play-ring").evaluate(edges)
    assert x + half <= inner_x - inner_half
    dots = page.locator(f"[data-square={square}] circle.pompeji-spaces")
    boxes = dots.evaluate_all(
        "dots => dots.map((d) => d.getBBox()).map((b) => [b.y, b.x + b.width])"
    )
    frame = inner_x + inner_half
    assert boxes and all(frame < top and right < 48 - frame for top, right in boxes)


def test_a_hand_lies_above_the_supply_and_cards_show_what_a_player_needs(visit):
    game = simulate.play("deck_builder", "money:mills=1", seat=0, seed=2)
    while not game.legal[0].startswith("play"):
        game.move("buy Mill" if "buy Mill" in game.legal else "done")
    page = visit(game, 390)
    hand = page.locator(".fields-hand").bounding_box()
    assert hand["y"] + hand["height"] < min(
        700, page.locator("[data-part=supply]").bounding_box()["y"]
    )
    assert page.locator('.fields-hand [data-move="play Mill"]').count()
    shown = page.inner_text("main")
    assert "Seat 1 (money)" in shown and not re.search("mills=|start 7|per ten|draw 3", shown)
    page.locator("[data-part=supply] [data-card=Orchard]").click()
    assert "per ten 1" in page.get_by_role("dialog").inner_text()


def test_a_hint_says_that_moves_are_equal_and_leaves_a_phones_table_in_sight(visit, write):
    game = simulate.play(write(GEMS, "gems.py", HEADER), "grasping", seat=0)
    game.move("chip")  # the rival takes the star, and wins whatever follows
    page = visit(game, 390)
    page.get_by_role("button", name="Hint").click()
    page.wait_for_selector(".play-hint table", timeout=120_000)
    assert page.inner_text(".play-message") == "Both moves come out equal."
    assert not page.locator(".play-best").count()
    assert page.locator(".replay-bar").bounding_box()["height"] < 200
    assert (
        page.locator(".play-hint").bounding_box()["y"]
        > page.locator(".fields-seats").bounding_box()["y"]
    )
    assert not barriers(page)


def test_a_page_that_waits_says_how_far_the_work_has_come_and_can_stop_it(
    visit, write, monkeypatch
):
    game = simulate.play(write(GEMS, "gems.py", HEADER), "grasping", seat=0)
    hint, may_end = game.hint, threading.Event()

    def slow_hint(**options):
        listener().progress(12_345, None)
        listener().part_done(0.25)
        interruptibly(lambda: may_end.wait(60))
        return hint(**options)

    monkeypatch.setattr(game, "hint", slow_hint)
    page = visit(game)
    page.get_by_role("button", name="Hint").click()
    page.get_by_text("Games tried so far: 12,345").wait_for()
    assert page.get_by_role("progressbar").get_attribute("value") == "0.25"
    page.get_by_role("button", name="Cancel").click()
    page.get_by_text("The hint was cancelled.").wait_for()
    may_end.set()
    page.get_by_role("button", name="Hint").click()
    page.wait_for_selector(".play-hint table")
    assert page.inner_text(".play-message") == "“pick up star” is best."


def assert_shows_the_cards(page, press):
    dear, mill = page.locator("[data-part=stock] li").all()
    assert dear.locator(".fields-title").inner_text() == MARKUP
    assert dear.locator("p span").all_inner_texts() == ["cost 5", "gives 1"]
    assert mill.locator("i").inner_text() == "It grinds </script> all day."
    assert dear.locator("strong").inner_text() == "In this game: cost 5 instead of 2."
    assert not mill.locator("strong").count()
    assert "<b>Bold</b>" in dear.get_attribute("title")
    press(dear)
    assert page.get_by_role("dialog").inner_text().count("<b>Bold</b> & so on") == 12
    page.keyboard.press("Escape")
    for title in ("All the cards", "What the words mean"):
        page.get_by_text(title).press("Enter")
    page.wait_for_selector("dl >> nth=1")
    key = page.inner_text(".replay-key")
    assert "<i>for sale</i>" in key and "cost 5 · gives 1 <b>Bold</b>" in key
    assert not page.locator("img").count() and not barriers(page)


def test_a_users_cards_are_shown_as_text_under_the_rules_in_force(visit, write):
    rules = {f"{MARKUP}.cost": 5}
    game = simulate.play(write(SHOP, "shop.py", HEADER), "random", seat=0, rules=rules)
    page = visit(game, 390, has_touch=True)
    assert_shows_the_cards(page, lambda card: card.tap())
    page.locator('[data-part=stock] [data-move="buy mill"]').tap()
    page.locator("[data-card=mill]", has_text="× 1").wait_for()
    page.goto("about:blank")
    page.set_content(replay_page(None, "Shop", game.setup.layout, [game.trace.as_recording()]))
    assert_shows_the_cards(page, lambda card: card.click())
