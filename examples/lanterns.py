"""A co-operative game of hints: pomsim run examples/lanterns.py careful

It is in the manner of Hanabi. You see everybody's cards but your own. Hang the lanterns of each
colour in order, from 1 to 5. Instead you may spend a candle to tell a partner of a colour or a
size, or discard to get one back.
"""

from simulate import strategy

from simulate.kit import (  # isort: skip
    Actions, Cards, Game, Names, State, action, array, blind, hidden, is_legal, nth_legal, number,
    zone,
)  # fmt: skip

Colour = Names("red", "yellow", "green", "blue", "white")
CARDS = Cards(colour=Colour, size=[1, 1, 1, 2, 2, 3, 3, 4, 4, 5])
CANDLES, HAND = 8, 5


class Festival(State):
    deck = hidden(zone(CARDS, full=True))
    hand = blind(zone(CARDS))
    hung = zone(CARDS)
    discards = zone(CARDS)
    height = array(Colour, 0, 5)
    candles = number(0, CANDLES, start=CANDLES)
    mishaps = number(0, 3)
    last_turns = number(0, 4)  # taken since the deck ran out


class Do(Actions):
    hang = action(place=range(HAND))
    discard = action(place=range(HAND))
    tell_colour = action(partner=range(1, 3), colour=Colour)  # the partner so many seats on
    tell_size = action(partner=range(1, 3), size=range(1, 6))


game = Game("lanterns", Festival, Do, players=(2, 3), outcome="cooperative", scores=(0, 25))


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    for hand in state.hand:
        state.deck.deal(hand, HAND)


@game.legal
def legal(view, allow):
    for place in range(view.hand_size[view.seat]):
        allow(Do.hang(place))
        allow(Do.discard(place), when=view.candles < CANDLES)
    for partner in range(1, view.players if view.candles else 0):
        for card in view.hand[(view.seat + partner) % view.players]:
            allow(Do.tell_colour(partner, CARDS.colour[card]))
            allow(Do.tell_size(partner, CARDS.size[card]))


def fits(table, card):
    return table.height[CARDS.colour[card]] + 1 == CARDS.size[card]


def hang(state, card):
    if fits(state, card):
        state.hung.add(card)
        state.height[CARDS.colour[card]] += 1
        state.candles = min(state.candles + (CARDS.size[card] == 5), CANDLES)
    else:
        state.discards.add(card)
        state.mishaps += 1


@game.apply
def apply(state, action):
    hand, state.last_turns = state.hand[state.seat], state.last_turns + (not state.deck)
    if action in Do.hang:
        hang(state, hand.pop(Do.hang.place(action)))
    elif action in Do.discard:
        state.discards.add(hand.pop(Do.discard.place(action)))
        state.candles += 1
    elif action in Do.tell_colour:
        partner = (state.seat + Do.tell_colour.partner(action)) % state.players
        state.hand[partner].tell(CARDS.colour, Do.tell_colour.colour(action))
        state.candles -= 1
    else:
        partner = (state.seat + Do.tell_size.partner(action)) % state.players
        state.hand[partner].tell(CARDS.size, Do.tell_size.size(action))
        state.candles -= 1
    if len(hand) < HAND and state.deck:
        state.deck.deal(hand)
    state.over = state.mishaps == 3 or len(state.hung) == 25 or state.last_turns == state.players
    state.end_turn()


@game.score
def score(state):
    """What has been hung stays, even after the third mishap."""
    return len(state.hung)


@strategy(game)
def careful(view, params, rng):
    """Hangs what probably fits, tells the next seat of a card that does, or else discards."""
    best, best_chance = 0, 0.0
    for place in range(view.hand_size[view.seat]):
        chances = view.hand_chances(view.seat, place)
        fitting = sum(chances[card] for card in CARDS if fits(view, card))
        if fitting > best_chance:
            best, best_chance = place, fitting
    if best_chance > (0.6 if view.mishaps < 2 else 0.99):
        return Do.hang(best)
    for card in view.hand[(view.seat + 1) % view.players]:
        if view.candles and fits(view, card):
            by_size = Do.tell_size(1, CARDS.size[card])
            return by_size if rng.below(2) else Do.tell_colour(1, CARDS.colour[card])
    if is_legal(view, Do.discard(0)):
        return Do.discard(0)
    partners_first = view.hand[(view.seat + 1) % view.players][0]
    return Do.tell_size(1, CARDS.size[partners_first]) if view.candles else nth_legal(view, 0)
