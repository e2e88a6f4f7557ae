"""What a rival would score if the game ended now.

Near the end, the cards that it drew and kept add 15 points to that on average. So the scores that
can be seen say little about who leads.
"""

from typing import NamedTuple

from simulate.core.bits import count
from simulate.core.marks import inline
from simulate.games.pompom.cards import partners, suits_in, worth
from simulate.games.pompom.features.situation import Situation, closing_points, useful_cards
from simulate.games.pompom.queries import completing, wanted
from simulate.games.pompom.state import View

# The weights of the terms in `estimate_of`, long before the end and at it. They are a least-squares
# fit to four-player games of `expert` and of `master`. At the end they explain half the variance.
_EARLY = (-5.9, 0.1, 6.2, -0.7, -0.1, 0.7, -0.5, 1.7)
_LATE = (1.0, -1.3, 3.5, 1.6, 0.8, 0.4, -0.8, -0.4)
_CARDS_IN_SUIT = 6
_HALF_LATE = 1.5  # so many turns from the end, both count alike
_FIRST_ERROR, _ERROR_PER_CARD = 3.7, 0.95  # what they leave, as a standard deviation


class Estimate(NamedTuple):
    score: float
    error: float  # its standard deviation
    unknown: int  # how many cards the rival drew and still holds
    lone: int  # how many of its known cards one of those could pair
    gaps: int  # how many suits of a basket they could fill


@inline
def estimate_of(view: View, now: Situation, seat: int) -> Estimate:
    known, sold = view.known[seat], view.sold[seat]
    unknown, completes = view.hand_size[seat] - count(known), now.unseen & completing(view, seat)
    open_suits = suits_in(now.unseen) & ~suits_in(known | sold)
    gaps = count(open_suits & partners(known | open_suits)) // _CARDS_IN_SUIT
    lone, fillers = useful_cards(view, seat) & partners(completes), now.unseen & open_suits
    share = unknown * now.per_unseen
    terms = (
        1.0,
        float(unknown),
        float(min(unknown, count(lone))),
        worth(lone) * min(unknown / max(gaps, 1), 1.0),
        min(unknown, gaps) * worth(fillers) / max(count(fillers), 1),
        view.turn / view.players - view.hand_size[seat] - count(sold),  # twice its composts
        share * worth(now.unseen & ~wanted(view, seat)),
        share * worth(completes),
    )
    early = late = 0.0
    for index in range(len(terms)):
        early, late = early + _EARLY[index] * terms[index], late + _LATE[index] * terms[index]
    time_left = now.cards_left / view.players / _HALF_LATE
    from_unknown = early + (late - early) / (1 + time_left * time_left)
    score = closing_points(view, seat, known) + (unknown > 0) * from_unknown
    error = _FIRST_ERROR + _ERROR_PER_CARD * unknown if unknown else 1.0
    return Estimate(score, error, unknown, count(lone), gaps)
