"""What both halves of the game do: put pieces down, take them up, and ask the next question."""

from simulate.core.bits import only
from simulate.core.marks import inline
from simulate.games.pompeji.grid import only_if
from simulate.games.pompeji.legality import legal_targets
from simulate.games.pompeji.state import State


@inline
def ask(state: State, phase: int) -> None:
    state.phase, state.legal = phase, legal_targets(state, phase)


@inline
def show_hand(state: State) -> None:
    state.hand = state.hands[state.seat]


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
