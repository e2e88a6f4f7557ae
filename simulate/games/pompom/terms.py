"""What a guide to Pom Pom may speak of. A player at the table can see or count each of these."""

from simulate.core.bits import count, each, has
from simulate.games.pompom import actions, queries
from simulate.games.pompom.cards import (
    CALAMITIES,
    FRUIT,
    INSURANCE,
    PRODUCE,
    SEASONS,
    VEGETABLES,
    basket_value,
    calamity,
    just,
    partners,
    produce,
    season_of,
    suits_in,
    value_of,
    worth,
)
from simulate.games.pompom.features.situation import best_value, useful_cards
from simulate.games.pompom.notation import PHASE_NAMES
from simulate.games.pompom.state import MARKETS, View
from simulate.kit.terms import Terms

TERMS = Terms(
    {
        "sell a basket": "Each sale is a move of its own, of your best fruit and best vegetable of "
        "one season. To pass is to stop selling, or to decline the insurance.",
        "its value": "A card's value is its number. A calamity or an insurance is a card too, of "
        "value 0. A basket's value is that of its two cards together.",
        "use value": "A card's use value is its value less that of the best other card of its "
        "suit in your hand, if there is one. It is 0 for useless produce, a calamity or an "
        "insurance.",
        "useless": "Produce is useless if you have sold its season, or hold a higher card of its "
        "suit.",
        "burden": "A burden is useless produce, a calamity or an insurance in your hand.",
        "suit": "A suit is the six fruit, or the six vegetables, of one season.",
        "needed": "A suit is needed if you have no card of it, in hand or sold.",
        "partner": "A card's partner suit is the other suit of its season, and its partner is "
        "your best card of that in hand. The value of a missing partner is 0.",
        "completes": "A card completes a basket if its suit is needed and you hold its partner.",
        "live": "A card is live if it is in the row, or if you have not seen it.",
        "seen to hold": "A rival is seen to hold the cards that were taken from the row, and have "
        "not been given up since.",
        "served": "A card has served each rival who is seen to hold its partner suit, is not seen "
        "to hold its own suit, and has not sold its season.",
        "struck": "A calamity has struck each rival who is seen to hold produce of its season.",
        "hurts?": "A card hurts you if it is a calamity, and you hold produce of its season, with "
        "no useless card of that season to give up.",
        "at large": "A calamity is at large if it is neither in the compost nor in your hand.",
        "ready": "A season is ready if you have sold it, or hold a fruit and a vegetable of it.",
        "any rival has ready": "Go by what a rival has sold, or is seen to hold.",
        "closing score": "Your closing score is what you would score if you sold every basket "
        "now, and the game then ended: your baskets, sold or ready, less your other produce, and "
        "less the penalty for each calamity and insurance.",
        "closing gain": "A card's closing gain is what your closing score rises by if that card "
        "alone joins your hand, or leaves it. It can be negative.",
        "in the pile": "The cards in the pile do not include the Market cards.",
        "the market": "An offer of insurance belongs to the market just held, and on a turn the "
        "market is the next one. The third is the last, and so is any other once somebody has "
        "sold all four seasons.",
    }
)
_CARDS, _GIVEN_UP = ("take", "compost", "lose"), ("compost", "lose")


@TERMS.kind("take", actions.EVERY_ACTION)
def takes(action: int) -> bool:
    """Take a card."""
    return actions.taken(action) >= 0


TERMS.single("draw", "draw", "DRAW", vars(actions))


@TERMS.kind("compost", actions.EVERY_ACTION)
def composts(action: int) -> bool:
    """Compost a card."""
    return action <= actions.COMPOST + INSURANCE and actions.discarded(action) >= 0


TERMS.single("propose", "propose a new row", "PROPOSE", vars(actions))
TERMS.single("agree", "agree to a new row", "AGREE", vars(actions))
TERMS.single("refuse", "refuse a new row", "REFUSE", vars(actions))


