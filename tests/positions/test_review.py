"""`review` of a game that was played here, of a run's, and of one typed from a seat."""

import json
from collections import Counter

import pytest

import simulate
from benchmarks.validation.pig import holding_at, pig_chances
from simulate import InputError
from simulate.engine.wording import legal_names
from simulate.experiments.review.retracing import _differ
from simulate.experiments.review.typed import read_typed
from simulate.kit.positions.text import as_toml
from tests.conftest import covers, without_timing
from tests.positions import oddities
from tests.positions.games import random_game, table

pytestmark = pytest.mark.slow

PIG = '''
game = "pig"
seat = 0
banked = [90, 94]
moves = """
0: roll > at_risk = 6    # a good start
me: HOLD
seat 1: roll > at_risk = 5
1 roll -> at_risk = 11
"""
'''


def test_it_finds_the_blunder_and_what_it_cost(here, command):
    (here / "real.toml").write_text(PIG)
    words = "review", "real.toml", "--with", "hold_at", "--games", 20_000, "--seed", 1, "--json"
    found = json.loads(command(*words).stdout)
    exact = pig_chances(holding_at(20), 90, 94, 6)
    (blunder,), (account,) = found["costliest"], found["accounts"]
    assert (blunder["step"], blunder["action"], blunder["better"]) == (1, "hold", "roll")
    assert blunder["clear"] and covers(blunder["loss"], exact["roll"] - exact["hold"])
    assert covers(account["own_moves"], exact["hold"] - exact["roll"])
    assert covers(account["start"], pig_chances(holding_at(20), 90, 94, 0)["roll"])
    parts = (account[name]["mean"] for name in ("start", "own_moves", "luck"))
    assert sum(parts) == pytest.approx(account["result"]) == 0
    assert [(row["step"], row["seat"]) for row in found["chances"]] == [
        (0, 0),
        (0, 1),
        (1, 0),
        (1, 1),
    ]
    (page,) = here.glob("runs/*/report.html")
    assert "“roll” was better" in page.read_text("utf-8")


def test_between_players_like_the_judge_all_is_luck(here, unrecorded):
    simulate.run("pig", "hold_at", rules={"goal": 30}, games=4, seed=1, out="r")
    reviews = [
        simulate.review("r", 2, player="hold_at", games=200, seed=1, threads=n) for n in (1, 2)
    ]
    assert without_timing(reviews[0].summary) == without_timing(reviews[1].summary)
    for row in reviews[0]["accounts"]:
        assert row["own_moves"]["mean"] == row["other_moves"]["mean"] == 0
        assert row["start"]["mean"] + row["luck"]["mean"] == pytest.approx(row["result"])
    assert [row["seat"] for row in simulate.review("r", 2, seat=1, games=9)["accounts"]] == [1]
    with pytest.raises(InputError, match="which game"):
        simulate.review("r")


def test_a_decision_is_judged_on_what_its_seat_knew(here):
    """A call with the queen is right against a random bettor, whichever card turns out."""
    for result in (2, -2):
        moves = ["0: pass", "1: bet", "0: bet"]
        record = {"game": "kuhn_poker", "seat": 0, "hand": "queen", "moves": moves}
        (here / "k.toml").write_text(as_toml(record | {"scores": [result, -result]}))
        found = simulate.review("k.toml", games=4000, seed=1)
        assert 2 not in [row["step"] for row in found["costliest"]]
        assert found["accounts"][0]["result"] == result
    (here / "k.toml").write_text(as_toml(record))
    with pytest.raises(InputError, match="scores: it is missing"):
        simulate.review("k.toml")


def typed_by(positions, seat, states, actions, dice=()):
    """As a careful player would note the game down."""
    setup, lines = positions.setup, []

    def in_sight(state):
        view = positions.draft(state, seat).view
        return sum((form.in_sight(view) for form in positions.forms), Counter())

    for before, action, after in zip(states, actions, states[1:], strict=False):
        name = setup.game.look.notation.action(setup.layout, action)
        if name.startswith("pass ") and before.seat != seat:
            name = "pass ?"
        seen = [*(in_sight(after) - in_sight(before) - Counter(name.split(" ", 1)[1:])).elements()]
        for field in dice:
            shown = positions.draft(after, seat).shown(field)
            seen.append(
                f"{field} = {' '.join(map(str, shown)) if isinstance(shown, list) else shown}"
            )
        lines.append(f"{before.seat}: {name}" + (f" > {', '.join(seen)}" if seen else ""))
    first = positions.draft(states[0], seat)
    opening = {n: first.shown(n) for n, e in first.entries.items() if first.is_worth_writing(e)}
    head = {"players": setup.players, "rules": setup.given, "seat": seat}
    scores = [setup.game.rules.score(states[-1], place) for place in range(setup.players)]
    return opening | head | {"scores": scores, "moves": lines}


@pytest.mark.parametrize(
    ("game", "players", "seat", "dice"),
    [
        ("pompom", 3, 1, []),
        ("pompeji", 2, 1, []),
        ("hearts", 4, 2, []),
        ("leduc_poker", 2, 1, []),
        ("goofspiel", 2, 1, []),
        ("four_in_a_row", 2, 0, []),
        ("shut_the_box", 1, 0, ["dice"]),
        pytest.param(oddities.__file__, 2, 0, [], id="oddities"),
    ],
)
def test_a_typed_game_gives_its_seat_the_views_that_it_had(game, players, seat, dice, here):
    positions = table(game, players)
    states, actions = random_game(positions, 2)
    record = typed_by(positions, seat, states, actions, dice) | {"game": game}
    (here / "g.toml").write_text(as_toml(record))
    _, trace, _ = read_typed("g.toml")
    assert trace.scores == record["scores"] and len(trace.actions) == len(actions)
    for true, found in zip(states[:-1], trace.states, strict=False):
        if true.seat == seat:
            assert legal_names(positions.setup, found) == legal_names(positions.setup, true)
            one, other = positions.draft(true), positions.draft(found)
            assert not [
                n for n, e in one.entries.items() if e.matters(one.view) and _differ(one, other, n)
            ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "me: HOLD",
            "me: hodl",
            "move 1, \"me: hodl\": there is no such move. Did you mean 'hold'",
        ),
        ("at_risk = 6", "at_risk = 7", "move 0, .* cannot have left at_risk"),
        (" > at_risk = 6", "", "leave at_risk open"),
        ("0: roll > at_risk = 6", "0: hold", "it is not legal. You could play: roll"),
        ("seat 1: roll", "0: roll", "seat 1 moves next"),
        ("at_risk = 5", "at_risk = 6", "ends the game, but more moves follow"),
        ("me: HOLD", "hold", "write a seat, its move"),
        ("seat = 0", "", "seat: it is missing"),
        ("seat = 0", "seat = 0\nscores = [1, 2]", r"must be \[96, 105\]"),
    ],
)
def test_a_mistake_in_a_typed_game_is_named_by_its_move(old, new, cause, here, monkeypatch):
    monkeypatch.setattr("simulate.experiments.review.retracing._PATIENCE", [60, 200])
    (here / "real.toml").write_text(PIG.replace(old, new))
    with pytest.raises(InputError, match=f"^real.toml: .*{cause}"):
        simulate.review("real.toml")
