"""A small game with a secret, in plain Python, with an option for each way that it can go."""

from simulate import strategy
from simulate.kit import Actions, Game, Names, State, action, option, per_seat, private

Twist = Names("none", "endless", "error", "solo", "coin")


class Relay(State):
    twist = option("none", Twist)
    secret = private(per_seat(0, 9))
    total = per_seat(0, 50)


class Do(Actions):
    add = action(points=range(1, 4))


game = Game(
    "relay", Relay, Do, players=2, outcome="chips", scores=(-50, 50), max_steps=9, compiled=False
)


@game.setup
def setup(state, chance):
    for seat in range(2):
        state.secret[seat] = chance.below(10)


@game.legal
def legal(view, allow):
    allow(Do.add(1))
    allow(Do.add(2))
    allow(Do.add(3), when=view.turn > 2)


@game.apply
def apply(state, action):
    if state.twist == Twist.error and state.turn == 2:
        raise ValueError("not thought of")
    state.total[state.seat] += Do.add.points(action)
    ends_early = state.twist == Twist.solo or (state.twist == Twist.coin and state.secret[0] < 5)
    state.over = ends_early or (state.turn == 6 and state.twist != Twist.endless)
    state.end_turn()


@game.score
def score(state, seat):
    return state.total[seat] - state.total[1 - seat]


@strategy(game, memory={"moves": 0})
def rising(view, params, rng, memory):
    memory.moves += 1
    return Do.add(min(memory.moves, 3))


@strategy(game)
def hasty(view, params, rng):
    return Do.add(3)


# The source of a variant that forbids the second move of `rising`.
NO_TWOS = """
    from simulate.kit import Variant
    from tests.live import relay

    game = Variant("no_twos", relay)

    @game.legal
    def legal(view, allow):
        game.base.legal(view, allow)
        allow.forbid(relay.Do.add(2))
"""
