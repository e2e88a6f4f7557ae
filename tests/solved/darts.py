"""Darts, alone: count down from 15 to exactly 0 in five throws, each with a die of your choice."""

from simulate.kit import Actions, Game, State, action, number


class Leg(State):
    left = number(0, 15, start=15)
    throws = number(0, 5, start=5)


class Do(Actions):
    throw = action(sides=range(2, 9))


game = Game("darts", Leg, Do, players=1)


@game.legal
def legal(view, allow):
    allow.all(Do.throw)


@game.apply
def apply(state, action, chance):
    face = chance.roll(Do.throw.sides(action))
    if face <= state.left:  # a throw that is too high is wasted
        state.left -= face
    state.throws -= 1
    state.over = state.left == 0 or state.throws == 0
    state.end_turn()


@game.won
def won(state):
    return state.left == 0
