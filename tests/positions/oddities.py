"""A small game whose cards and words have every awkward name."""

from simulate.kit import (
    Actions,
    Cards,
    Game,
    Names,
    State,
    action,
    array,
    choice,
    hidden,
    private,
    zone,
)

NAMES = [
    "Miller’s “Luck”",
    'Miller\'s "Luck"',
    "👩\u200d🌾 Farmer",
    "🐉",
    "True",
    "−1\u00a0coin",
    "a\u2028b\x7f",
    "back\\slash",
    "No. #1",
    "Eat, drink; be = merry",
    "Who? -> me",
    "Straße",
    "Strasse",
    "007",
]
CARDS, Mood = Cards(NAMES), Names(".", "none", "so, so")


class Oddities(State):
    deck = hidden(zone(CARDS, full=True))
    hand = private(zone(CARDS))
    pile = zone(CARDS)
    moods = array(4, choice(Mood, empty=True))
    größe = array(CARDS, 0, 1)


class Do(Actions):
    play = action(card=CARDS)


game = Game("oddities", Oddities, Do, players=2, scores=(0, 1), compiled=False)


@game.setup
def setup(state, chance):
    chance.shuffle(state.deck)
    for mood in Mood:
        state.moods[mood] = mood
    for hand in state.hand:
        state.deck.deal(hand, 2)


@game.legal
def legal(view, allow):
    allow.each(Do.play, view.hand)


@game.apply
def apply(state, action):
    state.hand[state.seat].move(Do.play.card(action), state.pile)
    state.größe[Do.play.card(action)] = 1
    if state.deck:
        state.deck.deal(state.hand[state.seat])
    state.end_turn()
    state.over = not state.hand[state.seat]


@game.score
def score(state, seat):
    return 0
