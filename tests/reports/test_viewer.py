"""The replay viewer, driven as a reader would drive it."""

import json
import re
from functools import cache
from itertools import accumulate, pairwise

import pytest

import simulate
from reports.palette import STRATEGY_COLOURS
from reports.viewer.markup import replay_page, viewer_html
from tests.games.suite import match_of, traces

pytestmark = pytest.mark.slow

LINEUPS = {"pompom": ["random"] * 6, "pompeji": ["greedy", "gates", "crowds", "attacker"]}
HOSTILE = ["<script>document.title='x'</script>", "</script><img src=x>", "<!--<script>", "\"'&lt;"]
LARGEST_BOARD = {
    "columns": 12,
    "rows": 9,
    "outside": ["l1"],
    "gates": ["a1", "l9"],
    "vents": {
        "constructor": {"square": "f5", "tiles": 20},
        "cone of old ash": {"square": "h2", "tiles": 20},
        "7": {"square": "b8", "tiles": 10},
    },
    "dual_tiles": [["constructor", "cone of old ash"]],
    "buildings": {
        "3": {"colour": "sea foam", "cards": 30, "parts": [{"c3": 20, "d3": 20}, {"c4": 5}]},
        "24": {"colour": "red", "cards": 30, "parts": [{"k9": 20, "l9": 20}]},
    },
    "neutral": {"j6": 20},
}

READ_POMPOM = """stage => {
  const all = (node, selector, read) => [...node.querySelectorAll(selector)].map(read);
  const cards = (node, part) => all(node, `[data-part=${part}] li`, (li) => li.textContent).sort();
  const number = (node, part) => Number(node.querySelector(`[data-part=${part}]`).textContent);
  const bySeat = (read) => all(stage, ".replay-seat", read);
  return {
    pile: number(stage, "pile"),
    row: cards(stage, "row"),
    compost: cards(stage, "compost"),
    hands: bySeat((seat) => cards(seat, "hand")),
    insurance: bySeat((seat) => number(seat, "insurance")),
    baskets: bySeat((seat) => cards(seat, "baskets").filter((text) => !text.includes("not sold"))),
  };
}"""
READ_POMPEJI = """stage => {
  const all = (selector, read) => [...stage.querySelectorAll(selector)].map(read);
  const texts = (part) => all(`[data-part=${part}]`, (node) => node.textContent.trim());
  const squareOf = (node) => node.closest("[data-square]").dataset.square;
  return {
    pieces: all("[data-owner]", (g) => `${squareOf(g)} ${g.dataset.owner} ${g.textContent}`).sort(),
    lava: Object.fromEntries(all("[data-lava]", (text) => [squareOf(text), text.dataset.lava])),
    hands: texts("hand"),
    tile: texts("tile")[0] ?? null,
    left: Number([...texts("deck"), ...texts("bag")][0]),
    tally: [...texts("supply"), ...texts("saved")].map(Number),
    lost: texts("lost").map(Number),
  };
}"""


def pompom_table(scene):
    calamities = {"frost": "spring", "drought": "summer", "hail": "autumn", "vole": "winter"}

    def face(card):
        if card in calamities:
            return f"{calamities[card]} ! {card}"
        return "{0} {2} {1}".format(*card.split("-"))

    return {
        "pile": scene["pile"],
        "row": sorted(map(face, scene["row"])),
        "compost": sorted(map(face, scene["compost"])),
        "hands": [sorted(map(face, hand)) for hand in scene["hands"]],
        "insurance": scene["insurance"],
        "baskets": [
            sorted("{season} {value} market {market}".format(**basket) for basket in baskets)
            for baskets in scene["baskets"]
        ],
    }


def pompeji_table(scene):
    return {
        "pieces": sorted(
            f"{square} {seat} {count}"
            for square, counts in scene["pieces"].items()
            for seat, count in enumerate(counts)
            if count
        ),
        "lava": scene["lava"],
        "hands": [" ".join(hand) for hand in scene["hands"]],
        "tile": scene["tile"],
        "left": scene["bag" if scene["erupted"] else "deck"],
        "tally": scene["saved" if scene["erupted"] else "supply"],
        "lost": [sum(lost) for lost in scene["lost"]],
    }


TABLES = {"pompom": (READ_POMPOM, pompom_table), "pompeji": (READ_POMPEJI, pompeji_table)}


