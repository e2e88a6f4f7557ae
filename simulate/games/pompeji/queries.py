"""Questions that a strategy may ask of its view."""

from simulate.core.bits import count, each, has
from simulate.games.pompeji.actions import OUTSIDE
from simulate.games.pompeji.fleeing import safe_after
from simulate.games.pompeji.grid import NO_SQUARES, around
from simulate.games.pompeji.legality import destinations, inhabited, lava_squares
from simulate.games.pompeji.rules import standing
from simulate.games.pompeji.state import FAR, SEATS, TILE_KINDS, View


def open_gates(view: View) -> int:
    """The gate squares that are free of lava."""
    return view.rules.gates & view.open


def gate_distance(view: View, square: int) -> int:
    """Steps from this square to the nearest open gate square, or FAR if there is no way."""
    if not has(view.safe, square):
        return FAR
    if not view.eruption_turn:
        return view.rules.distance[square]
    reached, steps = open_gates(view), 0
    while not has(reached, square):
        reached |= around(reached) & view.open
        steps += 1
    return steps


def nearest_to_gate(view: View, squares: int) -> int:
    """Those of `squares` that are the fewest steps from an open gate."""
    squares &= view.safe
    reached = open_gates(view)
    while squares and not reached & squares:
        reached |= around(reached) & view.open
    return reached & squares


def reachable(view: View, square: int) -> int:
    """The squares that a piece on this square can move to now."""
    return destinations(view, square) & view.open if has(inhabited(view), square) else NO_SQUARES


def can_escape(view: View, square: int) -> bool:
    """Whether a piece on this square can leave the city in one move."""
    return has(inhabited(view), square) and has(destinations(view, square), OUTSIDE)


def doomed(view: View, square: int) -> int:
    """The inhabited squares whose pieces die, buried or cut off, if a tile goes on this square."""
    return inhabited(view) & ~safe_after(view, square)


def pieces_on(view: View, seat: int, squares: int) -> int:
    """How many pieces this seat has on a set of squares."""
    total = 0
    for square in each(squares & view.occupied[seat]):
        total += view.pieces[seat][square]
    return total


def rivals(view: View) -> int:
    """The squares that hold another seat's piece."""
    squares = NO_SQUARES
    for seat in range(SEATS):
        if seat != view.seat:
            squares |= view.occupied[seat]
    return squares


def leader(view: View) -> int:
    """The rival with the highest `standing`; among equals, the first to play after you."""
    best = (view.seat + 1) % view.players
    for offset in range(2, view.players):
        seat = (view.seat + offset) % view.players
        if standing(view, seat) > standing(view, best):
            best = seat
    return best


def _squares_for(view: View, kind: int) -> int:
    squares = NO_SQUARES
    for symbol in each(view.rules.sides[kind]):
        squares |= lava_squares(view, symbol)
    return squares


def exposure(view: View, square: int) -> float:
    """The chance that the next tile out of the bag may be laid on this square."""
    tiles = 0
    for kind in range(TILE_KINDS):
        if view.bag[kind] and has(_squares_for(view, kind), square):
            tiles += view.bag[kind]
    return tiles / max(view.tiles_left, 1)


def hit_chance(view: View, square: int) -> float:
    """The chance that the next tile lands here, if it goes on any of its legal squares alike."""
    tiles = 0.0
    for kind in range(TILE_KINDS):
        if view.bag[kind] and has(_squares_for(view, kind), square):
            tiles += view.bag[kind] / count(_squares_for(view, kind))
    return tiles / max(view.tiles_left, 1)
