"""The rules from the eruption on: laying lava, running for the gates, and the end."""

from simulate.core.bits import each, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.actions import OUTSIDE, PASS
from simulate.games.pompeji.grid import connected, may_divide, only_if
from simulate.games.pompeji.legality import inhabited, movable
from simulate.games.pompeji.pieces import ask, lift, next_turn, put, show_hand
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
def safe_after(view: View, square: int) -> int:
    """The squares that would still have a path to a gate with lava on this one."""
    rest = view.safe & ~only(square)
    may_cut_off = has(view.rules.gates, square) | may_divide(square, rest)
    return connected(view.rules.gates, rest) if has(view.safe, square) & may_cut_off else rest


def erupt(state: State) -> None:
    state.eruption_turn = state.turn
    for seat in range(state.players):
        state.hands[seat].fill(NO_CARD)
        state.supply[seat] = 0
    show_hand(state)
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
    state.over = True
    ask(state, OVER)


@inline
def _asks_about_tile(state: State, tile: int) -> bool:
    """A tile with nowhere to go is discarded."""
    if tile >= MAX_SYMBOLS:
        ask(state, SIDE)
    else:
        choose_side(state, tile)
    return state.legal != 0


@inline
def choose_side(state: State, symbol: int) -> None:
    state.symbol = symbol
    ask(state, LAVA)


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
def _asks_for_piece(state: State) -> bool:
    is_opening = state.turn - state.eruption_turn <= state.rules.opening_tiles
    ask(state, FROM)
    return (movable(state) != 0) & (state.moves_made < 2) & (not is_opening)


@inline
def pick_up(state: State, square: int) -> None:
    if square == PASS:
        _end_turn(state)
    else:
        state.square = square
        ask(state, TO)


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
