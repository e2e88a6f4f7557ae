"""What both halves of the game do: put pieces down, take them up, and pass the turn on."""

from simulate.core.bits import only
from simulate.core.marks import inline
from simulate.games.pompeji.grid import only_if
from simulate.games.pompeji.state import State, View


@inline
def next_turn(state: State) -> None:
    state.end_turn()
    state.barred = 0


@inline
def put(state: State, seat: int, square: int) -> None:
    state.pieces[seat][square] += 1
    state.crowd[square] += 1
    state.occupied[seat] |= only(square)


@inline
def lift(state: State, seat: int, square: int) -> None:
    state.pieces[seat][square] -= 1
    state.crowd[square] -= 1
    state.occupied[seat] &= ~only_if(state.pieces[seat][square] == 0, square)


@inline
def inhabited(view: View) -> int:
    """The squares that hold a piece of any colour."""
    return view.occupied[0] | view.occupied[1] | view.occupied[2] | view.occupied[3]
