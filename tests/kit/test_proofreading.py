"""Python that means one thing to its author does that, or is refused with its line."""

import re
import textwrap
from pathlib import Path

import pytest

import simulate
from simulate import InputError, PomsimError
from simulate.kit.hooks import ARGUMENTS
from simulate.kit.proofreading import Declarations, proofread
from simulate.loading.catalog import find_game

HEADER = "from simulate.kit import *\nfrom simulate import scorer, strategy\n"
GAME = """
Phase, Colour = Names("bid", "play"), Names("red", "blue", "green")
Rank = Names(2, 3, "J")
CARDS = Cards([
    {"name": "penny", "type": "coin", "gold": 1, "colour": "blue", "rank": 3, "cost": 2},
    {"name": "gold", "type": "coin", "gold": 3, "colour": "red", "rank": "J", "cost": "X"},
    {"name": "farm", "type": "land", "gold": 0, "gives": "corn", "rank": 2, "cost": 1},
], rank=Rank)
TILES = Cards(["lake", "wood"])
MONEY, COIN = ("penny", "gold"), "coin"

class Table(State):
    mode = option("play", Phase)
    left = array(2, number(0, 9, start=1))
    right = array(2, number(0, 9, start=2))
    rows = array(3, array(2, number(0, 9)))
    board = grid(2, 2, number(0, 4))
    stock = array(Colour, int)
    voted = array(SEATS, bool)
    deck = zone(CARDS, full=True)
    hand = private(zone(CARDS))
    bag = zone(TILES, full=True)
    held = choice(CARDS, empty=True)
    phase = choice(Phase)
    points: int

    def is_coin(self, card):
        return CARDS.type[card] == "coin"

class Do(Actions):
    stop = action()
    take = action(card=CARDS)
    give = action(to=SEATS)

game = Game("slips", Table, Do, players=1, compiled=COMPILED)

def exchange(items, first, second):
    items[first], items[second] = items[second], items[first]

def is_called(card, name):
    return card == name

def discard(state, card):
    state.deck.move(card, state.hand[0])

@game.legal
def legal(view, allow):
    allow(Do.take(CARDS.penny))

@game.apply
def apply(state, action, chance):
    state.over, card = True, Do.take.card(action)
APPLY

@game.score
def score(state):
    return state.points
"""
both_forms = pytest.mark.parametrize("compiled", [True, False])


def game_with(write, code, compiled=False, more=""):
    text = GAME.replace("COMPILED", str(compiled)).replace("APPLY", textwrap.indent(code, "    "))
    return write(text + textwrap.dedent(more), "slips.py", HEADER)


def score_of(game, strategy="random", games=2):
    result = simulate.run(game, strategy, games=games, seed=1)
    assert not result["warnings"]
    return result["seats"][0]["score"]["mean"]


TRUE = [
    'CARDS.type[card] == "coin" and CARDS.type[card] != "Land" and CARDS.type[card] == COIN',
    'card == "penny" and "penny" == card and card != "farm" and card == CARDS["penny"]',
    'card in MONEY and card in ("farm", "penny") and card not in ["farm"]',
    '"farm" in state.deck and state.deck.count("gold") == 1',
    'state.phase == "bid" and state.mode == "play" and state.stock["red"] == 0',
    'state.is_coin(card) and sum(CARDS.type[c] == "coin" for c in state.deck) == 2',
    'max(state.deck, key=lambda c: CARDS.type[c] == "land") == CARDS.farm',
    'CARDS.rank[card] == "3" and CARDS.rank[1] == Rank.j and CARDS.gives[card] == EMPTY',
    "state.deck[1] == CARDS.gold and CARDS.gold[CARDS.gold] == 3 and sum(CARDS.gold) == 4",
    "action == Do.take and Do.take == action and action != Do.give and action is Do.take",
    "action in (Do.stop, Do.take) and action not in (Do.stop, Do.give) and action not in Do.stop",
    "state.left == state.left and state.left != state.right and state.left == [1, 1]",
    "state.left != (1, 2) and state.rows[0] == state.rows[2] and state.board[0] in state.rows",
    "len(CARDS) == 3 and len(Phase) == 2 and 2 in CARDS and 3 not in CARDS",
    "sum([CARDS.gold[c] for c in CARDS]) == 4",
]
STEPS = """
state.phase = "play"
assert state.phase == Phase.play
match state.phase:
    case "bid":
        raise ValueError("the wrong case")
state.left.swap(state.right)
assert state.left[0] == 2 and state.right[1] == 1
state.rows[0] = state.left
state.rows[0][1] = 5
exchange(state.rows[0], 0, 1)
assert state.rows[0] == [5, 2]
for other in state.deck:
    discard(state, other)
assert len(state.hand[0]) == 3
for other in state.hand[0]:
    if CARDS.type[other] == "coin":
        state.hand[0].remove(other)
assert len(state.hand[0]) == 1
"""


