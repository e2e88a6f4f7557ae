import json
import re

import pytest

import simulate
from simulate import pompeji
from simulate.core.listener import listening
from simulate.games.pompeji.board import parse_board
from tests.games.pompeji import test_game
from tests.games.suite import match_of
from tests.notices import Notices

STANDARD = pompeji.GAME.look.board_file()


def digest(**rules):
    return simulate.run("pompeji", "random", games=300, seed=1, rules=rules)["digest"]


def test_the_shipped_board_passes_the_checks_unchanged():
    assert parse_board(STANDARD, "standard") == json.loads(STANDARD)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_windows_file_plays_like_a_clean_one(here, encoding):
    text = STANDARD.decode().replace("\n", "\r\n").replace('"a1"', '" A1"')
    (here / "my board.json").write_bytes(text.encode(encoding))
    assert digest(board="my board.json") == digest()


def test_the_oracle_agrees_on_an_edited_board_of_the_largest_size(here):
    board = json.loads(STANDARD) | {"columns": 12, "rows": 9, "gates": ["l9", "a9", "l1", "e1"]}
    board["outside"] = ["c8", "d8", "a2"]
    board["buildings"]["1"] = {
        "colour": "pink",
        "cards": 9,
        "parts": [{"l8": 6, "k9": 1}, {"b9": 2}],
    }
    board["buildings"]["24"] = board["buildings"].pop("7")
    board["vents"]["ash"] = {"square": "g9", "tiles": 20}
    board["dual_tiles"].append(["ash", "coin"])
    (here / "my.json").write_text(json.dumps(board))
    for edition in ("basic", "amigo-2004"):
        rules = {
            "board": "my.json",
            "edition": edition,
            "dual_vents": True,
            "one_bend": edition == "basic",
        }
        match = match_of(pompeji, ["greedy", "random", "attacker"], **rules)
        assert len(list(test_game.TestPompeji().refereed(match, 12))) == 12


def test_a_replay_uses_the_saved_board(here):
    (here / "my.json").write_text(json.dumps(json.loads(STANDARD) | {"gates": ["a1"]}))
    simulate.run("pompeji", "greedy", games=5, seed=1, rules={"board": "my.json"}, out="run")
    before = simulate.replay("run", 3)[0].as_json()
    (here / "my.json").unlink()
    assert simulate.replay("run", 3)[0].as_json() == before


def _fewer_cards(each):
    return lambda board: [building.update(cards=each) for building in board["buildings"].values()]


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda b: b["neutral"].update(e4=1), "e4 is both the column vent and a neutral"),
        (lambda b: b["neutral"].update(a2=1), "a2 is both building 1 and a neutral"),
        (lambda b: b["gates"].append("k1"), "k1 is both the outside and a gate"),
        (lambda b: b["gates"].append(" A1"), "a1 is listed twice as a gate"),
        (
            lambda b: b["buildings"]["3"]["parts"].append({"c3": 1}),
            "c3 is listed twice as building 3",
        ),
        (lambda b: b["neutral"].update(B1=1), "'b1' is there twice"),
        (lambda b: b["gates"].append("l9"), "l9, beyond"),
        (lambda b: b["gates"].append("z3"), "'z3' is not a square"),
        (
            lambda b: b["outside"].extend(["j6", "k5"]) or b["gates"].remove("k5"),
            "building 11 on k6 has no way",
        ),
        (lambda b: b.update(gate=[]), "unknown key 'gate'. Did you mean 'gates'"),
        (lambda b: b["buildings"]["3"].update(color="red"), "buildings.3: unknown key 'color'"),
        (lambda b: b["buildings"].update(forum=b["buildings"].pop("3")), "not 'forum'"),
        (lambda b: b.pop("vents"), "vents: missing"),
        (lambda b: b.update(columns=13), "columns: .* 12"),
        (lambda b: b["vents"]["coin"].update(tiles=99), "136 'tiles'"),
        (lambda b: b["dual_tiles"].append(["coin", "vaze"]), "no 'vaze' vent"),
        (_fewer_cards(2), "22 'cards'"),
        (_fewer_cards(3), "too few 'cards' for eruption_window=15"),
    ],
)
def test_a_board_that_cannot_work_is_refused_by_name(here, edit, named):
    board = json.loads(STANDARD)
    edit(board)
    (here / "my.json").write_text(json.dumps(board))
    with pytest.raises(simulate.InputError, match=named):
        digest(board="my.json")


@pytest.mark.parametrize("word", ["true", "false", "null"])
def test_no_number_of_the_board_can_be_a_truth_value(word):
    text = STANDARD.decode()
    numbers = list(re.finditer(r"(?<=: )\d+", text))
    assert len(numbers) > 50
    for number in numbers:
        edited = text[: number.start()] + word + text[number.end() :]
        with pytest.raises(simulate.InputError, match=f"must be a whole number, not {word}"):
            parse_board(edited.encode(), "my.json")


@pytest.mark.parametrize("spelling", [rb'"\1"', rb"\1.0"])
def test_a_number_may_have_quotes_or_a_point(spelling):
    edited = re.sub(rb"(?<=: )(\d+)", spelling, STANDARD)
    assert parse_board(edited, "my.json") == json.loads(STANDARD)


def recoloured(colours):
    board = json.loads(STANDARD)
    for number, colour in colours.items():
        board["buildings"][str(number)]["colour"] = colour
    return json.dumps(board).encode()


@pytest.mark.parametrize(
    ("colours", "meant"),
    [
        ({1: "gray"}, ["grey"]),
        ({4: "gery", 5: "purpel"}, ["purple", "grey"]),
        ({1: "red", 2: "red", 3: "rde"}, ["red"]),
        ({1: "ｇｒｅｙ"}, ["grey"]),
        ({11: "browne"}, ["brown"]),
        ({1: " Grey"}, []),
        ({1: "green", 2: "red", 3: "blue", 5: "black"}, []),
        ({1: "gray", 2: "gray"}, []),
    ],
)
def test_a_lone_colour_that_is_close_to_another_gets_a_warning(colours, meant):
    with listening(notices := Notices()):
        parse_board(recoloured(colours), "my.json")
    assert [re.search(r"mean '(\w+)'", text)[1] for text in notices.texts] == meant


def test_each_command_warns_of_a_colour_once(here):
    (here / "my.json").write_bytes(recoloured({4: "gray"}))
    options = {"vary": {"omens": "0..2"}, "rules": {"board": "my.json"}, "games": 1}
    for _ in range(2):
        with listening(notices := Notices()):
            simulate.sweep("pompeji", "random", **options)
        assert notices.texts == [
            "On the board my.json, only building 4 is 'gray', which counts as a colour of its "
            "own. Did you mean 'grey'?"
        ]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "line 1"),
        (b"[]", "dictionary"),
        (b"\xff\xfa\x01", "UTF-8"),
        (b'{"a": 1, "a": 2}', "twice"),
    ],
)
def test_a_file_that_is_no_board_is_refused(content, named):
    with pytest.raises(simulate.InputError, match=named):
        parse_board(content, "my.json")