@cache
def recorded(game):
    result = simulate.run(game, *LINEUPS[game], games=24, seed=1)
    return result["layout"], result.films["games"]


@pytest.fixture(params=LINEUPS)
def game(request):
    return request.param


@pytest.fixture
def watch(open_page):
    def open_viewer(game, recordings=None, layout=None, width=1200):
        own_layout, own_recordings = recorded(game)
        return open_page(
            replay_page(game, "Title", layout or own_layout, recordings or own_recordings), width
        )

    return open_viewer


def first_recording(game):
    return recorded(game)[1][0]


def scenes_of(recording):
    changes = (step["changes"] for step in recording["steps"])
    return list(accumulate(changes, dict.__or__, initial=recording["scene"]))


def go_to(page, step):
    page.get_by_role("slider").fill(str(step))


def step_shown(page):
    return int(page.get_by_role("slider").input_value())


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def assert_result(page, recording):
    for seat, (score, share) in enumerate(
        zip(recording["scores"], recording["win_shares"], strict=True)
    ):
        row = page.locator(f".replay-result [data-seat='{seat}']")
        assert row.locator("strong").inner_text() == str(score).replace("-", "−")
        outcome = {0: [], 1: ["wins"]}.get(share, ["shares the win"])
        assert row.locator("em").all_inner_texts() == outcome


def read_frames(page, read, count):
    """What the function `read` makes of the stage, now and after each further step."""
    # Playwright is slow to follow a change of address, and to hand over many small values.
    script = f"""count => {{
      history.replaceState = () => {{}};
      return JSON.stringify(Array.from({{length: count}}, () => {{
        const frame = ({read})(document.querySelector(".replay-stage"));
        document.querySelector("[data-go=next]").click();
        return frame;
      }}));
    }}"""
    return json.loads(page.evaluate(script, count))


def assert_draws_every_scene(page, game, recording, until=None):
    read, expected = TABLES[game]
    scenes = scenes_of(recording)[:until]
    assert read_frames(page, read, len(scenes)) == [expected(scene) for scene in scenes]


def test_keys_step_to_the_recorded_final_score(watch, game):
    page, recording = watch(game), first_recording(game)
    last = len(recording["steps"])
    presses = ["ArrowLeft", "ArrowRight", "ArrowRight", "Home", "End", "ArrowRight", "ArrowLeft"]
    for key, step in zip(presses, [0, 1, 2, 0, last, last, last - 1], strict=True):
        page.keyboard.press(key)
        assert step_shown(page) == step
    assert not page.locator(".replay-result").inner_text()
    page.keyboard.press("ArrowRight")
    assert_result(page, recording)


def test_the_slider_reaches_the_final_score_of_each_game(watch, game):
    page = watch(game)
    for recording in reversed(recorded(game)[1]):
        page.get_by_role("button", name=recording["kind"]).click()
        assert page.get_by_role("button", pressed=True).inner_text().lower() == recording["kind"]
        assert step_shown(page) == 0
        go_to(page, len(recording["steps"]))
        assert_result(page, recording)


def test_buttons_step_and_a_key_on_the_slider_counts_once(watch):
    page, last = watch("pompom"), len(first_recording("pompom")["steps"])
    for button, step in [("Last", last), ("Previous", last - 1), ("First", 0), ("Next", 1)]:
        page.get_by_role("button", name=f"{button} step").click()
        assert step_shown(page) == step
    page.get_by_role("slider").press("ArrowRight")
    assert step_shown(page) == 2


def test_every_step_draws_its_scene(watch, game):
    assert_draws_every_scene(watch(game), game, first_recording(game))


def test_a_walk_is_told_and_marked_on_the_board(watch):
    page, recording = watch("pompeji"), first_recording("pompeji")
    actions = [step["action"] for step in recording["steps"]]
    at = next(i for i, name in enumerate(actions) if name.startswith("to ") and name != "to out")
    seat, start, end = recording["steps"][at]["seat"], actions[at - 1][5:], actions[at][3:]
    go_to(page, at + 1)
    told = f"Seat {seat} ({recording['seats'][seat]}) moves from {start} to {end}."
    assert page.locator(".replay-move").inner_text().startswith(told)
    assert page.locator(".replay-mover").get_attribute("data-seat") == str(seat)
    marked = page.locator("[data-marked]").all()
    assert [ring.get_attribute("data-marked") for ring in marked] == [start, end]


