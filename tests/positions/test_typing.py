"""Positions as people type them, and those that cannot occur."""

import copy
import random

import pytest

import simulate
from simulate import InputError, Position
from simulate.experiments.shared.position_files import at_position
from simulate.experiments.shared.request import Request
from simulate.loading.sources import Sources
from tests.positions.games import random_game, table

ROW = ["spring-fruit-1", "summer-veg-2", "hail", "winter-veg-6"]
POMPOM = {"players": 2, "hand": ["spring-fruit-5", "spring-veg-4"], "row": ROW, "hand_size": [2, 2]}
SETTLING = {"players": 2, "hand": [1, 4, 4, 10], "played": [2, 6], "pieces": [["e1"], ["c4"]]}
FLEEING = {
    "players": 2,
    "seat": 1,
    "pieces": [["b6", "b6"], ["e1", "b6"]],
    "lava": {"coin": ["c1"], "mask": ["d6"]},
    "tile": "vase",
}
HEARTS = {
    "seat": 1,
    "passing": "none",
    "trick": ["2C"],
    "hand": "3C 4C 5C 6C 2D 3D 4D 5D 2H 3H 4H 2S QS",
}
SECOND_TRICK = HEARTS | {"trick": [], "hand": HEARTS["hand"][3:]}
PASSING = HEARTS | {"passing": "left", "trick": [], "seat": 2}
BIDS = {"prize": 5, "spent": [[13], [1]], "taken": [[9], []]}
EMPTY_ROWS = 4 * ["......."]


def test_what_is_left_out_is_derived():
    pompom = Position("pompom", POMPOM)
    assert [pompom[k] for k in ("pile_size", "markets_held", "phase")] == [47, 0, "turn"]
    assert {"take hail", "compost spring-veg-4", "draw", "propose"} < set(pompom.legal)
    settling = Position("pompeji", SETTLING)
    assert [settling[k] for k in ("seat", "turn", "deck_size", "supply")] == [0, 3, 40, [35, 35]]
    assert settling.legal == ["card 1", "card 4", "card 10"]
    fleeing = Position("pompeji", FLEEING)
    assert (fleeing["phase"], fleeing["tiles_left"], fleeing.legal[0]) == ("lava", 42, "lava j3")
    hearts = Position("hearts", HEARTS)
    assert (hearts["hand_size"], hearts["deck_size"]) == ([12, 13, 13, 13], 0)
    assert hearts.legal == ["play 3C", "play 4C", "play 5C", "play 6C"]
    rack = Position("four_in_a_row", board=[*EMPTY_ROWS, "...1...", "..00..."])
    assert (rack.seat, rack["height"], rack["turn"]) == (1, [0, 0, 1, 2, 0, 0, 0], 4)
    assert Position("shut_the_box", open=[1, 2, 9], dice=[1, 2])["shut"] == [3, 4, 5, 6, 7, 8]
    assert Position("shut_the_box", shut="3 9", dice=[1, 2]).legal == ["shut 1 2"]
    assert Position("kuhn_poker", hand="king", stake=[1, 2]).play("bet").scores == [2, -2]
    raised = Position("leduc_poker", hand="king", board="jack", raises=[1, 2], opener=[1, 0])
    assert (raised["stake"], raised.legal) == ([7, 11], ["fold", "call"])
    assert raised.play("fold").scores == [-7, 7]
    bids = Position("goofspiel", prize=5, spent=[[13], [1]], taken=[[9], []])
    assert (bids["hand"], bids["deck_size"]) == ([[*range(1, 13)], [*range(2, 14)]], 11)
    assert Position("pig", banked=[1, 2, 3], goal=50).items() >= {"players": 3}.items()


CLEAN = 'players = 2\nhand = ["spring-fruit-5", "frost"]\nrow = ["hail"]\nmay_propose = false\n'
CLEAN += "rules = { row_size = 1 }\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.upper().encode(),
        CLEAN.title().encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("# Zoë's game\n" + CLEAN).encode(),
        CLEAN.replace('["', "[‘").replace('"]', "’]").replace('", "', "’, ‘").encode(),
        CLEAN.replace('["', "[“").replace('"]', "”]").replace(" = ", "\u00a0= ").encode(),
        CLEAN.replace("spring-fruit-5", "Spring Fruit 5").replace("may_p", "may-p").encode(),
        CLEAN.replace('["spring-fruit-5", "frost"]', '"frost, spring_fruit_5"').encode(),
        CLEAN.replace("rules = { row_size = 1 }", '[Rules]\nRow_Size = "1"').encode(),
    ],
)
def test_it_is_read_however_it_was_typed_and_saved(saved, here):
    (here / "clean.toml").write_text(CLEAN)
    (here / "typed.toml").write_bytes(saved)
    assert Position.read("pompom", "typed.toml") == Position.read("pompom", "clean.toml")


