"""Guessing the rivals' hands from their moves.

Unseen cards are swapped at random, and a swap that makes the hands less likely is often refused
(Metropolis et al. 1953). In the long run, hands come up as often as their clues say they should.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np

from simulate.core.addresses import address_of_array, alias, allocator, row_reader
from simulate.core.bits import either
from simulate.core.curves import falling_exp
from simulate.core.kinds import FLOAT, FLOAT32, Repeated, array, pointer
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import Rng
from simulate.games.pompom.cards import just
from simulate.games.pompom.clues import weigh_hand
from simulate.games.pompom.dealing import deal_pile
from simulate.games.pompom.queries import unseen
from simulate.games.pompom.state import SEATS, State

FITTED = "clues.npy"  # in this package; `python -m benchmarks.clues` makes it
_SWAPS = 48  # between one guess and the next
_WEIGHTS = Repeated(FLOAT32, 0)
_weights_at = row_reader(_WEIGHTS)


class _Odds(Record):
    """Adds up the clues of one hand after another. Odds are logarithms."""

    weights: Row[float] = pointer(_WEIGHTS)
    total: float
    by_seat: Row[float] = array(FLOAT, SEATS)

    @inline
    def __call__(self, clue: int, value: int) -> None:
        self.total += self.weights[clue] * value


_new_odds, _writable = allocator(_Odds), alias(_Odds, "odds")


@inline
def _odds_of(state: State, seat: int, hand: int, odds: _Odds) -> float:
    odds.total = 0.0
    weigh_hand(state, seat, hand, odds)
    return odds.total


def _swap_by(state: State, rng: Rng, swaps: int, weights: Any, trust: float, blank: _Odds) -> None:
    odds = _writable(blank)
    odds.weights = _weights_at(address_of_array(weights))
    hidden, in_hands = unseen(state), 0
    for seat in range(state.players):
        if state.hands[seat] & hidden:
            odds.by_seat[seat] = _odds_of(state, seat, state.hands[seat], odds)
            in_hands |= state.hands[seat] & hidden
    for _ in range(swaps if in_hands else 0):
        card = just(rng.pick(in_hands))
        seat = _holder(state, card)
        if not hidden & ~state.hands[seat]:
            return
        other = just(rng.pick(hidden & ~state.hands[seat]))
        both, partner = card | other, _holder(state, other)
        own_odds, partner_odds = _odds_of(state, seat, state.hands[seat] ^ both, odds), 0.0
        gain = own_odds - odds.by_seat[seat]
        if partner >= 0:
            partner_odds = _odds_of(state, partner, state.hands[partner] ^ both, odds)
            gain += partner_odds - odds.by_seat[partner]
        if gain >= 0 or rng.random() < falling_exp(trust * gain):
            state.hands[seat], odds.by_seat[seat] = state.hands[seat] ^ both, own_odds
            if partner >= 0:
                state.hands[partner] ^= both
                odds.by_seat[partner] = partner_odds
            else:
                in_hands ^= both


@inline
def _holder(state: State, card: int) -> int:
    """The seat that has the card of this set, or -1."""
    holder = -1
    for seat in range(state.players):
        holder = either(state.hands[seat] & card != 0, seat, holder)
    return holder


def swap_unseen(state: State, rng: Rng, swaps: int, weights: Any, trust: float) -> None:
    """Try so many swaps, and deal the pile anew. With a `trust` of 0 the clues are ignored."""
    _swap_by(state, rng, swaps, weights, trust, _new_odds(0))
    deal_pile(state, rng)


def fitted_weights() -> Any:
    with files("simulate.games.pompom").joinpath(FITTED).open("rb") as file:
        return np.load(file)


def guess_improver() -> Callable[[State, Rng, float], None]:
    weights = fitted_weights()

    def improve_guess(state: State, rng: Rng, inference: float) -> None:
        swap_unseen(state, rng, _SWAPS, weights, inference)

    return improve_guess
