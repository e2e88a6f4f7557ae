"""Pig: roll again for more, or hold before a 1 takes it all."""

from simulate import ranged, strategy
from simulate.kit import Actions, Game, State, action, option, per_seat


class Pig(State):
    goal = option(100, 10, 1000, "points that win")
    banked = per_seat(-1000, 1006)
    at_risk: int


class Do(Actions):
    roll, hold = action(), action()


game = Game("pig", Pig, Do, players=range(2, 7), scores=(-1000, 1006))


@game.legal
def legal(view, allow):
    allow(Do.roll)
    allow(Do.hold, when=view.at_risk > 0)


@game.apply
def apply(state, action, chance):
    face = chance.roll(6) if action == Do.roll else 0
    state.at_risk = 0 if face == 1 else state.at_risk + face
    state.over = score(state, state.seat) >= state.goal
    if action == Do.hold or face == 1:
        state.banked[state.seat], state.at_risk = score(state, state.seat), 0
        state.end_turn()


@game.score
@game.standing
def score(state, seat):
    return state.banked[seat] + (state.at_risk if seat == state.seat else 0)


@game.head_start
def head_start(state, seat, points):
    state.banked[seat] = min(points, state.goal - 1)


@strategy(game, total=ranged(20, 2, 100))
def hold_at(view, params, rng):
    """Rolls until `total` points are at risk."""
    return Do.hold if view.at_risk >= params.total else Do.roll
