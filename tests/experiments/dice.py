"""One tiny game under each kind of outcome: each seat, once, takes 3 points or rolls a die."""

from simulate import ranged, strategy
from simulate.kit import Actions, Game, State, Variant, action, option, per_seat


class Dice(State):
    bonus = option(0, 0, 3, "points added to a roll")
    points = per_seat(0, 9)
    rolled = per_seat(bool)


class Do(Actions):
    take, roll = action(), action()


# Plain Python plays these few games sooner than they would compile.
dice = Game("dice", Dice, Do, players=range(1, 9), default_players=2, compiled=False)


@dice.legal
def legal(view, allow):
    allow(Do.take)
    allow(Do.roll)


@dice.apply
def apply(state, action, chance):
    state.rolled[state.seat] = action == Do.roll
    state.points[state.seat] = chance.roll(6) + state.bonus if action == Do.roll else 3
    state.over = state.turn == state.players
    if not state.over:
        state.end_turn()


@dice.score
def score(state, seat):
    return state.points[seat]


@dice.metric
def face(state, seat):
    """What a die showed, where one was rolled."""
    return state.points[seat] if state.rolled[seat] else None


@dice.metric
def first_has_six(state):
    return state.points[0] == 6


@dice.question(score=range(10))
def chase(view, compare):
    """Take or roll, by the first player's points?"""
    if view.seat == 1:
        compare(Do.take, Do.roll, view.points[0])


@strategy(dice, rolls=ranged(0, 0, 1))
def safe(view, params, rng):
    """Takes the 3 points, unless it `rolls`."""
    return Do.roll if params.rolls else Do.take


@strategy(dice)
def bold(view, params, rng):
    """Always rolls."""
    return Do.roll


lowest = Variant("lowest", dice, outcome="lowest")
teams = Variant("teams", dice, players=(4, 6), teams=2)
high_score = Variant("high_score", dice, outcome="cooperative")
chips = Variant("chips", dice, players=(2, 3), outcome="chips")
together = Variant("together", dice, outcome="cooperative")
endless = Variant("endless", dice, max_steps=1)


@chips.score
def chips_won(state, seat):
    return state.points[seat] * state.players - sum(state.points)


@together.won
def all_beat_two(state):
    return min(state.points) > 2
