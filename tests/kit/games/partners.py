"""A trick-taking game for two teams, with a blind bid first. It uses most of the kit."""

from simulate import ranged, strategy
from simulate.kit import (
    EMPTY,
    SEATS,
    Actions,
    Cards,
    Game,
    Names,
    State,
    action,
    array,
    choice,
    hidden,
    option,
    per_seat,
    private,
    zone,
)

Suit = Names("red", "blue", "green")
Mode = Names("plain", "trumps")
CARDS = Cards(suit=Suit, rank=range(1, 12))


class Partners(State):
    mode = option("plain", Mode, "whether red beats the other suits")
    cards_each = option(4, 1, 4, "cards in a hand")
    deck = hidden(zone(CARDS, full=True))
    hand = private(per_seat(zone(CARDS)))
    trick = zone(CARDS)
    taken = per_seat(zone(CARDS))
    bid = per_seat(0, 2)
    leader = choice(SEATS)
    led = choice(Suit, empty=True)
    suits_led = array(Suit, 0, 4)

    def tricks(self, seat):
        return len(self.taken[seat]) // self.players


class Do(Actions):
    bid = action(tricks=range(3))
    play = action(card=CARDS)


game = Game("partners", Partners, Do, players=(4, 6, 8), teams=2)


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    for hand in state.hand:
        state.deck.deal(hand, state.cards_each)
    state.together = True


@game.legal
def legal(view, allow):
    if view.together:
        allow.all(Do.bid)
    elif any(CARDS.suit[card] == view.led for card in view.hand):
        allow.each(Do.play, [card for card in view.hand if CARDS.suit[card] == view.led])
    else:
        allow.each(Do.play, view.hand)


@game.reveal
def reveal(state, actions):
    for seat in range(state.players):
        state.bid[seat] = Do.bid.tricks(actions[seat])
    state.together = False


def strength(state, card):
    is_trump = state.mode == Mode.trumps and CARDS.suit[card] == Suit.red
    return CARDS.rank[card] + 100 * (CARDS.suit[card] == state.led) + 200 * is_trump


@game.apply
def apply(state, action, chance):
    card = Do.play.card(action)
    if not state.trick:
        state.led = CARDS.suit[card]
        state.suits_led[state.led] += 1
    state.hand[state.seat].move(card, state.trick)
    if len(state.trick) < state.players:
        state.end_turn()
        return
    best = max(state.trick, key=lambda card: strength(state, card))
    state.leader, state.led = (state.leader + state.trick.index(best)) % state.players, EMPTY
    state.trick.move_all(state.taken[state.leader])
    state.over = not state.hand[0]
    if not state.over:
        state.end_turn(state.leader)


@game.score
def score(state, seat):
    return state.tricks(seat) + (state.tricks(seat) == state.bid[seat])


@game.metric
def exact(state, seat):
    """Bids that were met exactly."""
    return state.tricks(seat) == state.bid[seat]


@game.metric
def best_card_left(state):
    """The highest red card that was never dealt."""
    ranks = [CARDS.rank[card] for card in state.deck if CARDS.suit[card] == Suit.red]
    return max(ranks) if ranks else None


@game.question(high_cards=range(5))
def ambition(view, compare):
    """Bid one trick, or none?"""
    if view.together:
        compare(Do.bid(1), Do.bid(0), sum(CARDS.rank[card] > 8 for card in view.hand))


@strategy(game, high=ranged(9, 1, 11))
def counter(view, params, rng):
    """Bids its high cards, and plays the highest that it may."""
    if view.together:
        return Do.bid(min(2, sum(CARDS.rank[card] >= params.high for card in view.hand)))
    following = [card for card in view.hand if CARDS.suit[card] == view.led]
    return Do.play(max(following or list(view.hand), key=lambda card: CARDS.rank[card]))
