"""A deck-builder: buy cards that make your deck richer, and turn to land before it runs out.

The cards are in the CSV file beside this one. A new row there is a new card: the rules read its
numbers, and name no card but Manor and Debt.
"""

from simulate import ranged, strategy

from simulate.kit import (  # isort: skip
    Actions, Cards, Game, Names, State, action, array, choice, hidden, is_legal, number, per_seat,
    private, zone,
)  # fmt: skip

Type = Names("Money", "Land", "Debt", "Action", "Attack", "Guard")
CARDS = Cards.from_csv("deck_builder.csv", type=Type)
Phase = Names("play", "scrap", "take", "buy")
HAND_SIZE, MOST_PLAYERS = 5, 4


class DeckBuilder(State):
    supply = array(CARDS, 0, 999)  # the cards that are for sale
    empty_piles = number(0, len(CARDS))  # three end the game
    scrapped = zone(CARDS)  # out of the game
    deck = hidden(per_seat(zone(CARDS)))
    hand = private(zone(CARDS))
    discards = per_seat(zone(CARDS))  # shuffled into a new deck when that runs out
    owned = per_seat(array(CARDS, 0, 999))  # all of a player's cards, wherever they lie

    table = zone(CARDS)  # played or laid out in this turn
    phase = choice(Phase)
    actions = number(-99, 999, start=1)  # action cards that may still be played
    buys = number(-99, 999, start=1)  # cards that may still be bought
    coins = number(-99, 999)  # to spend in this turn
    may_scrap = number(0, 99)  # cards of the hand that may still be scrapped
    may_take = number(0, 99)  # a card that costs up to this may be taken for nothing


class Do(Actions):
    play = action(card=CARDS)  # play an action card from your hand
    buy = action(card=CARDS)  # pay for a card, which goes to your discards
    take = action(card=CARDS)  # get a card without paying
    scrap = action(card=CARDS)  # put a card of your hand out of the game
    done = action()  # do no more of this, and go on


game = Game(
    "deck_builder",
    DeckBuilder,
    Do,
    players=range(1, MOST_PLAYERS + 1),
    default_players=2,
    title="The deck-builder",
    max_steps=2000,
)


def pile_size(card, players):
    """The file's copies are for a full table, with the cards that the players start with."""
    if card == CARDS.debt:
        return CARDS.copies[card] * (players - 1) // (MOST_PLAYERS - 1)
    if CARDS.type[card] == "Land":  # and nothing else
        pile = CARDS.copies[card] - CARDS.start[card] * MOST_PLAYERS
        return pile if players > 2 else pile * 2 // 3
    return CARDS.copies[card] - CARDS.start[card] * players


def draw(state, seat, cards, chance):
    deck = state.deck[seat]
    for _ in range(cards):
        if not deck:
            state.discards[seat].move_all(deck)
            chance.shuffle(deck)
        if deck:
            deck.deal(state.hand[seat])


def gain(state, seat, card):
    if state.supply[card] > 0:
        state.supply[card] -= 1
        state.empty_piles += state.supply[card] == 0
        state.owned[seat][card] += 1
        state.discards[seat].add(card)


def holds_an_action(hand):
    return any("Action" in CARDS.type[card] for card in hand)


def move_on(state):
    """To whatever there is to decide next. For the purchases, the whole hand is laid out."""
    hand = state.hand[state.seat]
    if state.may_scrap > 0 and hand:
        state.phase = Phase.scrap
    elif state.may_take > 0:
        state.phase = Phase.take
    elif state.actions > 0 and holds_an_action(hand):
        state.phase = Phase.play
    else:
        state.phase = Phase.buy
        state.coins += sum(CARDS.coins[card] for card in hand if "Money" in CARDS.type[card])
        hand.move_all(state.table)


@game.setup
def setup(state, chance):
    for card in CARDS:
        assert CARDS.start[card] * state.players <= CARDS.copies[card], "too few copies to start"
        state.supply[card] = max(pile_size(card, state.players), 0)
    for seat in range(state.players):
        for card in CARDS:
            state.owned[seat][card] = CARDS.start[card]
            for _ in range(CARDS.start[card]):
                state.discards[seat].add(card)
        draw(state, seat, HAND_SIZE, chance)
    move_on(state)


