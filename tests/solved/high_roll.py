"""High Roll: each stakes a chip and hides a die. The first may bet two more, and be called."""

from simulate.kit import Actions, Game, State, action, number, per_seat, private


class Table(State):
    die = private(number(1, 6))
    stake = per_seat(1, 3)


class Do(Actions):
    check, bet, fold, call = action(), action(), action(), action()


game = Game("high_roll", Table, Do, outcome="chips", scores=(-3, 3))


@game.setup
def setup(state, chance):
    for seat in range(2):
        state.die[seat] = chance.roll(6)


@game.sample
def sample(state, chance):
    state.die[1 - state.seat] = chance.roll(6)


@game.legal
def legal(view, allow):
    allow(Do.check if view.seat == 0 else Do.fold)
    allow(Do.bet if view.seat == 0 else Do.call)


@game.apply
def apply(state, action):
    if action == Do.bet or action == Do.call:
        state.stake[state.seat] = 3
    state.over = action != Do.bet
    state.end_turn()


@game.score
def score(state, seat):
    rival = 1 - seat
    lead = state.stake[seat] - state.stake[rival] or state.die[seat] - state.die[rival]
    return state.stake[rival] if lead > 0 else -state.stake[seat] if lead < 0 else 0