@both_forms
def test_what_is_plainly_meant_is_done(write, compiled):
    code = "".join(f"state.points += {test}\n" for test in TRUE) + STEPS
    assert score_of(game_with(write, code, compiled)) == len(TRUE)


@both_forms
def test_shuffling_keeps_every_cell_and_row_and_reaches_every_order(write, compiled):
    code = """
for cell in range(4):
    state.board[cell // 2, cell % 2] = cell + 1
for row in range(3):
    state.rows[row].fill(row)
chance.shuffle(state.board)
chance.shuffle(state.rows)
assert all([state.board.count(cell + 1) == 1 for cell in range(4)])
assert all([state.rows.count([row, row]) == 1 for row in range(3)])
state.points = 100 * state.board[0, 0] + 10 * state.board[0, 1] + state.rows[0][0]
"""
    result = simulate.run(
        game_with(write, code, compiled), "random", games=400, seed=1, keep_games=True
    )
    assert result.kept_games()["score"].nunique() == 4 * 3 * 3


REFUSED = [
    ('if CARDS.type[card] == "cion": pass', "Did you mean 'coin'|no 'cion'"),
    ('if card == "coin": pass', "is no card"),
    ("if card == CARDS.coin: pass", "is a word in an attribute of CARDS, not a card"),
    ('if state.points == "one": pass', "is text, in the place of a plain number"),
    ('if action == "take": pass', "as in `Do.stop`"),
    ('if state.phase in "bid": pass', "is one text"),
    ('state.points = {"coin": 1}.get(CARDS.type[card], 0)', "the keys of .* are text"),
    ("if state.phase == Phase.bid or Phase.play: pass", "is a constant"),
    ('if state.phase == "bid" or "play": pass', "is a constant"),
    ("if CARDS.colour[card] == Colour.red: pass", "Give the attribute these Names"),
    ("state.stock[CARDS.colour[card]] += 1", "Give the attribute these Names"),
    ("if state.phase == Colour.red: pass", "one of Colour, not one of Phase"),
    ("if CARDS.rank[card] == 3: pass", r'Write `Rank\["3"\]`'),
    ("if card == 35: pass", "numbered from 0"),
    ("state.points += CARDS.type[card]", "is a word, not an amount"),
    ("state.points += CARDS.cost[card]", "has 2 beside 'X'"),
    ("if CARDS.gives[card]: pass", "true even when it is EMPTY"),
    ("if not state.held: pass", "true even when it is EMPTY"),
    ("if state.held is None: pass", "Write EMPTY"),
    ("state.held = None", "Write EMPTY"),
    ("state.deck.remove(action)", "is an action, not a card of CARDS"),
    ("if action == CARDS.penny: pass", "is a card of CARDS, not an action"),
    ("if Do.take.card == card: pass", "is not called"),
    ("if state.deck.top == card: pass", "is not called"),
    ("state.end_turn", "is not called"),
    ("state.over == True", "does nothing"),
    ("state.left, state.right = state.right, state.left", r"a\.swap\(b\)"),
    ("old = state.left; state.left = state.right; state.right = old", r"a\.swap\(b\)"),
    ("if state.left == 1: pass", "is a whole array, not a number"),
    ("if state.voted: pass", "is a whole array, which is always true"),
    ("if not state.hand: pass", "is a whole array, which is always true"),
    ("if card in state.hand: pass", "holds arrays or zones"),
    ("if all(state.voted): pass", "however many play"),
    ("state.bag.deal(state.hand[0])", "cards of TILES cannot go there"),
    ("state.bag.move_all(to=state.deck)", "cards of TILES cannot go there"),
    ("state.bag.swap(state.deck)", "cards of TILES cannot go there"),
    ("state.deck.add(state.bag.draw())", "a card of TILES, not a card of CARDS"),
    ("state.held = state.bag.top()", "a card of TILES, not a card of CARDS"),
    ("state.points = sum([CARDS.gold[tile] for tile in state.bag])", "a card of TILES, not"),
    ("if TILES.lake in state.deck: pass", "a card of TILES, not a card of CARDS"),
]


def refusals(write, code, compiled):
    with pytest.raises(InputError) as raised:
        simulate.run(game_with(write, code, compiled), "random", games=1)
    lines = Path("slips.py").read_text().splitlines()
    found = re.findall(r"slips.py, line (\d+): (.*)", str(raised.value))
    return {lines[int(number) - 1].strip(): problem for number, problem in found}


@both_forms
def test_all_other_slips_are_refused_at_once_with_their_lines(write, compiled):
    found = refusals(write, "\n".join(code for code, _ in REFUSED), compiled)
    for code, problem in REFUSED:
        assert re.search(problem, found.pop(code, "not refused")), code
    assert not found


@pytest.mark.parametrize(
    ("code", "line", "problem"),
    [
        ("exchange(state.rows, 0, 1)", "items[first], items[second] =", "a.swap(b)"),
        ('is_called(card, "penny")', "return card == name", "as in `Phase.bid`"),
        ("discard(state, state.bag.top())", "state.deck.move(card,", "a card of TILES"),
    ],
)
def test_a_slip_is_followed_into_a_helper(write, code, line, problem):
    ((source, found),) = refusals(write, code, False).items()
    assert source.startswith(line)
    assert problem in found


