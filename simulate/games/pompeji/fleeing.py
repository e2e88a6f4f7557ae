"""The rules from the eruption on: laying lava, running for the gates, and the end."""

from simulate.core.bits import each, either, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.actions import OUTSIDE, PASS
from simulate.games.pompeji.grid import around, connected, only_if, within, within_one_bend
from simulate.games.pompeji.pieces import inhabited, lift, next_turn, put
from simulate.games.pompeji.state import (
    BURIED,
    CUT_OFF,
    FROM,
    LAVA,
    LEFT_BEHIND,
    MAX_SYMBOLS,
    NO_CARD,
    OVER,
    SEATS,
    SIDE,
    TO,
    State,
    View,
)


@inline
def lava_squares(view: View, symbol: int) -> int:
    """Where a tile of this symbol could be laid now."""
    if view.rules.first_tile_on_vent and not view.lava[symbol]:
        return view.rules.vent[symbol]
    return around(view.lava[symbol] | view.rules.vent[symbol]) & view.open


@inline
def safe_after(view: View, square: int) -> int:
    """The squares that would still have a path to a gate with lava on this one."""
    rest = view.safe & ~only(square)
    return connected(view.rules.gates, rest) if has(view.safe, square) else rest


@inline
def walk(view: View, square: int, steps: int) -> int:
    """Where a piece from this square can be after at most `steps` steps, the square included."""
    if view.rules.one_bend:
        return within_one_bend(only(square), view.open, steps)
    return within(only(square), view.open, steps)


def erupt(state: State) -> None:
    state.eruption_turn = state.turn
    for seat in range(state.players):
        state.hands[seat].fill(NO_CARD)
        state.supply[seat] = 0
    _end_turn(state)


def _end_turn(state: State) -> None:
    """Draw tiles until somebody has a decision, or the game is over."""
    while state.tiles_left and inhabited(state):
        next_turn(state)
        state.moves_made = 0
        state.tiles_left -= 1
        tile = state.bag_order[state.tiles_left]
        state.tile = tile
        state.bag[tile] -= 1
        if _asks_about_tile(state, tile) or _asks_for_piece(state):
            return
    _lose_all_on(state, inhabited(state), LEFT_BEHIND)
    state.phase, state.over = OVER, True


def playable_sides(view: View) -> int:
    """The set of those symbols of the dual tile in hand that have a square to go on."""
    sides = 0
    for symbol in each(view.rules.sides[view.tile]):
        sides |= either(lava_squares(view, symbol) != 0, 1 << symbol, 0)
    return sides


@inline
def _asks_about_tile(state: State, tile: int) -> bool:
    """A tile with nowhere to go is discarded."""
    if tile >= MAX_SYMBOLS:
        state.phase = SIDE
        return playable_sides(state) != 0
    choose_side(state, tile)
    return lava_squares(state, tile) != 0


@inline
def choose_side(state: State, symbol: int) -> None:
    state.symbol, state.phase = symbol, LAVA


@inline
def lay_tile(state: State, square: int) -> None:
    state.safe = safe_after(state, square)
    state.lava[state.symbol] |= only(square)
    state.open &= ~only(square)
    if state.crowd[square]:
        _lose_all_on(state, only(square), BURIED)
    if inhabited(state) & ~state.safe:
        _lose_all_on(state, inhabited(state) & ~state.safe, CUT_OFF)
    if not _asks_for_piece(state):
        _end_turn(state)


@inline
def _lose_all_on(state: State, squares: int, cause: int) -> None:
    for square in each(squares):
        state.crowd[square] = 0
        for seat in range(SEATS):
            state.lost[seat][cause] += state.pieces[seat][square]
            state.in_city[seat] -= state.pieces[seat][square]
            state.pieces[seat][square] = 0
    for seat in range(SEATS):
        state.occupied[seat] &= ~squares


@inline
def movable(view: View) -> int:
    return view.occupied[view.seat] & ~view.barred


@inline
def _asks_for_piece(state: State) -> bool:
    is_opening = state.turn - state.eruption_turn <= state.rules.opening_tiles
    state.phase = FROM
    return (movable(state) != 0) & (state.moves_made < 2) & (not is_opening)


@inline
def destinations(view: View, square: int) -> int:
    """The targets of `to` for a piece on this square: other squares, and OUTSIDE."""
    steps = view.crowd[square]
    near = walk(view, square, steps - 1)  # from these it still has a step left
    far = walk(view, square, steps) if view.rules.one_bend else near | around(near) & view.open
    return far & ~only(square) | only_if(near & view.rules.gates != 0, OUTSIDE)


@inline
def pick_up(state: State, square: int) -> None:
    if square == PASS:
        _end_turn(state)
    else:
        state.square = square
        state.phase = TO


@inline
def put_down(state: State, square: int) -> None:
    seat, start = state.seat, state.square
    may_move_again = state.rules.double_move & (
        (state.crowd[start] == 1) | (state.in_city[seat] == 1)
    )
    lift(state, seat, start)
    if square == OUTSIDE:
        state.saved[seat] += 1
        state.in_city[seat] -= 1
    else:
        put(state, seat, square)
        spent = (state.pieces[seat][square] == 1) & (not may_move_again)
        state.barred = only_if(spent, square)
    state.moves_made += 1
    if not _asks_for_piece(state):
        _end_turn(state)