@pytest.mark.parametrize(
    ("game", "values", "field", "cause"),
    [
        ("pompom", POMPOM | {"compost": ["hail"]}, "compost", "hail is in two places"),
        ("pompom", POMPOM | {"hand": ["frost", "frost"]}, "hand", "frost is there twice"),
        ("pompom", POMPOM | {"hand": ["sping-fruit-5"]}, "hand", "Did you mean 'spring-fruit-5'"),
        ("pompom", POMPOM | {"pile_size": 40}, "pile_size", "must be 47"),
        ("pompom", POMPOM | {"hand_size": [3, 2]}, "hand_size", "hand names 2"),
        ("pompom", POMPOM | {"hand_size": [2, 50]}, "hand_size", "the game has 52"),
        ("pompom", POMPOM | {"hand_size": [2, 2, 2]}, "hand_size", "needs 2 values"),
        ("pompom", POMPOM | {"hand_size": [2, 11]}, "markets_held", "could be 0 or 1"),
        ("pompom", POMPOM | {"markets_held": 2}, "markets_held", "8 cards out of the pile"),
        ("pompom", POMPOM | {"row": ROW[1:]}, "row", "needs 4"),
        ("pompom", POMPOM | {"sold": [["autumn-veg-1"], []]}, "sold", "one fruit and one veg"),
        ("pompom", POMPOM | {"insurance": [1, 0]}, "insurance", "only 0 offered"),
        ("pompom", POMPOM | {"seat": 2}, "seat", "from 0 to 1"),
        ("pompom", POMPOM | {"hands": []}, "hands", "Did you mean 'hand'"),
        ("pompom", POMPOM | {"game": "pig"}, "game", "not of Pom Pom"),
        ("pompom", {"hand": ["frost"]}, "row", "missing"),
        (
            "pompeji",
            SETTLING | {"pieces": [3 * ["e1"], []]},
            "pieces",
            "e1 holds 3, but has room for 2",
        ),
        ("pompeji", SETTLING | {"pieces": [["z9"], []]}, "pieces", "no square 'z9'"),
        ("pompeji", SETTLING | {"hand": [1, 4]}, "hand", "needs 4"),
        ("pompeji", SETTLING | {"played": [1, 1, 1, 1]}, "played", "card 1 5 times"),
        ("pompeji", SETTLING | {"played": []}, "played", "missing"),
        ("pompeji", SETTLING | {"supply": [30, 35]}, "supply", "must be [35, 35]"),
        ("pompeji", SETTLING | {"seat": 1}, "seat", "must be 0"),
        ("pompeji", FLEEING | {"pieces": [["c1"], []]}, "pieces", "c1 is under lava"),
        ("pompeji", FLEEING | {"lava": {"coin": ["h5"]}}, "lava", "not joined to its vent"),
        ("pompeji", FLEEING | {"saved": [36, 0]}, "pieces", "began with 36"),
        ("pompeji", FLEEING | {"phase": "to"}, "square", "missing"),
        ("hearts", HEARTS | {"trick": ["QS"]}, "hand", "QS is there 2 times, in"),
        ("hearts", HEARTS | {"hand": "3C 4C"}, "trick|taken", "do not add up"),
        ("hearts", HEARTS | {"hand_size": [13, 13, 13, 13]}, "hand_size", "do not add up"),
        ("hearts", HEARTS | {"points": [5, 0, 0, 0]}, "points", "must be [0, 0, 0, 0]"),
        ("hearts", HEARTS | {"deck": ["AS"]}, "deck", "sees nothing of that name"),
        ("shut_the_box", {"open": [1]}, "dice", "leaves it to chance"),
        ("shut_the_box", {"open": [1], "dice": [6, 6]}, "seat", "no legal action"),
        ("four_in_a_row", {"board": [*EMPTY_ROWS, "0......", "......."]}, "board", "over a gap"),
        ("four_in_a_row", {"board": [*EMPTY_ROWS, "111....", "0000..."]}, "board", "is over"),
        ("four_in_a_row", {"board": [*EMPTY_ROWS, "00.....", "00....."]}, "board", "4 discs to 0"),
        ("four_in_a_row", {"board": EMPTY_ROWS}, "board", "needs 6 values"),
        ("pig", {"banked": [5000, 0]}, "banked", "from -1,000 to 1,006"),
        ("pig", {"banked": [130, 85]}, "banked", "seat 0 has 130, and 100 wins"),
        ("pig", {"banked": [0, 30], "goal": 30}, "banked", "seat 1 has 30, and 30 wins"),
        ("pig", {"banked": [90, 0], "at_risk": 10}, "at_risk", "seat 0 has 100"),
        ("pig", {"banked": [-4, 0]}, "banked", "began with 0"),
        ("pig", {"banked": [0, 4], "rules": {"start_points": "0/9"}}, "banked", "began with 9"),
        ("pig", {"at_risk": 1}, "at_risk", "faces from 2 to 6"),
        ("pig", {"at_risk": -3}, "at_risk", "faces from 2 to 6"),
        ("pig", {"turn": 4}, "turn", "turn 4 is seat 1's"),
        ("pig", {"together": True}, "together", "never choose at once"),
        ("shut_the_box", {"shut": [1], "dice": [3, 4]}, "shut", "cannot be shut alone"),
        ("shut_the_box", {"shut": [9], "dice": [3, 4], "turn": 3}, "turn", "at most 2"),
        ("leduc_poker", {"hand": "king king"}, "hand", "needs 1"),
        ("leduc_poker", {"hand": "king", "board": "jack jack"}, "board", "1 at most"),
        ("leduc_poker", {"hand": "king", "raises": [0, 1]}, "raises", "card on the board"),
        (
            "leduc_poker",
            {"hand": "king", "board": "jack", "raises": [1, 0]},
            "opener",
            "which seat",
        ),
        ("leduc_poker", {"hand": "king", "raises": [1, 0], "stake": [1, 5]}, "stake", "1, 3"),
        ("kuhn_poker", {"hand": "king jack"}, "hand", "needs 1"),
        ("kuhn_poker", {"hand": "king", "hand_size": [1, 2]}, "hand_size", "must be [1, 1]"),
        ("goofspiel", BIDS | {"prize": [5, 6]}, "prize", "needs the 1"),
        ("goofspiel", BIDS | {"taken": [[], [9]]}, "taken", "cannot have won 0 and 1"),
        ("goofspiel", BIDS | {"taken": [[], []], "discarded": [9]}, "taken", "with 1 discarded"),
        ("goofspiel", BIDS | {"spent": [[13, 2], [1]]}, "spent", "bid 2 and 1 times"),
        ("goofspiel", BIDS | {"taken": [[9, 8], []]}, "spent", "have 2 prizes"),
        ("goofspiel", BIDS | {"spent": [[13, 13], []]}, "hand", "each card from 1 to 13 once"),
        ("goofspiel", BIDS | {"together": False}, "together", "always choose at once"),
        ("four_in_a_row", {"board": [*EMPTY_ROWS, "0......", "1......"]}, "board", "by turns"),
        ("hearts", HEARTS | {"trick": ["AD"]}, "trick", "led with 2C, not AD"),
        ("hearts", SECOND_TRICK | {"trick": "2C 3C KC QC"}, "trick", "taken at the fourth"),
        ("hearts", HEARTS | {"trick": []}, "seat", "holds 2C"),
        ("hearts", HEARTS | {"passing": "left"}, "passing", "must be none"),
        ("hearts", HEARTS | {"hand_size": [13, 13, 12, 13]}, "hand_size", "be [12, 13, 13, 13]"),
        ("hearts", SECOND_TRICK | {"taken": {0: "2C 3C AC KC"}}, "taken", "seat 1 leads"),
        ("hearts", SECOND_TRICK | {"taken": {1: "QC 3C AC KC"}}, "taken", "2C leads"),
        ("hearts", SECOND_TRICK | {"taken": {1: "2C 3C", 2: "AC KC"}}, "taken", "whole tricks"),
        ("hearts", PASSING | {"passed_size": [0, 0, 0, 0]}, "passed_size", "be [3, 3, 0, 0]"),
        ("pompom", POMPOM | {"hand_size": [2, 8]}, "hand_size", "cannot be as uneven"),
        ("pompom", POMPOM | {"struck": "winter"}, "struck", "only in the phase calamity"),
        ("pompom", POMPOM | {"market_turn": [3, 0, 0]}, "market_turn", "the 0 that opened"),
        ("pompeji", SETTLING | {"pieces": [["e1", "e1"], []]}, "pieces", "at most 1"),
        ("pompeji", SETTLING | {"lost": [{"buried": 1}, 0]}, "lost", "before a tile"),
        ("pompeji", SETTLING | {"relatives": [2, 0]}, "relatives", "the 1 pieces of seat 0"),
        ("pompeji", FLEEING | {"saved": [1, 0]}, "saved", "it can have 0"),
        ("pompeji", FLEEING | {"moves_made": 1}, "moves_made", "after the turn's tile"),
        ("pig", {"at_risk": "many"}, "at_risk", "must be a number"),
        ("pig", {"at_risk": 2, "At Risk": 3}, "at_risk", "given twice"),
    ],
)
def test_what_cannot_occur_is_refused_by_its_field(game, values, field, cause):
    with pytest.raises(InputError, match=f"^({field}): ") as refusal:
        Position(game, values)
    assert cause in str(refusal.value)


