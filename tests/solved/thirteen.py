"""Thirteen: each in turn adds up dice until it stands. Over 13 loses; else the higher sum wins."""

from simulate.kit import Actions, Game, State, action, per_seat

LIMIT = 13


class Sums(State):
    total = per_seat(0, LIMIT + 6)


class Do(Actions):
    roll, stand = action(), action()


game = Game("thirteen", Sums, Do)


@game.legal
def legal(view, allow):
    allow(Do.roll)
    allow(Do.stand)


@game.apply
def apply(state, action, chance):
    if action == Do.roll:
        state.total[state.seat] += chance.roll(6)
        state.over = state.total[state.seat] > LIMIT
    else:
        state.over = state.seat == 1
        state.end_turn()


@game.won
def won(state, seat):
    own, rival = state.total[seat], state.total[1 - seat]
    return rival > LIMIT or rival < own <= LIMIT
