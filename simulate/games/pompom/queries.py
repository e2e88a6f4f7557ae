"""Questions that a strategy may ask of its view."""

from simulate.core.bits import count, each, either, has
from simulate.core.marks import inline
from simulate.games.pompom.actions import FIRST_SALE
from simulate.games.pompom.cards import (
    CALAMITIES,
    CARD_COUNT,
    PRODUCE,
    basket_seasons,
    basket_value,
    beaten_by,
    partners,
    suits_in,
    worth,
)
from simulate.games.pompom.state import CUTS, MARKET, MARKETS, OFFER, View


def is_last_market(view: View) -> bool:
    """Whether the market under way, or else the next one, is sure to end the game."""
    sold_out = False
    for seat in range(view.players):
        sold_out |= baskets_sold(view, seat) == 4
    return view.markets_held >= MARKETS - 1 or (sold_out and view.rules.early_end)


def sellable(view: View) -> int:
    """The set of seasons that can be sold at this decision."""
    return view.legal >> FIRST_SALE & 0b1111


def best_season(view: View) -> int:
    """The season of the most valuable basket that can be sold at this decision, or -1."""
    best, best_value = -1, 0
    for season in each(sellable(view)):
        value = basket_value(view.hand, season)
        if value > best_value:
            best, best_value = season, value
    return best


def has_sold(view: View, seat: int, season: int) -> bool:
    """Whether this seat has sold this season."""
    return has(view.sold_seasons[seat], season)


def baskets_sold(view: View, seat: int) -> int:
    """How many seasons this seat has sold."""
    return count(view.sold_seasons[seat])


def cards_seen(view: View, seat: int) -> int:
    """The cards that you know this seat to hold: all of your own, and what a rival took openly."""
    return either(seat == view.seat, view.hand, view.known[seat])


def wanted(view: View, seat: int) -> int:
    """All produce that would start or improve a basket for this seat, as far as you can see."""
    held = cards_seen(view, seat)
    return PRODUCE & ~(held | beaten_by(held) | suits_in(view.sold[seat]))


def completing(view: View, seat: int) -> int:
    """All produce that would turn a lone fruit or vegetable of this seat into a basket."""
    held = cards_seen(view, seat)
    return partners(held) & ~suits_in(held | view.sold[seat])


def dead_cards(view: View) -> int:
    """Your produce that cannot be sold: its season is sold, or you hold a better card."""
    return view.hand & (beaten_by(view.hand) | suits_in(view.sold[view.seat]))


@inline
def useful_among(cards: int, sold: int) -> int:
    """The best of these cards in each suit that has yet to be sold."""
    return cards & PRODUCE & ~beaten_by(cards) & ~suits_in(sold)


@inline
def seasons_ready(view: View, seat: int) -> int:
    """How many seasons this seat has sold, or could, as far as you can see."""
    return count(basket_seasons(cards_seen(view, seat)) | view.sold_seasons[seat])


@inline
def closing_score(view: View, seat: int, hand: int) -> int:
    """A seat's score if it had this hand, sold what it could, and the game ended."""
    useful = useful_among(hand, view.sold[seat])
    points = worth(view.sold[seat]) + 2 * worth(useful & partners(useful)) - worth(hand)
    return points - view.rules.penalty * (count(hand & CALAMITIES) + view.insurance[seat])


def unseen(view: View) -> int:
    """The cards that are in the pile, or were drawn by rivals."""
    seen = view.hand | view.row | view.compost
    for seat in range(view.players):
        seen |= view.known[seat] | view.sold[seat]
    return (PRODUCE | CALAMITIES) & ~seen


@inline
def markets_out(view: View) -> int:
    """How many Market cards have left the pile, that of a market under way included."""
    return view.markets_held + (view.phase == MARKET or view.phase == OFFER)


def cards_dealt(view: View) -> int:
    """How many of the 52 cards have left the pile."""
    return CARD_COUNT - (view.pile_size - (MARKETS - markets_out(view)))


def cards_to_market(view: View) -> float:
    """How many more cards will leave the pile, on average, before the next market opens."""
    dealt = cards_dealt(view)
    market = markets_out(view)
    if market >= MARKETS - 1:
        return float(CARD_COUNT - dealt)
    jitter = view.rules.cut_jitter
    earliest = max(CUTS[market] - jitter, dealt + 1)
    return (earliest + max(CUTS[market] + jitter, earliest)) / 2 - dealt