@TERMS.kind("lose", actions.EVERY_ACTION)
def loses(action: int) -> bool:
    """Lose a card to a calamity."""
    return action >= actions.LOSE and actions.discarded(action) >= 0


@TERMS.kind("sell", actions.EVERY_ACTION)
def sells(action: int) -> bool:
    """Sell a basket."""
    return actions.season_sold(action) >= 0


TERMS.single("insure", "take the insurance", "INSURE", vars(actions))
TERMS.single("pass", "pass", "PASS", vars(actions))


def _card(action: int) -> int:
    """As a set."""
    return just(actions.slot_of(action))


def _season(action: int) -> int:
    """Of a card or a sale. An insurance has none."""
    return actions.season_sold(action) if sells(action) else season_of(actions.slot_of(action))


def _next_best(view: View, card: int) -> int:
    return best_value(view.hand & suits_in(card) & ~card)


def _use_value(view: View, card: int) -> int:
    is_sold = card & suits_in(view.sold[view.seat]) != 0
    return 0 if is_sold else max(worth(card) - _next_best(view, card), 0)


@TERMS.amount(*_CARDS)
def value(view: View, action: int) -> int:
    """Its value."""
    return value_of(actions.slot_of(action))


@TERMS.amount(*_CARDS)
def use_value(view: View, action: int) -> int:
    """Its use value."""
    return _use_value(view, _card(action))


@TERMS.flag(*_CARDS, negated="it is not useless produce")
def is_useless(view: View, action: int) -> bool:
    """It is useless produce."""
    return _card(action) & PRODUCE != 0 and use_value(view, action) == 0


@TERMS.flag(*_GIVEN_UP, negated="it is no burden")
def is_burden(view: View, action: int) -> bool:
    """It is a burden."""
    return use_value(view, action) == 0


@TERMS.flag("take", "compost", negated="it is no calamity")
def is_calamity(view: View, action: int) -> bool:
    """It is a calamity."""
    return _card(action) & CALAMITIES != 0


@TERMS.flag(*_GIVEN_UP, negated="it is no insurance")
def is_insurance(view: View, action: int) -> bool:
    """It is an insurance."""
    return actions.slot_of(action) == INSURANCE


@TERMS.flag("take", negated="it is of no needed suit")
def is_needed(view: View, action: int) -> bool:
    """It is of a needed suit."""
    return _card(action) & PRODUCE & ~suits_in(view.hand | view.sold[view.seat]) != 0


@TERMS.flag("take", negated="it completes no basket")
def completes(view: View, action: int) -> bool:
    """It completes a basket."""
    return _card(action) & queries.completing(view, view.seat) != 0


@TERMS.amount(*_CARDS)
def partner(view: View, action: int) -> int:
    """The value of its partner."""
    return best_value(view.hand & partners(_card(action)))


@TERMS.amount(*_CARDS)
def closing_gain(view: View, action: int) -> int:
    """Its closing gain."""
    if is_insurance(view, action):
        return view.rules.penalty
    after = queries.closing_score(view, view.seat, view.hand ^ _card(action))
    return after - queries.closing_score(view, view.seat, view.hand)


@TERMS.amount("take", "compost", each="live card in its partner suit")
def partners_left(view: View, action: int) -> int:
    """The number of live cards in its partner suit."""
    return count(partners(_card(action)) & (view.row | queries.unseen(view)))


@TERMS.amount("take", each="other live card in its suit")
def suit_left(view: View, action: int) -> int:
    """The number of other live cards in its suit."""
    return count(suits_in(_card(action)) & ~_card(action) & (view.row | queries.unseen(view)))


@TERMS.amount("take", each="rival served")
def rivals_served(view: View, action: int) -> int:
    """The number of rivals served."""
    found = 0
    for seat in range(view.players):
        found += seat != view.seat and _card(action) & queries.completing(view, seat) != 0
    return found


