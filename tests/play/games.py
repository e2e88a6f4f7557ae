"""Small games as a user writes them, each to go below the usual imports."""

# Each takes a gem in turn. It has no chance unless `sparkle` is on.
GEMS = """
GEMS = Cards({"chip": 1, "opal": 1, "ruby": 1, "star": 1})
WORTH = 1, 2, 3, 9

class Table(State):
    sparkle = option(False, "a die adds to each gem")
    tray = zone(GEMS, full=True)
    bag = per_seat(zone(GEMS))
    wealth = per_seat(0, 99)

class Do(Actions):
    pick_up = action(gem=GEMS)

game = Game("gems", Table, Do, compiled=False)

@game.legal
def legal(view, allow):
    allow.each(Do.pick_up, view.tray)

@game.apply
def apply(state, action, chance):
    gem = Do.pick_up.gem(action)
    state.tray.move(gem, state.bag[state.seat])
    state.wealth[state.seat] += WORTH[gem] + (chance.below(2) if state.sparkle else 0)
    state.over = not state.tray
    state.end_turn()

@game.score
def score(state, seat):
    return state.wealth[seat]

@game.metric
def stars_held(state, seat):
    return state.bag[seat].count(GEMS.star)

@game.metric
def has_star(state, seat):
    return GEMS.star in state.bag[seat]

@strategy(game)
def grasping(view, params, rng):
    return Do.pick_up(max(view.tray))

@strategy(game)
def meek(view, params, rng):
    return Do.pick_up(min(view.tray))
"""

# Each lays its card before itself, and the higher takes both face down.
DUEL = '''
CARDS = Cards({"old_fox": 1, "Red Hen": 1, "owl": 1, "hare": 1})
Mood = Names("dead_calm", "wild")

class Table(State):
    box = zone(CARDS, full=True)
    mood = choice(Mood)  # "the weather": how the wind blows  # noqa
    hand = private(zone(CARDS))
    laid = per_seat(choice(CARDS, empty=True))
    loot = hidden(per_seat(zone(CARDS)))
    """The cards that a player
    has won."""
    tricks_won = per_seat(0, 2)

class Do(Actions):
    lay_down = action(card=CARDS)  # the higher card wins
    loot, pay_up = action(), action(coins=range(-1, 3))  # loot is never legal

game = Game("duel", Table, Do, compiled=False)

@game.setup
def setup(state):
    for hand in state.hand:
        state.box.deal(hand, 2)

@game.legal
def legal(view, allow):
    allow.each(Do.lay_down, view.hand)

@game.apply
def apply(state, action):
    card = Do.lay_down.card(action)
    state.hand[state.seat].remove(card)
    state.laid[state.seat] = card
    if state.seat == 1:
        taker = int(state.laid[1] > state.laid[0])
        for seat in range(2):
            state.loot[taker].add(state.laid[seat])
            state.laid[seat] = EMPTY
        state.tricks_won[taker] += 1
        state.over = not state.hand[1]
    state.end_turn()

@game.score
def score(state, seat):
    return state.tricks_won[seat]
'''

MARKUP = "<img src=x onerror=alert(1)>"
SHOP = f"""
LONG = "<b>Bold</b> & so on, " * 12
CARDS = Cards([
    {{"name": "{MARKUP}", "cost": 2, "gives": 1, "copies": 3, "text": LONG}},
    {{"name": "mill", "cost": 0, "gives": 0, "copies": 3, "text": "It grinds </script> all day."}},
])

class Table(State):
    stock = array(CARDS, 0, 3, start=3)  # <i>for sale</i>
    mills = per_seat(0, 3)

class Do(Actions):
    buy = action(card=CARDS)

game = Game("shop", Table, Do, compiled=False)

@game.legal
def legal(view, allow):
    allow(Do.buy(CARDS.mill))

@game.apply
def apply(state, action):
    state.stock[CARDS.mill] -= 1
    state.mills[state.seat] += 1
    state.over = not state.stock[CARDS.mill]
    state.end_turn()

@game.score
def score(state, seat):
    return state.mills[seat]
"""

# Whoever takes the last match wins.
MATCHES = """
class Table(State):
    left = number(0, 7, start=7)

class Do(Actions):
    take = action(sticks=range(1, 3))

game = Game("matches", Table, Do, compiled=False)

@game.legal
def legal(view, allow):
    allow.each(Do.take, range(1, min(view.left, 2) + 1))

@game.apply
def apply(state, action):
    state.left -= Do.take.sticks(action)
    state.over = not state.left
    if state.left:
        state.end_turn()

@game.won
def won(state, seat):
    return seat == state.seat

@strategy(game)
def modest(view, params, rng):
    return Do.take(1)
"""
