"""House rules: pomsim sweep examples/house_rules.py expert --vary starting_cards=0,0/0/1/1"""

from simulate import pompom
from simulate.kit import State, Variant, option, per_seat


class House(State):
    starting_cards = per_seat(option(0, 0, 4, "cards dealt before the first turn"))
    insurance_price = option(0, 0, 20, "points paid for each insurance taken")
    calamities = option(4, 0, 4, "how many are in the game")
    last_insures_first = option(False, "the last-placed player is offered insurance first")


game = Variant("house_rules", pompom, House)


@game.setup
def setup(state, chance):
    game.base.setup(state, chance)
    kept = pompom.CALAMITIES
    for _ in range(4 - state.calamities):
        card = chance.pick(kept)
        kept &= ~(1 << card)
        pompom.leave_out(state, card)
    for seat in range(state.players):
        for _ in range(state.starting_cards[seat]):
            pompom.deal_card(state, seat)


@game.apply
def apply(state, action, chance):
    was_on_offer = state.phase == pompom.OFFER
    game.base.apply(state, action, chance)
    if state.last_insures_first and state.phase == pompom.OFFER and not was_on_offer:
        pompom.offer_first_to(state, last_placed(state))


def last_placed(state):
    """Among equals, the one who would have been asked first anyway."""
    seats = [(state.seat + step) % state.players for step in range(state.players)]
    return min(seats, key=lambda seat: pompom.standing(state, seat) - paid(state, seat))


def paid(state, seat):
    return state.insurance_price * state.insurance_taken[seat]


@game.score
def score(state, seat):
    return game.base.score(state, seat) - paid(state, seat)


@game.metric
def paid_for_insurance(state, seat):
    """Points paid for insurance."""
    return paid(state, seat)
