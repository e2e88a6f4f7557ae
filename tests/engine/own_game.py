"""A user's game of several files. It runs as plain Python, so that nothing is compiled."""

FILES = {
    "cards.csv": "Card;Qty;Worth\nAnt;3;1\nBee;3;5\n",
    "helper.py": "def bonus(seat):\n    return seat\n",
    "mine.py": """\
from helper import bonus
from simulate import strategy
from simulate.kit import Actions, Cards, Game, State, action, hidden, per_seat, zone

CARDS = Cards.from_csv("cards.csv")
class Mine(State):
    deck = hidden(zone(CARDS, full=True))
    won = per_seat(zone(CARDS))
class Do(Actions):
    take, skip = action(), action()
game = Game("mine", Mine, Do, compiled=False)
@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
@game.legal
def legal(view, allow):
    allow(Do.take)
    allow(Do.skip)
@game.apply
def apply(state, action):
    if action == Do.take:
        state.deck.deal(state.won[state.seat])
    state.over = state.turn == 4
    state.end_turn()
@game.score
def score(state, seat):
    return sum(CARDS.worth[card] for card in state.won[seat]) + bonus(seat)
@strategy(game)
def taker(view, params, rng):
    return Do.take
""",
    "house.py": """\
from mine import game as usual
from simulate.kit import Variant

double, triple = Variant("double", usual), Variant("triple", usual)
double.score(lambda state, seat: 2 * double.base.score(state, seat))
triple.score(lambda state, seat: 3 * triple.base.score(state, seat))
""",
    "bots.py": """\
from mine import Do, game
from simulate import strategy

@strategy(game, compiled=False)
def coy(view, params, rng):
    return Do.take if rng.below(3) else Do.skip
""",
}


def write_files(folder):
    folder.mkdir(exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
