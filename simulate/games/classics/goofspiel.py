"""Goofspiel: both players bid a card at once for each prize, and the higher bid takes it."""

from simulate import strategy
from simulate.kit import Actions, Cards, Game, State, action, hidden, per_seat, zone

CARDS = Cards(range(1, 14))
PRIZES = Cards(range(1, 14))


class Goofspiel(State):
    deck = hidden(zone(PRIZES, full=True))
    prize = zone(PRIZES)  # the one that is face up
    hand = per_seat(zone(CARDS, full=True))  # public, as all that has left it was seen
    spent = per_seat(zone(CARDS))
    taken = per_seat(zone(PRIZES))
    discarded = zone(PRIZES)


class Do(Actions):
    bid = action(card=CARDS)


game = Game("goofspiel", Goofspiel, Do, players=2, scores=(0, 91))


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    state.deck.deal(state.prize)


@game.legal
def legal(view, allow):
    allow.each(Do.bid, view.hand[view.seat])


@game.reveal
def reveal(state, actions):
    first, second = Do.bid.card(actions[0]), Do.bid.card(actions[1])
    state.hand[0].move(first, state.spent[0])
    state.hand[1].move(second, state.spent[1])
    if first == second:
        state.prize.deal(state.discarded)
    else:
        state.prize.deal(state.taken[0 if first > second else 1])
    if state.deck:
        state.deck.deal(state.prize)
    else:
        state.over = True


@game.score
@game.standing
def score(state, seat):
    return sum(PRIZES.value[prize] for prize in state.taken[seat])


@game.metric
def prizes(state, seat):
    """Prizes taken, of the 13."""
    return len(state.taken[seat])


@game.metric
def ties(state):
    """Prizes that were discarded, as the bids were equal."""
    return len(state.discarded)


@strategy(game)
def match(view, params, rng):
    """Bids the prize's value, or the nearest card that it still has."""
    value = PRIZES.value[view.prize.top()]
    return Do.bid(min(view.hand[view.seat], key=lambda card: abs(CARDS.value[card] - value)))
