"""Liar's dice with one four-sided die each. Bid ever higher, or doubt the last bid. A 4 is wild."""

from simulate.kit import EMPTY, SEATS, Actions, Game, State, action, array, choice, number, private

SIDES = 4
BIDS = 2 * SIDES  # in rising order: one die of each face, and then two


class Cups(State):
    die = private(number(1, SIDES))
    was_bid = array(BIDS, bool)
    last = number(-1, BIDS - 1, start=-1)
    winner = choice(SEATS, empty=True)


class Do(Actions):
    bid = action(dice=range(1, 3), face=range(1, SIDES + 1))
    doubt = action()


game = Game("liars_dice", Cups, Do)


@game.setup
def setup(state, chance):
    for seat in range(2):
        state.die[seat] = chance.roll(SIDES)


@game.sample
def sample(state, chance):
    state.die[1 - state.seat] = chance.roll(SIDES)


@game.legal
def legal(view, allow):
    for bid in range(view.last + 1, BIDS):
        allow(Do.bid(1 + bid // SIDES, 1 + bid % SIDES))
    allow(Do.doubt, when=view.last >= 0)


@game.apply
def apply(state, action):
    if action == Do.doubt:
        dice, face = 1 + state.last // SIDES, 1 + state.last % SIDES
        shown = 0
        for die in state.die:
            shown += die == face or die == SIDES
        state.winner = 1 - state.seat if shown >= dice else state.seat
    else:
        state.last = SIDES * (Do.bid.dice(action) - 1) + Do.bid.face(action) - 1
        state.was_bid[state.last] = True
    state.over = state.winner != EMPTY
    state.end_turn()


@game.won
def won(state, seat):
    return state.winner == seat
