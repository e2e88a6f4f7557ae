"""Piglet: toss a coin for a point with each head. A tail loses what you have not banked."""

from simulate.kit import Actions, Game, State, action, number, option, per_seat


class Piglet(State):
    goal = option(6, 2, 10, "points that win")
    banked = per_seat(0, 10)
    at_risk = number(0, 10)


class Do(Actions):
    toss, hold = action(), action()


game = Game("piglet", Piglet, Do)


@game.legal
def legal(view, allow):
    allow(Do.toss)
    allow(Do.hold, when=view.at_risk > 0)


@game.apply
def apply(state, action, chance):
    is_tail = action == Do.toss and chance.roll(2) == 1
    if action == Do.toss:
        state.at_risk = 0 if is_tail else state.at_risk + 1
    state.over = state.banked[state.seat] + state.at_risk >= state.goal
    if action == Do.hold or is_tail or state.over:
        state.banked[state.seat] += state.at_risk
        state.at_risk = 0
        state.end_turn()


@game.won
def won(state, seat):
    return state.banked[seat] >= state.goal
