"""The last turns, which everyone at the table has seen: the row, and what the player chose.

A position that was typed has none.
"""

from simulate.core.marks import inline
from simulate.games.pompom.cards import CALAMITIES, CARD_COUNT, PRODUCE
from simulate.games.pompom.state import RECENT_TURNS, TURN, VOTE, State, View


@inline
def _place_of(turn: int) -> int:
    """In `recent`, where each turn overwrites the oldest. RECENT_TURNS is a power of 2."""
    return turn & (RECENT_TURNS - 1)


@inline
def note_turn(state: State, slot: int) -> None:
    state.recent[_place_of(state.turn)] = state.row | slot << CARD_COUNT


@inline
def last_turn(view: View) -> int:
    """The last in which the player has chosen."""
    return view.turn - int(view.phase == TURN or view.phase == VOTE)


@inline
def is_on_record(view: View, turn: int) -> bool:
    return max(view.turn - RECENT_TURNS, 0) < turn and view.recent[_place_of(turn)] != 0


@inline
def row_in(view: View, turn: int) -> int:
    return view.recent[_place_of(turn)] & (PRODUCE | CALAMITIES)


@inline
def slot_in(view: View, turn: int) -> int:
    """See `actions`."""
    return view.recent[_place_of(turn)] >> CARD_COUNT
