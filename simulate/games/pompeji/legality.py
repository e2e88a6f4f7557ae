"""What is legal in each phase of Pompeji, from what the deciding seat knows."""

from simulate.core.bits import each, either, only
from simulate.core.marks import inline
from simulate.games.pompeji.actions import OUTSIDE, PASS
from simulate.games.pompeji.grid import around, only_if, within, within_one_bend
from simulate.games.pompeji.state import (
    CARD,
    FROM,
    LAVA,
    OMEN,
    PLACE,
    RELATIVE,
    SEATS,
    SIDE,
    TO,
    VICTIM,
    View,
)


@inline
def legal_targets(view: View, phase: int) -> int:
    if phase == CARD:
        return cards_in_hand(view)
    if phase == PLACE:
        return homes_for_piece(view) | only_if(not view.rules.must_place, PASS)
    if phase == RELATIVE:
        return homes_for_relative(view) | only(PASS)
    if phase == OMEN:
        return inhabited(view) | only(PASS)
    if phase == VICTIM:
        return seats_on(view, view.square)
    if phase == SIDE:
        return playable_sides(view)
    if phase == LAVA:
        return lava_squares(view, view.symbol)
    if phase == FROM:
        return movable(view) | only(PASS)
    return destinations(view, view.square) if phase == TO else 0


@inline
def inhabited(view: View) -> int:
    """The squares that hold a piece of any colour."""
    return view.occupied[0] | view.occupied[1] | view.occupied[2] | view.occupied[3]


@inline
def cards_in_hand(view: View) -> int:
    """As a set of building numbers."""
    cards = 0
    for card in view.hand:
        cards |= 1 << card
    return cards


@inline
def homes_for_piece(view: View) -> int:
    """Where the card just played lets a piece settle."""
    free = view.rules.home[view.card] & view.room
    return view.room if view.rules.wild_cards and not free else free


@inline
def homes_for_relative(view: View) -> int:
    return view.rules.kin[view.card] & view.room & ~view.barred


def seats_on(view: View, square: int) -> int:
    seats = 0
    for seat in range(SEATS):
        seats |= either(view.pieces[seat][square] > 0, 1 << seat, 0)
    return seats


@inline
def lava_squares(view: View, symbol: int) -> int:
    """Where a tile of this symbol could be laid now."""
    if view.rules.first_tile_on_vent and not view.lava[symbol]:
        return view.rules.vent[symbol]
    return around(view.lava[symbol] | view.rules.vent[symbol]) & view.open


def playable_sides(view: View) -> int:
    """The set of those symbols of the dual tile in hand that have a square to go on."""
    sides = 0
    for symbol in each(view.rules.sides[view.tile]):
        sides |= either(lava_squares(view, symbol) != 0, 1 << symbol, 0)
    return sides


@inline
def movable(view: View) -> int:
    return view.occupied[view.seat] & ~view.barred


@inline
def walk(view: View, square: int, steps: int) -> int:
    """Where a piece from this square can be after at most `steps` steps, the square included."""
    if view.rules.one_bend:
        return within_one_bend(only(square), view.open, steps)
    return within(only(square), view.open, steps)


@inline
def destinations(view: View, square: int) -> int:
    """The targets of `to` for a piece on this square: other squares, and OUTSIDE."""
    steps = view.crowd[square]
    near = walk(view, square, steps - 1)  # from these it still has a step left
    far = walk(view, square, steps) if view.rules.one_bend else near | around(near) & view.open
    return far & ~only(square) | only_if(near & view.rules.gates != 0, OUTSIDE)
