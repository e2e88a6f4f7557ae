"""A small card game, with a place for each flaw. `FLAW` is replaced by the name of one."""

import random

from simulate import strategy
from simulate.kit import Actions, Cards, Game, State, action, hidden, number, option, private, zone

FLAW = ""
CARDS = Cards(range(1, 13))
played = []


class Flawed(State):
    rounds = option(2, 1, 3, "cards that each seat plays")
    deck = zone(CARDS, full=True) if FLAW == "open deck" else hidden(zone(CARDS, full=True))
    hand = private(zone(CARDS))
    pile = zone(CARDS)
    code = private(number(1, 6))
    shown = number(0, 99)
    streak = number(0, 99)


class Do(Actions):
    play = action(card=CARDS)
    claim = action(times=range(3))


game = Game("flawed", Flawed, Do, players=(2, 3), max_steps=40, compiled=False)


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)  # open deck
    state.deck.draw()  # the set-up may leave a card out
    for seat in range(state.players):
        state.deck.deal(state.hand[seat])
        state.code[seat] = chance.roll(6)
    if FLAW == "peeks":
        played.append(state.deck.top() % 2)
    if FLAW == "code shown":
        state.shown = 10 + state.code[1]  # code shown


@game.legal
def legal(view, allow):  # no legal action
    if FLAW == "no legal action" and view.turn == 3:
        return
    allow.each(Do.play, view.hand)
    if FLAW != "dead action":
        allow(Do.claim(1), when=FLAW != "peeks" or played[-1:] == [0])


@game.apply
def apply(state, action, chance):
    hand = state.hand[state.seat]
    if FLAW == "index" and state.players == 3 and state.rounds == 3:
        state.code[state.seat + 1] = 1  # index
    if FLAW == "too large":
        state.streak += 40  # too large
    if FLAW == "empty deck":
        state.deck.deal(state.pile, 5)  # empty deck
    if FLAW == "dice":
        state.streak = random.randrange(100)  # dice
    if FLAW in ("global", "peeks"):
        played.append(state.deck.top() % 2)
    if action in Do.play:
        card = Do.play.card(action)
        if FLAW == "lost":
            hand.remove(card)  # lost
        elif FLAW == "duplicated":
            state.pile.add(card)  # duplicated
        else:
            hand.move(card, state.pile)
        if state.deck:
            state.deck.deal(hand)
        if FLAW == "draw shown":
            state.shown = hand.top()  # draw shown
    state.over = state.turn >= state.rounds * state.players and FLAW != "endless"
    if not hand:
        state.pile.deal(hand)
    if state.over:
        state.shown = state.code[0]  # a showdown is no leak
    else:
        state.end_turn()


@game.sample
def sample(state, chance):
    for seat in range(state.players):
        if FLAW != "lazy sample" and (seat != state.seat or FLAW == "sample changes own"):
            state.code[seat] = chance.roll(6)
    if FLAW == "sample changes view":
        state.streak = 7
    if FLAW == "sample duplicates":
        state.deck[0] = state.hand[state.seat].top()
    if FLAW == "sample raises":
        state.code[5] = 1  # sample raises


@game.score
def score(state, seat):
    return state.code[seat]


@strategy(game)
def eager(view, params, rng):
    return Do.play(view.hand.top())
