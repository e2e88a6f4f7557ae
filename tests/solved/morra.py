"""Morra: both show one or two fingers at once. The first wins an even sum, the second an odd."""

from simulate.kit import Actions, Game, State, action, number


class Hands(State):
    fingers = number(0, 4)


class Do(Actions):
    show = action(fingers=range(1, 3))


game = Game("morra", Hands, Do, outcome="chips", scores=(-4, 4))


@game.legal
def legal(view, allow):
    allow.all(Do.show)


@game.reveal
def reveal(state, actions):
    state.fingers = Do.show.fingers(actions[0]) + Do.show.fingers(actions[1])
    state.over = True


@game.score
def score(state, seat):
    return state.fingers if state.fingers % 2 == seat else -state.fingers
