"""Hearts: follow suit, and take as few hearts as you can, and above all not the queen of spades."""

from simulate.kit import (  # isort: skip
    Actions, Cards, Game, Names, State, action, choice, hidden, per_seat, private, zone,
)  # fmt: skip

Suit = Names("clubs", "diamonds", "hearts", "spades")
Passing = Names("none", "left", "across", "right")  # each is the number of seats that cards move
CARDS = Cards(
    [
        {
            "name": face + suit[0].upper(),
            "suit": suit,
            "rank": rank,
            "points": 13 if (face, suit) == ("Q", "spades") else int(suit == "hearts"),
        }
        for suit in ("clubs", "diamonds", "hearts", "spades")
        for rank, face in enumerate("23456789TJQKA", start=2)
    ],
    suit=Suit,
)
TWO_OF_CLUBS, ALL_POINTS = CARDS["2C"], 26


class Hearts(State):
    deck = hidden(zone(CARDS, full=True))
    hand = private(zone(CARDS))
    passed = private(zone(CARDS))  # face down, until all have chosen their three
    passing = choice(Passing)  # "passing still to come": which way the cards will go
    trick = zone(CARDS)
    taken = per_seat(zone(CARDS))
    points = per_seat(0, ALL_POINTS)
    broken: bool  # "hearts may be led": once a card with points has been played


class Do(Actions):
    play = action(card=CARDS)
    pass_ = action(card=CARDS, secret=True)
    """Three cards go to the next seat if passing is left, and to the seat before if it is right."""


game = Game("hearts", Hearts, Do, players=4, outcome="lowest", scores=(0, ALL_POINTS))


def first_leader(state):
    return max(range(4), key=lambda seat: TWO_OF_CLUBS in state.hand[seat])


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    for hand in state.hand:
        state.deck.deal(hand, 13)
    state.passing = chance.below(4)
    if state.passing == Passing.none:
        state.seat = first_leader(state)


@game.legal
def legal(view, allow):
    if view.passing != Passing.none:
        allow.each(Do.pass_, view.hand)
        return
    is_first_trick = len(view.hand) == 13
    if view.trick:
        led = CARDS.suit[view.trick[0]]
        for card in view.hand:
            allow(Do.play(card), when=CARDS.suit[card] == led)
        if is_first_trick and not allow.count():
            for card in view.hand:
                allow(Do.play(card), when=CARDS.points[card] == 0)
    elif is_first_trick:
        allow(Do.play(TWO_OF_CLUBS))
    elif not view.broken:
        for card in view.hand:
            allow(Do.play(card), when=CARDS.suit[card] != Suit.hearts)
    if not allow.count():  # no rule narrows the choice, or no card meets the rule
        allow.each(Do.play, view.hand)


def pass_card(state, card):
    state.hand[state.seat].move(card, state.passed[state.seat])
    if len(state.passed[3]) == 3:
        for seat in range(4):
            state.passed[seat].move_all(state.hand[(seat + state.passing) % 4])
        state.passing = Passing.none
        state.end_turn(first_leader(state))
    elif len(state.passed[state.seat]) == 3:
        state.end_turn()


def take_trick(state):
    led, best, points = CARDS.suit[state.trick[0]], 0, 0
    for place, card in enumerate(state.trick):
        points += CARDS.points[card]
        if CARDS.suit[card] == led and CARDS.rank[card] > CARDS.rank[state.trick[best]]:
            best = place
    taker = (state.seat + 1 + best) % 4  # the leader sits on the left of the last to play
    state.points[taker] += points
    state.trick.move_all(state.taken[taker])
    state.over = not state.hand[taker]
    if not state.over:
        state.end_turn(taker)


@game.apply
def apply(state, action):
    if action in Do.pass_:
        pass_card(state, Do.pass_.card(action))
        return
    card = Do.play.card(action)
    state.hand[state.seat].move(card, state.trick)
    led = CARDS.suit[state.trick[0]]
    state.hand[state.seat].lacks(CARDS.suit, led, when=CARDS.suit[card] != led)
    state.broken |= CARDS.points[card] > 0
    if len(state.trick) == 4:
        take_trick(state)
    else:
        state.end_turn()


@game.score
@game.standing
def score(state, seat):
    """A heart counts 1 and the queen of spades 13. If one takes all 26, the others get them."""
    if ALL_POINTS in state.points:
        return ALL_POINTS - state.points[seat]
    return state.points[seat]


@game.metric
def tricks(state, seat):
    """Tricks taken, of the 13."""
    return len(state.taken[seat]) // 4


@game.metric
def moon_shots(state, seat):
    """Games in which a player took all 26 points."""
    return state.points[seat] == ALL_POINTS


@game.derive
def derive(view):
    """In a position typed by hand, the cards that have been played settle the rest."""
    for seat, cards in enumerate(view.taken):
        view.points[seat] = sum(CARDS.points[card] for card in cards)
    view.broken = any(view.points) or any(CARDS.points[card] for card in view.trick)
