"""One seat's view of a game: in text, as JSON and in the viewer."""

import json
import re
from functools import cache

import pytest

import simulate
from reports.viewer.markup import replay_page
from simulate.games.pompom.notation import card_names
from tests.reports.test_viewer import go_to, read_frames, scenes_of

pytestmark = pytest.mark.slow


@cache
def played(game):
    return simulate.trace(game, "random", seed=1)


def page_with(trace, seat=None):
    setup = trace.match.setup
    return replay_page(setup.game.name, "Title", setup.layout, [trace.as_recording(seat)])


def unknown_cards(state, seat):
    """By the state itself: those in the pile, and those that rivals drew."""
    hands, known = list(state.hands), list(state.known)
    drawn = sum(hand & ~known[rival] for rival, hand in enumerate(hands) if rival != seat)
    pile = sum(1 << card for card in list(state.pile)[: state.pile_size] if card >= 0)
    return set(card_names(drawn | pile))


@pytest.mark.parametrize("seat", range(4))
def test_no_card_is_named_before_the_seat_could_know_it(seat):
    trace = played("pompom")
    by_step = re.split(r"\n(?= *\d+  turn)", trace.as_text(seat))
    as_json, recording = trace.as_json(seat), trace.as_recording(seat)
    parts = ([record["scene"], *record["steps"]] for record in (as_json, recording))
    told = list(zip(trace.states, by_step, *parts, strict=True))
    for state, *forms in told[:-1]:  # the hands are shown for scoring
        assert not unknown_cards(state, seat) & set(
            re.findall(r"[\w-]+", str(forms).replace("\\n", " "))
        )
    assert as_json["deal"] is None and "views" not in recording
    assert all((step["legal"] is None) == (step["seat"] != seat) for step in as_json["steps"])
    assert "gets a hidden card" in trace.as_text(seat)


def test_a_seat_sees_its_own_hand_and_what_rivals_took():
    trace = played("pompom")
    pairs = zip(scenes_of(trace.as_recording()), scenes_of(trace.as_recording(1)), strict=True)
    for state, (whole, seen) in list(zip(trace.states, pairs, strict=True))[:-1]:
        assert seen | {"hands": None} == whole | {"hands": None}
        for truth, hand in zip(whole["hands"], seen["hands"], strict=True):
            assert len(hand) == len(truth)
            assert set(hand) - {"hidden"} == set(truth) - unknown_cards(state, 1)


def test_pompeji_hides_only_the_rivals_hands():
    trace = played("pompeji")
    pairs = zip(scenes_of(trace.as_recording()), scenes_of(trace.as_recording(2)), strict=True)
    for whole, seen in pairs:
        hands = [h if at == 2 else ["hidden"] * len(h) for at, h in enumerate(whole["hands"])]
        assert seen == whole | {"hands": hands}
    assert "seat 0 holds hidden, hidden, hidden, hidden" in trace.as_text(seat=2)


@pytest.mark.parametrize("game", ["pompom", "pompeji"])
def test_the_switch_shows_what_a_page_for_that_seat_does(open_page, game):
    trace = played(game)
    whole, own = open_page(page_with(trace)), open_page(page_with(trace, 1))
    read = "stage => [document.querySelector('.replay-move').innerHTML, stage.innerHTML]"
    go_to(whole, 7)
    whole.get_by_label("Show").select_option("What seat 1 saw")
    assert whole.get_by_role("slider").input_value() == "7"
    go_to(whole, 0)
    steps = min(len(trace.actions), 120)
    frames = read_frames(own, read, steps + 1)
    assert read_frames(whole, read, steps + 1) == frames
    assert any("a hidden card" in stage for _, stage in frames)
    assert not own.get_by_label("Show").count()
    draws = [caption for caption, _ in frames if "draws" in caption]
    assert all(("a hidden card" in caption) == ("Seat 1" not in caption) for caption in draws)


def test_the_commands_take_a_seat(command, here):
    simulate.run("pompeji", "random", games=2, seed=1, out="run")
    (trace,) = simulate.replay("run", 0)
    assert command("replay", "run", 0, "--seat", 0).stdout.strip() == trace.as_text(seat=0)
    traced = command("trace", "pompeji", "random", "--seed", 1, "--seat", 0, "--json")
    assert json.loads(traced.stdout) == trace.as_json(seat=0)
    path = here / command("replay", "run", 0, "--seat", 0, "--html").stdout.strip()
    data = json.loads(re.search(r'json">(.*?)</script>', path.read_text("utf-8"))[1])
    (recording,) = data["recordings"]
    assert path.name == "replay-0-seat-0.html" and not recording["views"]
    assert recording["scene"]["hands"][1:] == [["hidden"] * 4] * 3
    with pytest.raises(simulate.InputError, match=r"seat .* 0 to 3"):
        trace.as_text(seat=4)
