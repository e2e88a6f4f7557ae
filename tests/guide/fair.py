"""A game with one of each kind of field, argument and feature, for a guide to find words for."""

from simulate import strategy

from simulate.kit import (  # isort: skip
    EMPTY, SEATS, Actions, Cards, Features, Game, Names, State, action, array, choice, feature,
    grid, hidden, is_legal, per_seat, private, zone,
)  # fmt: skip

Colour = Names("red", "sky blue")
GOODS = Cards(
    [
        {"name": "Tin Cup", "price": 1, "colour": "red", "sort": "Toy", "copies": 4},
        {"name": "2 Bells", "price": 2, "colour": "sky blue", "sort": "Toy, Loud", "copies": 4},
        {"name": "Drum", "price": 4, "colour": "red", "sort": "Loud", "copies": 4},
    ],
    colour=Colour,
)


class Fair(State):
    bag = hidden(zone(GOODS, full=True))
    hand = private(zone(GOODS))
    stall = zone(GOODS)
    purse = per_seat(-99, 99)  # coins that count at the end
    sold = array(GOODS, 0, 9)
    booths = grid(2, 2, choice(SEATS, empty=True))
    fashion = choice(Colour)
    raining: bool
    mood: float


class Do(Actions):
    sell = action(good=GOODS)
    rent = action(row=range(2), column=range(2))
    rob = action(victim=SEATS)
    pass_ = action()


class Sees(Features):
    free_booths = feature()
    """The number of booths to let."""
    share_of_bag = feature()


class SeesOfMove(Features):
    in_fashion = feature(colour=Colour)


game = Game("fair", Fair, Do, players=range(2, 4), compiled=False)


@game.setup
def setup(state, chance):
    chance.shuffle(state.bag)
    for hand in state.hand:
        state.bag.deal(hand, 3)


@game.legal
def legal(view, allow):
    allow(Do.pass_)
    allow.each(Do.sell, view.hand)
    allow(Do.rob((view.seat + 1) % view.players))
    for row in range(2):
        for column in range(2):
            allow(Do.rent(row, column), when=view.booths[row, column] == EMPTY)


@game.apply
def apply(state, action, chance):
    if action in Do.sell:
        good = Do.sell.good(action)
        state.hand[state.seat].move(good, state.stall)
        state.purse[state.seat] += GOODS.price[good]
        state.sold[good] += 1
        state.fashion = GOODS.colour[good]
    elif action in Do.rent:
        state.booths[Do.rent.row(action), Do.rent.column(action)] = state.seat
    elif action in Do.rob:
        state.purse[Do.rob.victim(action)] -= chance.below(2)
    state.raining, state.mood = chance.below(2) == 1, state.mood + 0.7
    state.over = state.turn == 2 * state.players
    state.end_turn()


@game.score
def score(state, seat):
    return state.purse[seat]


@game.features(Sees)
def describe(view, see):
    see(Sees.free_booths, view.booths.count(EMPTY))
    see(Sees.share_of_bag, view.bag_size / 7)


@game.action_features(SeesOfMove)
def describe_moves(view, see):
    for good in GOODS:
        if is_legal(view, Do.sell(good)) and GOODS.colour[good] == view.fashion:
            see(Do.sell(good), SeesOfMove.in_fashion(view.fashion))


@strategy(game)
def dearest(view, params, rng):
    """Sells its dearest good, which is the best play."""
    return Do.sell(max(view.hand, key=lambda good: GOODS.price[good]))
