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
    if view.at_risk:
        allow(Do.hold)


@game.apply
def apply(state, action, chance):
    if action == Do.roll:
        face = chance.roll(6)
        state.at_risk = 0 if face == 1 else state.at_risk + face
    state.over = state.banked[state.seat] + state.at_risk >= state.goal
    if action == Do.hold or state.over:
        state.banked[state.seat] += state.at_risk
        state.at_risk = 0
    if not state.at_risk and not state.over:
        state.end_turn()


@game.score
@game.standing
def score(state, seat):
    return state.banked[seat]


@game.head_start
def head_start(state, seat, points):
    state.banked[seat] = min(points, state.goal - 1)


@strategy(game, total=ranged(20, 2, 100))
def hold_at(view, params, rng):
    """Rolls until `total` points are at risk."""
    return Do.hold if view.at_risk >= params.total else Do.roll
