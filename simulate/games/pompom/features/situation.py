"""What the features of a position and those of a move both rest on."""

from typing import NamedTuple

from simulate.core.bits import count, either, has, highest, lowest
from simulate.core.marks import inline
from simulate.games.pompom.cards import (
    CALAMITIES,
    PRODUCE,
    calamity,
    suits_in,
    value_of,
)
from simulate.games.pompom.queries import (
    cards_seen,
    cards_to_market,
    closing_score,
    completing,
    seasons_ready,
    unseen,
    useful_among,
    wanted,
)
from simulate.games.pompom.state import MARKETS, SEATS, View
from simulate.kit import Names
from simulate.kit.features import head_start_of, seat_after

Threat = Names("gone", "ours", "in_row", "with_rival", "unseen")  # where a calamity is
Use = Names("none", "first", "completes", "improves", "calamity")  # of a card, to a seat
SEAT, VALUE, FEW, MANY = range(SEATS), range(7), range(5), range(13)
STAGES = range(8)
_ONES = PRODUCE // 0b111111  # the 1 of each suit


class Situation(NamedTuple):
    """The deciding seat's, worked out once."""

    unseen: int
    per_unseen: float  # the chance that a card which is drawn is a given unseen one
    cards_left: int  # in the pile, without Market cards
    turns_to_market: int  # of our own, after this one, if nobody composts; one of FEW
    turns_to_end: int  # the same; one of STAGES
    ready: int  # see `seasons_ready`
    chores: int  # cards in our hand that can only cost points
    lacking: int  # see `rivals_lacking`


@inline
def situation_of(view: View) -> Situation:
    hidden, cards_left = unseen(view), view.pile_size - (MARKETS - view.markets_held)
    return Situation(
        hidden,
        1 / max(count(hidden), 1),
        max(cards_left, 0),
        min(max(int(cards_to_market(view) - 1), 0) // view.players, 4),
        min(max(cards_left - 1, 0) // view.players, 7),
        seasons_ready(view, view.seat),
        count(view.hand & ~useful_cards(view, view.seat)),
        _lacking_by_suit(view),
    )


@inline
def best_value(cards: int) -> int:
    """The highest value among cards of one suit, or 0."""
    return value_of(highest(cards))


@inline
def threat_to(view: View, now: Situation, season: int) -> int:
    card = calamity(season)
    threat = either(has(now.unseen, card), Threat.unseen, Threat.with_rival)
    threat = either(has(view.row, card), Threat.in_row, threat)
    threat = either(has(view.hand, card), Threat.ours, threat)
    return either(has(view.compost, card), Threat.gone, threat)


@inline
def use_of(view: View, seat: int, card: int) -> int:
    if_wanted = either(has(completing(view, seat), card), Use.completes, Use.first)
    if_wanted = either(has(suits_in(cards_seen(view, seat)), card), Use.improves, if_wanted)
    otherwise = either(has(CALAMITIES, card), Use.calamity, Use.none)
    return either(has(wanted(view, seat), card), if_wanted, otherwise)


@inline
def useful_cards(view: View, seat: int) -> int:
    """A seat's best card in each suit that it has yet to sell."""
    return useful_among(cards_seen(view, seat), view.sold[seat])


@inline
def closing_points(view: View, seat: int, hand: int) -> int:
    """The closing score with any head start, which is what decides the game."""
    return closing_score(view, seat, hand) + head_start_of(view, seat)


@inline
def _lacking_by_suit(view: View) -> int:
    """A count for each suit, in the six bits of that suit's cards."""
    counts = 0
    for steps in range(1, view.players):
        seat = seat_after(view, steps)
        counts += _ONES & ~suits_in(view.known[seat] | view.sold[seat])
    return counts


@inline
def rivals_lacking(now: Situation, cards: int) -> int:
    """How many rivals are not known to have the suit of these cards."""
    return now.lacking >> lowest(suits_in(cards)) & 0b111