def test_a_taken_card_is_told_and_marked_in_the_hand(watch):
    page, steps = watch("pompom"), first_recording("pompom")["steps"]
    at = next(i for i, step in enumerate(steps) if i > 20 and step["action"].startswith("take"))
    card = steps[at]["action"].removeprefix("take ")
    go_to(page, at + 1)
    assert page.locator("mark").inner_text() == f"takes {card.replace('-', ' ')} from the row"
    marked = page.locator(f"[data-seat='{steps[at]['seat']}'] .replay-changed")
    assert marked.get_attribute("data-card") == card


@pytest.mark.parametrize(
    ("game", "name", "part"),
    [("pompom", "Market 1", "markets"), ("pompeji", "Eruption", "erupted")],
)
def test_a_landmark_jumps_to_its_step(watch, game, name, part):
    page = watch(game)
    page.get_by_role("button", name=name).click()
    assert step_shown(page) == [scene[part] for scene in scenes_of(first_recording(game))].index(1)


def test_keys_go_only_to_the_viewer_that_has_the_focus(open_page):
    page = open_page("<input id=other>" + "".join(viewer_html(g, *recorded(g)) for g in LINEUPS))
    page.locator("#other").press("End")
    page.locator(".replay-move").last.click()
    for key in ("ArrowRight", "Control+End"):
        page.keyboard.press(key)
    assert [slider.input_value() for slider in page.get_by_role("slider").all()] == ["0", "1"]


