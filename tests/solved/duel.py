"""A duel: a jab takes 1 health on a roll of 2 or more, and a swing takes 3 on a 5 or a 6."""

from simulate.kit import Actions, Game, State, action, option, per_seat


class Duel(State):
    armour = option(1, 0, 4, "more health for the second player")
    health = per_seat(0, 11, start=7)


class Do(Actions):
    jab, swing = action(), action()


game = Game("duel", Duel, Do)


@game.setup
def setup(state):
    state.health[1] += state.armour


@game.legal
def legal(view, allow):
    allow(Do.jab)
    allow(Do.swing)


@game.apply
def apply(state, action, chance):
    needed, damage = (2, 1) if action == Do.jab else (5, 3)
    rival = 1 - state.seat
    if chance.roll(6) >= needed:
        state.health[rival] = max(state.health[rival] - damage, 0)
    state.over = state.health[rival] == 0
    state.end_turn()


@game.won
def won(state, seat):
    return state.health[1 - seat] == 0
