"""What cards are worth to `expert`, in points, given the time left and the cards still to come."""

from typing import Any, NamedTuple

from simulate import pompom
from simulate.core.bits import known_below
from simulate.core.marks import inline
from simulate.games.pompom import View
from simulate.games.pompom.queries import cards_seen, seasons_ready
from simulate.games.pompom.state import MARKETS

SUITS, SUIT_SIZE = 8, 6
_FIRST_SUIT = 0b111111


class Outlook(NamedTuple):
    """What one decision's appraisals have in common."""

    unseen: int
    wanted: int
    dead: int
    in_pile: float  # the chance that an unseen card is in the pile and not in a rival's hand
    time: float  # from 0, if this turn is the last, towards 1, with many turns to come
    basket_bonus: float  # for having a basket ready, on top of its price
    waste_per_point: float  # what a card that will not be sold costs, for each point of its value
    waste_per_card: float


def suit_of(card: int) -> int:
    """The number of a produce card's suit, from 0 to 7."""
    return known_below(card // SUIT_SIZE, SUITS)


def partner_of(suit: int) -> int:
    """The other suit of the same season."""
    return suit ^ 1


def cards_of(suit: int) -> int:
    return _FIRST_SUIT << SUIT_SIZE * suit


def best_value(cards: int, suit: int) -> int:
    """The highest value that these cards have in a suit, or 0."""
    return pompom.highest(cards >> SUIT_SIZE * suit & _FIRST_SUIT) + 1


@inline
def early_end_chance(view: View, params: Any) -> float:
    """The chance that somebody sells a fourth season at the next market."""
    if not view.rules.early_end:
        return 0.0
    goes_on = 1.0
    for seat in range(view.players):
        cards = cards_seen(view, seat) | view.sold[seat]
        missing = SUITS - pompom.count(pompom.suits_in(cards)) // SUIT_SIZE
        if missing <= 2:
            goes_on *= 1 - params.end_threat / (1 + missing * missing * params.end_doubt)
    return 1 - goes_on


def chores(view: View) -> int:
    """The turns that it would take to clear our hand of what can only cost points."""
    burdens = pompom.dead_cards(view) | view.hand & pompom.CALAMITIES
    return pompom.count(burdens) + view.insurance[view.seat]


def outlook_of(view: View, params: Any) -> Outlook:
    unseen = pompom.unseen(view)
    cards_left = view.pile_size - (MARKETS - view.markets_held)
    horizon, bonus = float(cards_left), 0.0
    if view.markets_held < MARKETS - 1:
        to_market = pompom.cards_to_market(view)
        horizon += early_end_chance(view, params) * (to_market - horizon)
        ready = seasons_ready(view, view.seat)
        bonus = (params.ready + params.race * ready) * view.players / (view.players + to_market)
    turns = max(horizon - params.last_cards, 0.0) / view.players
    leisure = turns / (turns + params.tidy_haste + params.chore_haste * chores(view))
    return Outlook(
        unseen,
        pompom.wanted(view, view.seat),
        pompom.dead_cards(view),
        cards_left / max(pompom.count(unseen), 1),
        turns / (turns + params.haste),
        bonus,
        1 - leisure * params.waste_relief,
        leisure * params.waste_turn,
    )


def waste(outlook: Outlook, points: float) -> float:
    """The cost of holding a card that counts against us: its points, or a turn to be rid of it."""
    return points * outlook.waste_per_point + outlook.waste_per_card


@inline
def prospect(view: View, params: Any, outlook: Outlook, cards: int) -> tuple[float, float]:
    """The chance of getting one of these cards of a suit later, and their mean value."""
    hidden, shown = cards & outlook.unseen, cards & view.row
    supply = outlook.in_pile * pompom.count(hidden) + params.row_stays * pompom.count(shown)
    reach = supply * outlook.time
    mean = pompom.worth(hidden | shown) / max(pompom.count(hidden | shown), 1)
    return reach / (reach + params.scarcity), mean


def lone_card(params: Any, outlook: Outlook, value: int, chance: float, mean: float) -> float:
    """The worth of a card whose partner, of this mean value, comes with this chance."""
    return float(chance * (value + mean - params.turn_cost) - (1 - chance) * waste(outlook, value))


@inline
def first_of_suit(view: View, params: Any, outlook: Outlook, card: int) -> float:
    """What this card adds to its season, over waiting for another of its suit."""
    value, suit = pompom.value_of(card), suit_of(card)
    chance, mean = prospect(view, params, outlook, cards_of(suit) & ~(1 << card))
    partner = best_value(view.hand, partner_of(suit))
    if partner:
        waiting = lone_card(params, outlook, partner, params.patience * chance, mean)
        return value + partner + outlook.basket_bonus - waiting
    partner_chance, partner_mean = prospect(view, params, outlook, cards_of(partner_of(suit)))
    waiting = chance * partner_chance * (mean + partner_mean - 2 * params.turn_cost)
    alone = lone_card(params, outlook, value, partner_chance, partner_mean)
    return float(alone - params.fresh_start * waiting)


@inline
def gain_over(view: View, params: Any, outlook: Outlook, card: int) -> float:
    """What this card adds, over our best other card of its suit."""
    spare = best_value(view.hand & ~(1 << card), suit_of(card))
    if not spare:
        return first_of_suit(view, params, outlook, card)
    paired = view.hand & cards_of(partner_of(suit_of(card)))
    weight = params.upgrade if paired else params.lone_upgrade * outlook.time
    return float(weight * (pompom.value_of(card) - spare) - waste(outlook, spare))


@inline
def gain_of_losing(view: View, params: Any, outlook: Outlook, card: int) -> float:
    if pompom.has(outlook.dead, card):
        return waste(outlook, pompom.value_of(card))
    return -gain_over(view, params, outlook, card)


def gain_of_drawing(view: View, params: Any, outlook: Outlook) -> float:
    """A rough mean over the unseen cards: pricing each one would take most of a decision's time."""
    useful = outlook.unseen & outlook.wanted
    completing = useful & pompom.completing(view, view.seat)
    useless = outlook.unseen & ~useful
    points = pompom.worth(useless) + view.rules.penalty * pompom.count(useless & pompom.CALAMITIES)
    total = -points * outlook.waste_per_point - pompom.count(useless) * outlook.waste_per_card
    total += params.draw_basket * (1 - outlook.time / 2) * pompom.count(completing)
    total += (params.draw_useful * outlook.time - 1) * pompom.count(useful & ~completing)
    return float(total / max(pompom.count(outlook.unseen), 1) + params.draw_bias)
