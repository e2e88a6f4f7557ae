"""What both halves of the game do: put pieces down, take them up, and ask the next question."""

from simulate.core.bits import only
from simulate.core.marks import inline
from simulate.games.pompeji.state import State, View


@inline
def ask(state: State, phase: int, legal: int) -> None:
    state.phase, state.legal = phase, legal


@inline
def next_turn(state: State) -> None:
    state.turn += 1
    state.seat = (state.seat + 1) * (state.seat + 1 < state.players)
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
    state.occupied[seat] ^= only(square if state.pieces[seat][square] == 0 else -1)


@inline
def inhabited(view: View) -> int:
    """The squares that hold a piece of any colour."""
    return view.occupied[0] | view.occupied[1] | view.occupied[2] | view.occupied[3]
