"""Noughts and crosses: three in a line win, and a full board is a draw."""

from simulate.kit import EMPTY, SEATS, Actions, Game, State, action, array, choice

LINES = (0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)  # first cell, and stride


class Board(State):
    cells = array(9, choice(SEATS, empty=True))
    winner = choice(SEATS, empty=True)


class Do(Actions):
    mark = action(cell=range(9))


game = Game("noughts", Board, Do)


@game.legal
def legal(view, allow):
    for cell in range(9):
        if view.cells[cell] == EMPTY:
            allow(Do.mark(cell))


@game.apply
def apply(state, action):
    cells, seat = state.cells, state.seat
    cells[Do.mark.cell(action)] = seat
    for first, stride in LINES:
        if seat == cells[first] == cells[first + stride] == cells[first + 2 * stride]:
            state.winner = seat
    state.over = state.winner != EMPTY or EMPTY not in cells
    state.end_turn()


@game.won
def won(state, seat):
    return state.winner == seat
