"""What runs, imagined worlds and `check` make of what the seats know."""

import textwrap
from pathlib import Path

import pytest

import simulate
from simulate import Rng, kit
from simulate.kit.ledgers import sight
from tests.kit.knowing import (
    HEADER,
    random_game,
    table,
    trick,
)

pytestmark = pytest.mark.slow

OWN_DECKS = """
CARDS = Cards([{"name": "one", "value": 1, "copies": 8}, {"name": "nine", "value": 9, "copies": 2}])

class Table(State):
    supply = zone(CARDS, full=True)
    deck = hidden(per_seat(zone(CARDS)))
    offer = zone(CARDS)
    hand = private(zone(CARDS))
    prize = hidden(number(0, 9))
    points: int

class Do(Actions):
    keep, draw = action(), action()
    guess = action(card=CARDS)

game = Game("own_decks", Table, Do, compiled=COMPILED)

@game.setup
def setup(state, chance):
    while state.supply:
        state.supply.deal(state.deck[0 if state.supply.top() == "nine" else 1])
    for deck in state.deck:
        chance.shuffle(deck)
    state.prize = 5 + chance.below(5)

@game.sample
def sample(state, chance):
    SAMPLE

@game.legal
def legal(view, allow):
    allow(Do.keep)
    allow(Do.draw)

@game.apply
def apply(state, action):
    state.points = CARDS.value[state.deck[0].top()] if action == Do.draw else 6
    FAULT
    state.over = True

@game.score
def score(state, seat):
    return 6 if seat else state.points

@strategy(game)
def counter(view, params, rng):
    return Do.draw if sum(CARDS.value[card] for card in view.deck_known(0)) == 18 else Do.keep
"""


def own_decks(write, compiled=False, sample="state.prize = 5 + chance.below(5)", fault="pass"):
    text = OWN_DECKS.replace("COMPILED", str(compiled)).replace("SAMPLE", sample)
    return write(text.replace("FAULT", fault), "own_decks.py", HEADER)


@pytest.mark.parametrize("player", ["ismcts", "counter"])
def test_compiled_strategies_use_it(write, player):
    result = simulate.run(own_decks(write, compiled=True), player, games=50, seed=1)
    assert (result["seats"][0]["win_share"]["mean"], result["warnings"]) == (1, [])


def test_a_run_that_has_no_use_for_it_is_not_followed(write, monkeypatch, unrecorded):
    monkeypatch.setattr(sight, "begin", lambda *_: pytest.fail("it was followed"))
    assert simulate.run(own_decks(write), "random", games=5)["games"] == 5


def test_a_fault_in_an_imagined_world_says_so(write):
    game = own_decks(write, sample="state.prize = 0", fault="state.points //= state.prize")
    with pytest.raises(simulate.GameError, match="This happened in an imagined world"):
        simulate.run(game, "ismcts", games=1)


@pytest.mark.parametrize(
    ("sample", "field"),
    [
        ("state.prize = chance.below(10)", "prize"),
        ("state.prize = 5 + chance.below(5); state.deck[0].move_all(state.deck[1]); "
         "chance.shuffle(state.deck[1]); state.deck[1].deal(state.deck[0], 2)", "deck"),
        ("state.prize = 5 + chance.below(5)", None),
    ],
)  # fmt: skip
def test_check_names_the_field_that_sample_gets_wrong(write, sample, field):
    report = simulate.check(own_decks(write, sample=sample), games=120, seed=1)
    found = [
        problem["message"] for problem in report["problems"] if problem["kind"] == "wrong sample"
    ]
    assert [f"get {field} wrong" in message for message in found] == ([True] if field else [])


def test_check_notices_a_card_that_was_taken_face_up_and_forgotten(write):
    code = """
        state.left.move_all(state.box); chance.shuffle(state.box); state.box.deal(state.right, 3)
    """
    game = trick(write, textwrap.dedent(code))
    text = Path(game).read_text().replace("elif state.left:", "elif state.box:")
    text = text.replace("state.left.deal(state.hand[state.seat])", "TAKE")
    for take, notes in [
        ("state.box.deal(state.left)", 0),
        ("eval('state.box.deal(state.left)', {'state': state})", 1),
    ]:
        Path(game).write_text(text.replace("TAKE", take))
        report = simulate.check(game, games=240, seed=1)
        forgotten = [
            note["message"] for note in report["notes"] if note["kind"] == "search forgets"
        ]
        assert sum("get left wrong" in message for message in forgotten) == notes


def test_in_a_world_a_rival_who_chooses_at_once_knows_what_all_have_seen():
    first, _ = next(iter(random_game(table("goofspiel", 2), 0)))
    world = kit.sample_world(first, Rng(1))
    kit.play(world, kit.nth_legal(world, 0))
    chances = world.deck_chances(0)
    assert world.seat == 1 and chances[world.prize.top()] == 0 and chances.sum() == pytest.approx(1)


TOO_FEW_COPIES = """
CARDS = Cards({"weed": COPIES, "rose": 4})

class Table(State):
    deck = hidden(per_seat(zone(CARDS)))

class Do(Actions):
    stop = action()

game = Game("weeds", Table, Do, compiled=False)
game.legal(lambda view, allow: allow(Do.stop))
game.score(lambda state, seat: 0)

@game.setup
def setup(state, chance):
    for seat in range(2):
        for _ in range(2):
            state.deck[seat].add(CARDS.weed)

@game.apply
def apply(state, action):
    state.over = True
"""


def test_no_world_is_imagined_of_a_game_that_deals_more_copies_than_it_has(write):
    def world(copies):
        name = write(TOO_FEW_COPIES.replace("COPIES", str(copies)), f"weeds{copies}.py", HEADER)
        start, _ = next(random_game(table(name), 1))
        return kit.sample_world(start, Rng(1))

    assert list(world(4).deck[1]) == [0, 0]
    with pytest.raises(ValueError, match="need more `copies`"):
        world(3)