@TERMS.amount("take", "compost", each="rival struck")
def cards_struck(view: View, action: int) -> int:
    """The number of rivals struck."""
    found = 0
    for seat in range(view.players):
        is_exposed = seat != view.seat and produce(view.known[seat], _season(action)) != 0
        found += is_exposed and is_calamity(view, action)
    return found


@TERMS.flag("take", "compost", negated="it does not hurt you")
def strikes_own(view: View, action: int) -> bool:
    """It hurts you."""
    own = produce(view.hand, _season(action))
    return is_calamity(view, action) and own != 0 and own & ~useful_cards(view, view.seat) == 0


@TERMS.amount("sell")
def basket(view: View, action: int) -> int:
    """Its value."""
    return basket_value(view.hand, _season(action))


@TERMS.amount("sell")
def lower_card(view: View, action: int) -> int:
    """The value of its lower card."""
    own = produce(view.hand, _season(action))
    return min(best_value(own & FRUIT), best_value(own & VEGETABLES))


@TERMS.amount("sell", each="live card that would improve it")
def better_left(view: View, action: int) -> int:
    """The number of live cards that would improve it."""
    to_come = queries.wanted(view, view.seat) & (view.row | queries.unseen(view))
    return count(produce(to_come, _season(action)))


@TERMS.flag("sell", negated="its calamity is at large")
def is_safe(view: View, action: int) -> bool:
    """Its calamity is not at large."""
    return has(view.compost | view.hand, calamity(_season(action)))


@TERMS.choice(values={n: f"the {name}" for n, name in enumerate(PHASE_NAMES) if n})
def phase(view: View) -> int:
    """The occasion."""
    return view.phase


@TERMS.choice(values=dict(enumerate(("the first", "the second", "the last"))))
def market(view: View) -> int:
    """The market."""
    return MARKETS - 1 if queries.is_last_market(view) else view.markets_held


@TERMS.amount(each="card in the pile")
def cards_left(view: View) -> int:
    """The number of cards in the pile."""
    return view.pile_size - (MARKETS - queries.markets_out(view))


@TERMS.amount(each="season ready")
def seasons_ready(view: View) -> int:
    """The number of seasons ready."""
    return queries.seasons_ready(view, view.seat)


@TERMS.amount(each="own basket sold")
def baskets_sold(view: View) -> int:
    """The number of own baskets sold."""
    return queries.baskets_sold(view, view.seat)


@TERMS.amount(each="burden")
def burdens(view: View) -> int:
    """The number of burdens."""
    return count(view.hand & ~useful_cards(view, view.seat)) + view.insurance[view.seat]


@TERMS.amount()
def best_in_row(view: View) -> int:
    """The highest use value in the row."""
    found = 0
    for card in each(view.row):
        found = max(found, _use_value(view, just(card)))
    return found


@TERMS.flag(negated="no card in the row completes a basket for you")
def row_completes(view: View) -> bool:
    """A card in the row completes a basket for you."""
    return view.row & queries.completing(view, view.seat) != 0


@TERMS.amount(each="needed suit")
def suits_needed(view: View) -> int:
    """The number of needed suits."""
    return 8 - count(suits_in(view.hand | view.sold[view.seat])) // 6


@TERMS.amount(each="calamity at large")
def calamities_unseen(view: View) -> int:
    """The number of calamities at large."""
    return count(CALAMITIES & ~(view.compost | view.hand))


@TERMS.amount()
def baskets_held(view: View) -> int:
    """The value of the baskets that you could sell."""
    found, useful = 0, useful_cards(view, view.seat)
    for season in SEASONS:
        found += basket_value(useful, season)
    return found


@TERMS.amount()
def rivals_ready(view: View) -> int:
    """The most seasons that any rival has ready."""
    found = 0
    for seat in range(view.players):
        if seat != view.seat:
            found = max(found, queries.seasons_ready(view, seat))
    return found


@TERMS.amount()
def closing_score(view: View) -> int:
    """Your closing score."""
    return queries.closing_score(view, view.seat, view.hand)
