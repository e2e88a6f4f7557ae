"""What `expert` reads from the cards that its rivals are known to hold."""

import numpy as np

from simulate import pompom
from simulate.core.bits import either
from simulate.core.marks import inline
from simulate.games.pompom import View
from simulate.games.pompom.cards import beaten_by, worth
from simulate.games.pompom.queries import closing_score, seasons_ready
from strategies.pompom.appraisal import SUIT_SIZE, best_value, partner_of, suit_of


@inline
def demand(view: View, card: int) -> float:
    """What this card would add to the average rival's baskets."""
    total, value, suit = 0, pompom.value_of(card), suit_of(card)
    for seat in range(view.players):
        held = best_value(view.known[seat], suit)
        partner = best_value(view.known[seat], partner_of(suit))
        gain = either(held > 0, max(value - held - 1, 0), value + partner)
        can_use = (seat != view.seat) & (best_value(view.sold[seat], suit) == 0)
        total += either(can_use, gain, 0)
    return total / (view.players - 1)


def _cost_of_calamity(cards: int) -> int:
    """What the holder of these cards of one season loses. A spare card costs nothing."""
    return 0 if cards & beaten_by(cards) else worth(cards)


_SEASON_SIZE = 2 * SUIT_SIZE
_SHEDS_DEAD_CARD = -1  # a rival who has sold the season gains by losing a card of it
_COSTS = np.array([_cost_of_calamity(cards) for cards in range(2**_SEASON_SIZE)], np.int8)


def _cards_of_season(cards: int, season: int) -> int:
    """Moved down to the lowest bits, as an index of `_COSTS`."""
    return (cards >> _SEASON_SIZE * season) % len(_COSTS)


@inline
def damage(view: View, season: int) -> float:
    """What this season's calamity would cost the average rival."""
    total = 0
    for seat in range(view.players):
        held = _cards_of_season(view.known[seat], season)
        cost = either(pompom.has_sold(view, seat, season), _SHEDS_DEAD_CARD, _COSTS[held])
        is_struck = (seat != view.seat) & (held != 0) & (view.insurance[seat] == 0)
        total += either(is_struck, cost, 0)
    return total / (view.players - 1)


def rival_can_end(view: View) -> bool:
    """Whether a rival who sells after us at this market holds what ends the game."""
    seat = (view.seat + 1) % view.players
    while view.rules.early_end and seat != view.active:
        if seasons_ready(view, seat) == len(pompom.SEASONS):
            return True
        seat = (seat + 1) % view.players
    return False


def lead(view: View) -> int:
    """Our margin over the best rival if the game ends at this market."""
    left = (view.seat + 1) % view.players
    best = closing_score(view, left, view.known[left])
    for seat in range(view.players):
        if seat != view.seat:
            best = max(best, closing_score(view, seat, view.known[seat]))
    return closing_score(view, view.seat, view.hand) - best