@game.legal
def legal(view, allow):
    allow(Do.done)
    if view.phase == Phase.buy:
        for card in CARDS:
            allow(Do.buy(card), when=view.supply[card] > 0 and CARDS.cost[card] <= view.coins)
    elif view.phase == Phase.play:
        for card in view.hand:
            allow(Do.play(card), when="Action" in CARDS.type[card])
    elif view.phase == Phase.scrap:
        allow.each(Do.scrap, view.hand)
    else:
        for card in CARDS:
            allow(Do.take(card), when=view.supply[card] > 0 and CARDS.cost[card] <= view.may_take)


def attack(state, rival, debts):
    for card in state.hand[rival]:
        if "Guard" in CARDS.type[card]:
            state.hand[rival].show_card(card)
            return
    for _ in range(debts):
        gain(state, rival, CARDS.debt)


def play(state, card, chance):
    """Each number of an action card has its line here. So would a column of your own."""
    state.hand[state.seat].move(card, state.table)
    state.actions += CARDS.actions[card] - 1
    state.buys += CARDS.buys[card]
    state.coins += CARDS.coins[card]
    state.may_scrap = CARDS.scrap[card]
    state.may_take = CARDS.take[card]
    draw(state, state.seat, CARDS.draw[card], chance)
    if CARDS.debts[card] > 0:
        for step in range(1, state.players):
            attack(state, (state.seat + step) % state.players, CARDS.debts[card])


def clean_up(state, chance):
    state.table.move_all(state.discards[state.seat])
    draw(state, state.seat, HAND_SIZE, chance)
    state.actions, state.buys, state.coins, state.may_scrap = 1, 1, 0, 0
    state.over = state.supply[CARDS.manor] == 0 or state.empty_piles >= 3
    if not state.over:
        state.end_turn()


@game.apply
def apply(state, action, chance):
    if state.phase == Phase.buy:
        if action in Do.buy:
            gain(state, state.seat, Do.buy.card(action))
            state.coins -= CARDS.cost[Do.buy.card(action)]
            state.buys -= 1
            if state.buys > 0:
                return
        clean_up(state, chance)
    elif action in Do.play:
        play(state, Do.play.card(action), chance)
    elif action in Do.scrap:
        state.hand[state.seat].move(Do.scrap.card(action), state.scrapped)
        state.owned[state.seat][Do.scrap.card(action)] -= 1
        state.may_scrap -= 1
    elif state.phase == Phase.scrap:
        state.may_scrap = 0
    elif state.phase == Phase.take:
        if action in Do.take:
            gain(state, state.seat, Do.take.card(action))
        state.may_take = 0
    else:
        state.actions = 0
    if not state.over:
        move_on(state)


@game.score
@game.standing
def score(state, seat):
    owned = state.owned[seat]
    tens = sum(owned) // 10
    return sum(owned[card] * (CARDS.points[card] + tens * CARDS.per_ten[card]) for card in CARDS)


@game.tie_break
def tie_break(state, seat):
    """A tie goes to whoever had fewer turns."""
    return int(seat > state.seat)


@game.metric
def cards_owned(state, seat):
    """Cards owned at the end."""
    return sum(state.owned[seat])


@game.metric
def ends_on_piles(state):
    """Games that three empty piles ended, with manors left."""
    return state.supply[CARDS.manor] > 0


@strategy(game, mills=ranged(0, 0, 10))
def money(view, params, rng):
    """Buys a manor, else a crown, else a shilling. It buys mills only if `mills` is raised."""
    wants_mill = view.owned[view.seat][CARDS.mill] < params.mills
    for card in (CARDS.manor, CARDS.crown, CARDS.mill, CARDS.shilling):
        if is_legal(view, Do.buy(card)) and (card != CARDS.mill or wants_mill):
            return Do.buy(card)
    return Do.play(CARDS.mill) if is_legal(view, Do.play(CARDS.mill)) else Do.done
