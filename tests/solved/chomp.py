"""Chomp: eat a square, with all below it and to its right. The top left one is poisoned."""

from simulate.kit import SEATS, Actions, Game, State, action, array, choice, number

ROWS, COLUMNS = 4, 5


class Bar(State):
    length = array(ROWS, number(0, COLUMNS, start=COLUMNS))
    winner = choice(SEATS, empty=True)


class Do(Actions):
    eat = action(row=range(ROWS), column=range(COLUMNS))


game = Game("chomp", Bar, Do)


@game.legal
def legal(view, allow):
    for row in range(ROWS):
        for column in range(view.length[row]):
            allow(Do.eat(row, column))


@game.apply
def apply(state, action):
    for row in range(Do.eat.row(action), ROWS):
        state.length[row] = min(state.length[row], Do.eat.column(action))
    if state.length[0] == 0:
        state.winner, state.over = 1 - state.seat, True
    state.end_turn()


@game.won
def won(state, seat):
    return state.winner == seat
