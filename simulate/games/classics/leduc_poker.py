"""Leduc poker: one card each and one on the board, with a round of betting before and after."""

from simulate.kit import (
    EMPTY,
    SEATS,
    Actions,
    Cards,
    Game,
    State,
    action,
    array,
    choice,
    hidden,
    number,
    per_seat,
    private,
    zone,
)

CARDS = Cards({"jack": 2, "queen": 2, "king": 2})  # numbered from 0, so the higher number wins
RAISE = 2, 4  # chips, in each round
MOST_RAISES = 2  # in a round


class Leduc(State):
    deck = hidden(zone(CARDS, full=True))
    hand = private(zone(CARDS))
    board = zone(CARDS)  # its one card begins the second round
    stake = per_seat(1, 13)  # each starts with one chip in the pot
    # A player sees only the view, so it keeps how each round went.
    raises = array(2, number(0, MOST_RAISES))
    opener = array(2, choice(SEATS, empty=True))  # who raised first


class Do(Actions):
    fold, call, raise_ = action(), action(), action()  # with no raise to meet, to call is to check


game = Game("leduc_poker", Leduc, Do, players=2, outcome="chips", scores=(-13, 13))


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    for hand in state.hand:
        state.deck.deal(hand)


@game.legal
def legal(view, allow):
    raises = view.raises[len(view.board)]
    allow(Do.fold, when=raises > 0)
    allow(Do.call)
    allow(Do.raise_, when=raises < MOST_RAISES)


@game.apply
def apply(state, action):
    seat, now = state.seat, len(state.board)
    if action != Do.fold:
        state.stake[seat] = state.stake[1 - seat]
    if action == Do.raise_:
        if state.raises[now] == 0:
            state.opener[now] = seat
        state.raises[now] += 1
        state.stake[seat] += RAISE[now]
        state.end_turn()
    elif seat == 0 and state.raises[now] == 0:
        state.end_turn()
    elif action == Do.call and now == 0:
        state.deck.deal(state.board)
        state.end_turn(0)
    else:
        state.over = True


@game.metric
def showdown(state):
    """Games in which nobody folded."""
    return state.stake[0] == state.stake[1]


def strength(state, seat):
    card = state.hand[seat].top()
    return card + 3 * (card in state.board)  # a pair beats any single card


@game.score
def score(state, seat):
    rival = 1 - seat
    lead = state.stake[seat] - state.stake[rival]
    if showdown(state):
        lead = strength(state, seat) - strength(state, rival)
    return state.stake[rival] if lead > 0 else -state.stake[seat] if lead < 0 else 0


@game.derive
def derive(view):
    """In a position typed by hand, the stakes and the turn follow from the raises."""
    if len(view.board) > 1:
        raise ValueError(f"board: it has {len(view.board)} cards, and can have 1 at most")
    seat, now = view.seat, len(view.board)
    raises, stake, turn = view.raises[now], 1, 1
    if now == 0:
        if view.raises[1]:
            raise ValueError("raises: the second round begins only with a card on the board")
        view.opener[1] = EMPTY
    elif view.raises[0] == 0:
        view.opener[0], turn = EMPTY, 3
    elif view.opener[0] == EMPTY:
        raise ValueError("opener: say which seat raised first in the first round")
    else:
        stake, turn = 1 + RAISE[0] * view.raises[0], 2 + view.opener[0] + view.raises[0]
    opener = (seat + raises) % 2  # or the seat that may yet open
    view.opener[now] = opener if raises else EMPTY
    view.stake[seat] = stake + RAISE[now] * max(raises - 1, 0)
    view.stake[1 - seat] = stake + RAISE[now] * raises
    view.turn = turn + opener + raises
