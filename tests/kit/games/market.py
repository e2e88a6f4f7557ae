"""A small deck-builder, written in the ways that authors write one."""

from simulate.kit import (
    Actions,
    Cards,
    Game,
    State,
    action,
    array,
    hidden,
    number,
    per_seat,
    private,
    zone,
)

CARDS = Cards(
    [
        {"name": "penny", "cost": 0, "coins": 1, "points": 0, "copies": 30},
        {"name": "crown", "cost": 3, "coins": 2, "points": 0, "copies": 12},
        {"name": "cottage", "cost": 2, "coins": 0, "points": 1, "copies": 14},
        {"name": "manor", "cost": 5, "coins": 0, "points": 4, "copies": 8},
        {"name": "scribe", "cost": 3, "coins": 0, "points": 0, "copies": 6},
        {"name": "hag", "cost": 4, "coins": 0, "points": 0, "copies": 6},
        {"name": "weed", "cost": 9, "coins": 0, "points": -1, "copies": 10},
    ]
)


class Table(State):
    supply = array(CARDS, number(0, 30))
    deck = hidden(per_seat(zone(CARDS)))
    hand = private(zone(CARDS))
    discard = hidden(per_seat(zone(CARDS)))
    played = zone(CARDS)
    coins: int
    buying: bool


class Do(Actions):
    play = action(card=CARDS)
    put_back = action(card=CARDS)
    pay = action()
    buy = action(card=CARDS)
    done = action()


game = Game("market", Table, Do, players=range(2, 4))


def gain(state, seat, card):
    if state.supply[card]:
        state.supply[card] -= 1
        state.discard[seat].add(card)


def draw(state, seat, count, chance):
    for _ in range(count):
        if not state.deck[seat]:
            chance.shuffle(state.discard[seat])
            state.discard[seat].move_all(state.deck[seat])
        if state.deck[seat]:
            state.hand[seat].add(state.deck[seat].draw())


@game.setup
def setup(state, chance):
    for card in CARDS:
        state.supply[card] = CARDS.copies[card]
    for seat in range(state.players):
        for number_ in range(8):
            gain(state, seat, CARDS.penny if number_ < 6 else CARDS.cottage)
        draw(state, seat, 4, chance)


@game.legal
def legal(view, allow):
    if view.buying:
        allow(Do.done)
        for card in CARDS:
            allow(Do.buy(card), when=view.supply[card] and CARDS.cost[card] <= view.coins)
        return
    allow(Do.pay)
    for card in view.hand:
        allow(Do.play(card), when=card in ("scribe", "hag"))
        allow(Do.put_back(card), when=card == "crown")


@game.apply
def apply(state, action, chance):
    seat = state.seat
    if action in Do.play:
        card = Do.play.card(action)
        state.hand[seat].move(card, state.played)
        if card == "scribe":
            draw(state, seat, 2, chance)
        else:
            for rival in range(state.players):
                if rival != seat and CARDS.scribe not in state.hand[rival]:
                    gain(state, rival, CARDS.weed)
    elif action in Do.put_back:
        state.hand[seat].move(Do.put_back.card(action), state.deck[seat])
    elif action == Do.pay:
        for card in state.hand[seat]:
            if CARDS.coins[card]:
                state.coins += CARDS.coins[card]
                state.hand[seat].move(card, state.played)
        state.buying = True
    else:
        if action in Do.buy:
            gain(state, seat, Do.buy.card(action))
        state.played.move_all(state.discard[seat])
        state.hand[seat].move_all(state.discard[seat])
        draw(state, seat, 4, chance)
        state.coins, state.buying = 0, False
        state.over = state.turn == 30 or not state.supply[CARDS.manor]
        state.end_turn()


@game.score
def score(state, seat):
    points = 0
    for cards in (state.deck[seat], state.hand[seat], state.discard[seat]):
        points += sum(CARDS.points[card] for card in cards)
    return points