def test_a_file_is_named_in_its_error(command, here):
    for text, cause in [
        ("seat = 7", "p.toml: seat: "),
        ("hand = [QS]", "p.toml is not TOML"),
        ("", "p.toml is empty"),
    ]:
        (here / "p.toml").write_text(text)
        assert cause in command("advise", "pig", "p.toml", status=2).stderr
    (here / "p.toml").write_text("players = 2")
    assert (
        "the command seats 3"
        in command("run", "pig", *3 * ["random"], "--position", "p.toml", status=2).stderr
    )
    assert "no file none.toml" in command("advise", "pig", "none.toml", status=2).stderr
    assert not (here / "runs").exists()


def test_the_cards_passed_so_far_are_derived():
    position = Position("hearts", PASSING)
    assert (position["passed_size"], position["hand_size"]) == ([3, 3, 0, 0], [10, 10, 13, 13])


def test_a_variant_is_refused_only_what_it_cannot_reach(write):
    source = """
        from simulate.games.classics import hearts
        from simulate.kit import Variant

        game = Variant("free", hearts)

        @game.legal
        def legal(view, allow):
            allow.each(hearts.Do.pass_ if view.passing else hearts.Do.play, view.hand)
    """
    free = write(source, "free.py", "")
    assert len(Position(free, HEARTS | {"trick": ["AD"]}).legal) == 13
    with pytest.raises(InputError, match="taken at the fourth"):
        Position(free, SECOND_TRICK | {"trick": "2C 3C KC QC"})


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("seat = 0".encode("utf-16"), "not UTF-8"),
        ("seat = 0  # Zoë".encode("cp1252"), "not UTF-8"),
        ('banked = ["1”, "2”]'.encode(), "not curly ones"),
        (b"banked = " + 100 * b"[" + 100 * b"]", "nested deeper than the limit of 32"),
        (b"banked = " + 100_000 * b"[", "nested deeper"),
        (b"rules" + 400_000 * b".a" + b" = 1", "nested deeper"),
        (b"[rules" + 200_000 * b'."a"' + b"]", "nested deeper"),
        (b"seat = " + 5000 * b"1", "not TOML"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_read_is_told_why(saved, cause, here):
    (here / "p.toml").write_bytes(saved)
    for read in (lambda: Position.read("pig", "p.toml"), lambda: simulate.review("p.toml")):
        with pytest.raises(InputError, match=f"^p.toml.*{cause}"):
            read()


def test_values_that_nest_without_end_are_refused():
    endless = []
    endless += [endless, endless]
    with pytest.raises(InputError, match="nested deeper"):
        Position("pig", banked=endless)


def test_a_saved_run_keeps_a_position_that_a_new_one_would_refuse():
    files = {"p.toml": 'banked = ["130”, "85”]'.encode("utf-16")}
    request = Request("run", {"game": "pig", "position": "p.toml"}, Sources(files))
    assert list(at_position(request, None, {}).start.banked) == [130, 85]


def mutated(value, others, chance):
    if isinstance(value, list | dict) and value and chance.random() < 0.8:
        value, place = (
            copy.copy(value),
            chance.choice([*value] if isinstance(value, dict) else range(len(value))),
        )
        if isinstance(value, list) and chance.random() < 0.5:
            del value[place]
        else:
            value[place] = mutated(value[place], others, chance)
        return value
    if type(value) is int and chance.random() < 0.8:
        return value + chance.choice([-3, -1, 1, 2, 30])
    return chance.choice(others)


@pytest.mark.parametrize("game", ["pompom", "pompeji", "hearts"])
def test_a_spoilt_position_is_refused_or_else_plays_to_the_end(game, monkeypatch):
    """The compiled rules of the first two check no index, so their forms alone must see to it."""
    monkeypatch.setattr("simulate.engine.position_codec._TRIAL_GAMES", 0 if game != "hearts" else 1)
    positions, chance = table(game), random.Random(1)
    written = [positions.write(state) for state in random_game(positions, 1)[0][:-1:3]]
    accepted = 0
    for _ in range(150):
        values, other = dict(chance.choice(written)), chance.choice(written)
        key = chance.choice([*values | other])
        values[key] = mutated(
            values.get(key, 0), [other.get(key, 0), [], {}, "x", 1.5, True], chance
        )
        try:
            position = positions.read(values)
        except InputError as error:
            assert game == "hearts" or hasattr(error, "field"), error
            continue
        accepted, world = accepted + 1, positions.world(positions.draft(position), simulate.Rng(2))
        while not world.over:
            count = positions.game.actions.count_legal(world)
            positions.game.rules.apply(
                world, positions.game.actions.nth_legal(world, chance.randrange(count))
            )
    assert 5 < accepted < 100