def test_many_games_are_picked_from_a_list_and_stay_small(watch, game):
    games = [simulate.trace(game, *LINEUPS[game], deal=deal, seed=1) for deal in range(20)]
    layout, recordings = recorded(game)[0], [trace.as_recording() for trace in games]
    ten, twenty = (len(replay_page(game, "Title", layout, recordings[:n])) for n in (10, 20))
    assert twenty + 18 * (twenty - ten) < 3_000_000  # the size of 200 games
    page = watch(game, recordings)
    page.get_by_label("Game to watch").press("End")
    assert step_shown(page) == 0
    for key, step in (("ArrowRight", 1), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        assert step_shown(page) == step
    assert_draws_every_scene(page, game, recordings[-1], until=20)
    go_to(page, len(recordings[-1]["steps"]))
    read, expected = TABLES[game]
    assert read_frames(page, read, 1) == [expected(scenes_of(recordings[-1])[-1])]


def test_hostile_names_stay_text(open_page, game):
    layout, recording = recorded(game)[0], first_recording(game)
    names = (HOSTILE * 2)[: len(recording["seats"])]
    text = json.dumps([layout, recording | {"seats": names, "kind": HOSTILE[1]}])
    for word, hostile in zip(["coin", "purple", "vase", "grey"], HOSTILE, strict=True):
        text = text.replace(word, json.dumps(hostile)[1:-1])
    layout, recording = json.loads(text)
    page = open_page(replay_page(game, HOSTILE[0], layout, [recording, recording]))
    page.keyboard.press("End")
    assert page.title() == page.locator("h1").inner_text() == HOSTILE[0]
    assert page.get_by_role("button", pressed=True).inner_text() == HOSTILE[1]
    shown = page.locator(".replay-seat .replay-name").all_inner_texts()
    assert shown == [f"Seat {seat} ({name})" for seat, name in enumerate(names)]
    if layout:
        assert all(name in page.locator(".pompeji-legend").inner_text() for name in HOSTILE)


def test_a_phone_needs_no_sideways_scroll(watch, game):
    recording = first_recording(game)
    recording = recording | {"seats": ["w" * 80] * len(recording["seats"])}
    page = watch(game, [recording] * 4, width=390)
    for step in (0, len(recording["steps"]) // 2, len(recording["steps"])):
        go_to(page, step)
        assert not scrolls_sideways(page)


def test_an_edited_board(watch, tmp_path):
    board = tmp_path / "board.json"
    board.write_text(json.dumps(LARGEST_BOARD))
    rules = {"board": str(board), "pieces": 60, "dual_vents": True, "first_tile": "on"}
    trace = simulate.trace("pompeji", *LINEUPS["pompeji"], seed=1, rules=rules)
    recording = trace.as_recording()
    page = watch("pompeji", [recording], trace.match.setup.layout, width=390)
    assert page.locator("[data-square]").count() == 12 * 9 - 1
    assert page.get_by_role("img", name="l9: building 24 (red) with 20 spaces, gate").is_visible()
    assert_draws_every_scene(page, "pompeji", recording)
    assert len(set(page.locator("[data-lava]").all_text_contents())) == 3
    assert not scrolls_sideways(page)


def test_seats_wear_their_strategys_colour_unless_it_is_worn_already(open_page):
    layout, recording = recorded("pompeji")[0], first_recording("pompeji") | {"seats": list("baba")}
    colours = dict(zip("ab", STRATEGY_COLOURS, strict=False))
    page = open_page(viewer_html("pompeji", layout, [recording], colours))
    worn = [path.get_attribute("fill") for path in page.locator(".replay-seat path").all()]
    assert worn[:2] == [colours["b"], colours["a"]]
    assert len(set(worn)) == 4


def test_print_shows_the_end_without_the_controls(watch):
    page = watch("pompom")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert_result(page, first_recording("pompom"))
    assert page.locator(".replay-controls").is_hidden()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert not page.locator(".replay-result").inner_text()


def test_a_game_without_a_renderer_shows_its_scene_as_text(open_page):
    recording = first_recording("pompom")
    page = open_page(replay_page("chess", "Title", {}, [recording]))
    page.keyboard.press("ArrowRight")
    assert page.locator("mark").inner_text() == f"chooses “{recording['steps'][0]['action']}”"
    assert (
        json.loads(page.locator("[data-part=row]").inner_text()) == scenes_of(recording)[1]["row"]
    )


def test_no_recordings_make_no_viewer():
    assert viewer_html("pompom", {}, []) == ""


def test_the_address_keeps_the_game_the_step_and_the_seat(browser, tmp_path):
    (tmp_path / "page.html").write_text(replay_page("pompom", "T", *recorded("pompom")), "utf-8")
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri() + "#game=x&step=-1")
        page.get_by_role("button", name="Closest").click()
        page.get_by_label("Show").select_option("What seat 2 saw")
        go_to(page, 30)
        before = page.inner_text(".replay")
        assert page.url.endswith(f"#game={recorded('pompom')[1][1]['index']}&step=30&seat=2")
        page.reload()
        assert page.inner_text(".replay") == before


def test_a_phone_keeps_the_controls_and_the_caption_in_sight(watch):
    page = watch("pompom", width=390)
    go_to(page, 60)
    page.locator("[data-part=compost]").scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 400
    for part in (".replay-controls", ".replay-move"):
        assert 0 <= page.locator(part).bounding_box()["y"] < 200


def test_an_early_end_and_each_final_score_are_explained(watch):
    games = traces(match_of("pompom", ["greedy"], players=2), 50)
    recording = next(game for game in games if game.states[-1].markets_held < 3).as_recording()
    for shown, ending in (
        (recording, "sold all four seasons"),
        (first_recording("pompom"), "third"),
    ):
        page = watch("pompom", [shown])
        page.keyboard.press("End")
        assert ending in page.inner_text(".replay-move")
        for seat, score in enumerate(shown["scores"]):
            account = page.inner_text(f".replay-result [data-seat='{seat}'] small")
            sold, *losses = map(int, re.findall(r"\d+", account))
            assert sold - sum(losses) == score


def test_a_wild_card_is_explained(watch):
    trace = simulate.trace("pompeji", "greedy", seed=1, rules={"wild_cards": True})
    recording, layout = trace.as_recording(), trace.match.setup.layout
    actions = [step["action"].split() for step in recording["steps"]]
    at, number = next(
        (at, card[1])
        for at, (card, place) in enumerate(pairwise(actions))
        if place[0] == "place" and place[1] not in str(layout["buildings"][card[1]]["parts"])
    )
    page = watch("pompeji", [recording], layout)
    go_to(page, 1)
    assert "wild" not in page.inner_text(".replay-move")
    go_to(page, at + 1)
    assert f"Building {number} is full, so the card is wild" in page.inner_text(".replay-move")
    go_to(page, at + 2)
    assert f"Card {number} was wild" in page.inner_text(".replay-move")
