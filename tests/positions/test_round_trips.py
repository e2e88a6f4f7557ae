"""What `replay --position` writes is read back as the same view."""

import json
import tomllib

import pytest

import simulate
from simulate.games.pompeji import state as pompeji
from simulate.games.pompom import state as pompom
from simulate.kit.positions.text import as_toml, read_toml
from tests.conftest import ROOT
from tests.positions import oddities
from tests.positions.games import random_game, table

pytestmark = pytest.mark.slow

HOUSE_RULES = str(ROOT / "examples" / "house_rules.py")
KIT_GAMES = ROOT / "tests" / "kit" / "games"
TABLES = [  # a game, its players and rules, and how many games
    ("pompom", 4, {}, 4),
    ("pompom", 2, {"row_size": 1, "cut_jitter": 5, "early_end": False}, 2),
    ("pompom", 6, {"row_size": 6, "cut_jitter": 0, "insurance": False}, 2),
    (HOUSE_RULES, 3, {"starting_cards": "0/1/4", "calamities": 1, "last_insures_first": True}, 2),
    ("pompeji", 4, {}, 1),
    ("pompeji", 2, {"edition": "amigo-2004", "dual_vents": True}, 1),
    ("pompeji", 3, {"edition": "mayfair-2013", "pieces": 5, "opening_tiles": 0}, 1),
    ("pig", 3, {"goal": 30, "start_points": "0/1/2.5"}, 3),
    ("shut_the_box", 1, {}, 10),
    ("kuhn_poker", 2, {}, 20),
    ("leduc_poker", 2, {}, 60),
    ("goofspiel", 2, {}, 3),
    ("four_in_a_row", 2, {}, 4),
    ("hearts", 4, {}, 2),
    ("deck_builder", 2, {}, 1),
    (str(KIT_GAMES / "flood.py"), None, {}, 2),
    (str(KIT_GAMES / "partners.py"), None, {}, 2),
    (oddities.__file__, 2, {}, 2),
]


def left_over(family, view):
    """Fields that keep a value from an earlier phase, which nothing reads in this one."""
    if family == "pompom":
        phases = {"first_offered": [pompom.OFFER], "may_propose": [pompom.TURN]}
    elif family == "pompeji":
        settling = range(pompeji.SIDE)
        phases = dict.fromkeys(
            ["room", "played", "deck_size", "omens_drawn", "ad79_drawn"], settling
        )
        phases |= {
            "card": [pompeji.PLACE, pompeji.RELATIVE],
            "relatives_left": [pompeji.RELATIVE],
            "square": [pompeji.VICTIM, pompeji.TO],
            "tile": [pompeji.SIDE, pompeji.LAVA],
            "symbol": [pompeji.LAVA],
        }
    else:
        return set() if view.together else {"_first_seat"}
    return {"_first_seat"} | {name for name, used in phases.items() if view.phase not in used}


def fields_of(positions, state):
    view = positions.draft(state).view
    past = {"_steps", "recent"}  # a position tells how things stand, and not how that came about
    past |= {"_known", "_known_to_all"}  # see tests/kit/test_knowledge.py
    skipped = left_over(positions.game.look.pages, view) | past
    found = {name: repr(getattr(view, name)) for name in view._fields if name not in skipped}
    if positions.game.look.pages == "pompeji":
        found["hand"] = sorted(view.hand)
    return found


@pytest.mark.parametrize(("game", "players", "rules", "games"), TABLES, ids=lambda v: str(v)[-20:])
def test_every_position_of_random_games_comes_back(game, players, rules, games, monkeypatch):
    monkeypatch.setattr("simulate.engine.position_codec._TRIAL_GAMES", 0)
    positions = table(game, players, **rules)
    for seed in range(games):
        for state in random_game(positions, seed)[0][:-1]:
            text = as_toml(positions.write(state))
            read = positions.read(read_toml(text.encode(), "test"))
            assert fields_of(positions, read) == fields_of(positions, state), text


@pytest.mark.parametrize(
    "game", ["pompom", "pompeji", "hearts", "kuhn_poker", "leduc_poker", "goofspiel"]
)
def test_a_position_tells_nothing_that_its_seat_cannot_see(game):
    positions = table(game)
    for state in random_game(positions, 0)[0][:-1:7]:
        other = positions.world(positions.draft(state), simulate.Rng(5))
        assert positions.write(other) == positions.write(state)
        unseen = bytes(positions.seen(state))[positions.game.view.dtype.itemsize :]
        assert not any(unseen)


def test_what_stands_in_a_valid_string_is_left_alone():
    values = {"hand": oddities.NAMES, "👩\u200d🌾": dict.fromkeys(oddities.NAMES, 1)}
    assert read_toml(as_toml(values).encode(), "test") == values
    text = "a = 'it’s “True”'  # don't\nb = {0}x 'True' “y”\n−1\u2028'{0}\n".format(3 * "'")
    text += 'c = """\\""" True ’""""\nd = "\\\\"\ne = "TRUE"\n'
    assert read_toml(text.encode(), "test") == tomllib.loads(text)
    typed = "a = “Miller’s True”\nb =\u00a0[True, −1]\nc = “““x\ny”””"
    assert read_toml(typed.encode(), "test") == {"a": "Miller’s True", "b": [True, -1], "c": "x\ny"}


def test_replay_prints_a_position_that_the_other_commands_take(command, here, unrecorded):
    command(
        "run",
        "pig",
        "hold_at",
        "--rule",
        "goal=40",
        "--games",
        9,
        "--seed",
        1,
        "--out",
        "r",
        "--no-report",
    )
    scene = simulate.replay("r", 3)[0].states[5]
    text = command("replay", "r", 3, "--position", 5).stdout
    assert tomllib.loads(text) == json.loads(
        command("replay", "r", 3, "--position", 5, "--json").stdout
    )
    assert tomllib.loads(text).items() >= {"rules": {"goal": 40}, "at_risk": scene.at_risk}.items()
    (here / "p.toml").write_text(text)
    found = json.loads(
        command("advise", "pig", "p.toml", "--games", 9, "--json", "--no-report").stdout
    )
    assert found["position"] == text.strip() and found["rules"]["goal"] == 40
    assert "from 0 to" in command("replay", "r", 3, "--position", 999, status=2).stderr
    assert "one game" in command("replay", "r", "0-3", "--position", 1, status=2).stderr
