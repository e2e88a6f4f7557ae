"""Hexapawn: three pawns each on nine squares. Reach the far row, or leave the rival no move."""

from simulate.kit import EMPTY, SEATS, Actions, Game, State, action, choice, grid


class Pawns(State):
    board = grid(3, 3, choice(SEATS, empty=True))
    winner = choice(SEATS, empty=True)


class Do(Actions):
    push = action(row=range(3), column=range(3), to=range(3))  # `to` is the new column


game = Game("hexapawn", Pawns, Do)


def can_push(view, seat, row, column, to):
    """A pawn walks straight ahead, and takes diagonally."""
    ahead = row + 1 - 2 * seat
    if view.board[row, column] != seat or not 0 <= ahead < 3 or abs(to - column) > 1:
        return False
    return view.board[ahead, to] == (EMPTY if to == column else 1 - seat)


def can_move(state, seat):
    for square in range(9):
        for to in range(3):
            if can_push(state, seat, square // 3, square % 3, to):
                return True
    return False


@game.setup
def setup(state):
    for column in range(3):
        state.board[0, column], state.board[2, column] = 0, 1


@game.legal
def legal(view, allow):
    for row in range(3):
        for column in range(3):
            for to in range(3):
                allow(Do.push(row, column, to), when=can_push(view, view.seat, row, column, to))


@game.apply
def apply(state, action):
    seat, row = state.seat, Do.push.row(action)
    ahead = row + 1 - 2 * seat
    state.board[row, Do.push.column(action)] = EMPTY
    state.board[ahead, Do.push.to(action)] = seat
    if ahead != 1 or not can_move(state, 1 - seat):
        state.winner, state.over = seat, True
    state.end_turn()


@game.won
def won(state, seat):
    return state.winner == seat