@both_forms
@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ('[state.points, state.held][::-1].copy()[0] == "penny"', "write its name"),
        ("chance.shuffle(state.hand)", "shuffle each"),
        ("state.left.swap(state.stock)", "declared alike"),
        ("state.end_turn(state.seat - 1)", "the turn of seat -1"),
    ],
)
def test_what_reading_cannot_tell_is_refused_when_it_happens(write, compiled, code, problem):
    with pytest.raises(PomsimError, match=rf"(?s)(?=.*slips.py, line \d+).*{problem}"):
        simulate.run(game_with(write, f"found = {code}", compiled), "random", games=1)


def test_check_refuses_a_slip_too(write, command):
    game = game_with(write, "state.bag.deal(state.deck)")
    assert "cannot go there" in command("check", game, status=2).stderr


def test_all_actions_of_a_kind_name_only_seats_at_the_table(write):
    game = game_with(write, "pass")
    Path(game).write_text(
        Path(game).read_text().replace("allow(Do.take(CARDS.penny))", "allow.all(Do.give)")
    )
    assert len(simulate.play(game).legal) == 1


def test_a_strategy_is_read_in_the_same_way(write):
    bots = """
        @scorer(game)
        def miser(view, action, params, rng):
            return action == Do.take and CARDS.type[Do.take.card(action)] == "land"

        @strategy(game)
        def muddled(view, params, rng):
            return Do.stop if view.held else Do.take(0)
    """
    game = game_with(write, "state.points = card", more=bots)
    text = Path(game).read_text().replace("allow(Do.take(CARDS.penny))", "allow.all(Do.take)")
    Path(game).write_text(text)
    assert score_of(game, "miser", games=20) == 2
    with pytest.raises(InputError, match=r"slips.py, line \d+: `view.held` is true even when"):
        score_of(game, "muddled")


WON = """
class Table(State):
    winner = number(0, 1, start=1)

class Do(Actions):
    stop = action()

game = Game("won", Table, Do, compiled=COMPILED)
game.legal(lambda view, allow: allow(Do.stop))

@game.apply
def apply(state, action):
    state.over = True

@game.won
def won(ARGUMENTS):
    BODY
"""


def play_won(write, body, compiled=False, arguments="state, seat"):
    text = WON.replace("COMPILED", str(compiled)).replace("ARGUMENTS", arguments)
    return simulate.run(write(text.replace("BODY", body), "won.py", HEADER), "random", games=2)


@both_forms
def test_won_gives_a_flag(write, compiled):
    with pytest.raises(PomsimError, match=r"(?s)(?=.*won.py, line 1\d).*state.winner == seat"):
        play_won(write, "return state.winner", compiled)
    result = play_won(write, "if state.winner == seat: return True", compiled)
    assert [seat["win_share"]["mean"] for seat in result["seats"]] == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "body", "problem"),
    [
        ("state", "return state.winner == 1", "or every game is a draw"),
        ("state, seat", "return state.winner == state.seat", "gives every seat the same answer"),
        ("seat, state", "return state.winner == seat", r"must take \(state, seat\)"),
    ],
)
def test_won_tells_the_seats_apart(write, arguments, body, problem):
    with pytest.raises(InputError, match=problem):
        play_won(write, body, arguments=arguments)


def test_the_faults_of_all_functions_are_reported_in_one_go(write):
    helpers = """
        def factorial(n):
            return 1 if n < 2 else n * factorial(n - 1)

        def forgetful(n):
            n += 1

        @game.metric
        def colours(state):
            return state.piont
    """
    code = "state.points = factorial(3)\nstate.left[0] = forgetful(2) + 1"
    with pytest.raises(InputError) as raised:
        simulate.run(game_with(write, code, True, helpers), "random", games=1)
    found = re.findall(r"does not compile: slips.py, line (\d+): (.*)", str(raised.value))
    lines = Path("slips.py").read_text().splitlines()
    assert [(cause[:22], lines[int(line) - 1].strip()[:16]) for line, cause in found] == [
        ("None stands in a numbe", "state.left[0] = "),
        ("factorial calls itself", "return 1 if n < "),
        ("State has no 'piont'. ", "return state.pio"),
    ]


@pytest.mark.parametrize(
    "name",
    ["pig", "shut_the_box", "kuhn_poker", "leduc_poker", "goofspiel", "four_in_a_row", "hearts"],
)
def test_the_classics_need_no_correction(name):
    game = find_game(name)
    functions = game.source.functions
    before = [function.__code__ for function in functions.values()]
    roles = [(function, ARGUMENTS[role]) for role, function in functions.items()]
    proofread(Declarations(game.records, game.actions.stretches), roles, compiled=True)
    assert [function.__code__ for function in functions.values()] == before
