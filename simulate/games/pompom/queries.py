"""Questions that a strategy may ask of its view."""

from simulate.core.bits import count, each, either, has
from simulate.games.pompom.actions import FIRST_SALE
from simulate.games.pompom.cards import (
    CALAMITIES,
    CARD_COUNT,
    PRODUCE,
    basket_value,
    beaten_by,
    partners,
    suits_in,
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


def unseen(view: View) -> int:
    """The cards that are in the pile, or were drawn by rivals."""
    seen = view.hand | view.row | view.compost
    for seat in range(view.players):
        seen |= view.known[seat] | view.sold[seat]
    return (PRODUCE | CALAMITIES) & ~seen


def cards_dealt(view: View) -> int:
    """How many of the 52 cards have left the pile."""
    markets_out = view.markets_held + (view.phase == MARKET or view.phase == OFFER)
    return CARD_COUNT - (view.pile_size - (MARKETS - markets_out))


def cards_to_market(view: View) -> float:
    """How many more cards will leave the pile, on average, before the next market opens."""
    dealt = cards_dealt(view)
    market = view.markets_held + (view.phase == MARKET or view.phase == OFFER)
    if market >= MARKETS - 1:
        return float(CARD_COUNT - dealt)
    jitter = view.rules.cut_jitter
    earliest = max(CUTS[market] - jitter, dealt + 1)
    return (earliest + max(CUTS[market] + jitter, earliest)) / 2 - dealt
