"""A race for points, in which a kiln pays well, but only for one who has learned to fire it."""

from simulate.kit import Actions, Game, State, action, number, option, per_seat

ROUNDS, HEATS = 8, range(1, 7)


class Kilns(State):
    price = option(0, 0, 6, "a kiln costs so many points, times the weather")
    weather = number(1, 6)
    has_kiln = per_seat(0, 1)
    points = per_seat(-90, 60)


class Do(Actions):
    dig = action()
    trade = action()
    build = action()
    fire = action(heat=HEATS)


game = Game("kilns", Kilns, Do, players=2, scores=(-90, 60))


@game.setup
def setup(state, chance):
    state.weather = chance.roll(6)


@game.legal
def legal(view, allow):
    if view.has_kiln[view.seat]:
        allow.all(Do.fire)
    else:
        allow(Do.dig)
        allow(Do.trade)
        allow(Do.build)


@game.apply
def apply(state, action, chance):
    if action in Do.fire:
        state.points[state.seat] += 7 if Do.fire.heat(action) == 7 - state.weather else -6
    elif action == Do.build:
        state.has_kiln[state.seat] = 1
        state.points[state.seat] -= state.price * state.weather
    else:
        state.points[state.seat] += state.weather if action == Do.dig else 3
    state.weather = chance.roll(6)
    state.over = state.turn == ROUNDS * state.players
    if not state.over:
        state.end_turn()


@game.score
def score(state, seat):
    return state.points[seat]
