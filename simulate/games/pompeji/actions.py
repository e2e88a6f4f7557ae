"""Actions as ints.

`view.legal` is a set of *targets*: squares, or in some phases building numbers, seats or symbols,
and one each for `pass` and `to out`. An action is its target plus the phase as a verb.
"""

from simulate.core.bits import count, either, has, known_below, nth, only
from simulate.core.marks import inline
from simulate.games.pompeji import state
from simulate.games.pompeji.grid import MAX_COLUMNS, SQUARES, STRIDE
from simulate.games.pompeji.state import View

VERB = 128
TARGET = VERB - 1
OUTSIDE, PASS = 125, 126
OUT = VERB * state.TO + OUTSIDE
ACTION_COUNT = OUT + 1
_ANY_SQUARE = [square for square in range(SQUARES) if square % STRIDE < MAX_COLUMNS]
_TARGETS = {
    state.CARD: range(1, state.MAX_BUILDING + 1),
    state.VICTIM: range(state.SEATS),
    state.SIDE: range(state.MAX_SYMBOLS),
}
EVERY_ACTION = (
    PASS,
    *(
        VERB * phase + chosen
        for phase in range(state.CARD, state.TO + 1)
        for chosen in _TARGETS.get(phase, _ANY_SQUARE)
    ),
    OUT,
)


def card(building: int) -> int:
    """Play this building's card."""
    return VERB * state.CARD + building


def place(square: int) -> int:
    """Settle a piece here."""
    return VERB * state.PLACE + square


def relative(square: int) -> int:
    """Settle a relative here."""
    return VERB * state.RELATIVE + square


def omen(square: int) -> int:
    """Aim the Omen at this square."""
    return VERB * state.OMEN + square


def victim(seat: int) -> int:
    """Throw this seat's piece into the volcano."""
    return VERB * state.VICTIM + seat


def side(symbol: int) -> int:
    """Lay the dual tile with this side up."""
    return VERB * state.SIDE + symbol


def lava(square: int) -> int:
    """Lay the tile here."""
    return VERB * state.LAVA + square


def move_from(square: int) -> int:
    """Pick up a piece here."""
    return VERB * state.FROM + square


def move_to(square: int) -> int:
    """Put the piece down here. OUT saves it instead."""
    return VERB * state.TO + square


def target(action: int) -> int:
    """The square, building, seat or symbol that an action names, or -1 for PASS and OUT."""
    return action & TARGET if action & TARGET < OUTSIDE else -1


@inline
def choices(view: View) -> int:
    """The set of squares, buildings, seats or symbols that can be chosen now."""
    return view.legal & ~(only(OUTSIDE) | only(PASS))


@inline
def choose(view: View, chosen: int) -> int:
    """This phase's action for one of `choices(view)`."""
    return either(chosen == PASS, PASS, VERB * view.phase + chosen)


def count_legal(view: View) -> int:
    """How many actions are legal."""
    return count(view.legal)


@inline
def nth_legal(view: View, index: int) -> int:
    """Legal action number `index`, from 0: by rising target, with OUT or PASS last."""
    chosen = nth(view.legal, index)
    if chosen < 0:
        raise IndexError("nth_legal(view, i) needs i from 0 to count_legal(view) - 1")
    return choose(view, known_below(chosen, VERB))


@inline
def is_legal(view: View, action: int) -> bool:
    """Whether this action may be played now."""
    return has(view.legal, action & TARGET) & (action == choose(view, action & TARGET))


@inline
def forbid_all(view: View) -> None:
    view.legal = 0


@inline
def allow_targets(view: View, targets: int) -> None:
    view.legal |= targets


def allow(view: View, action: int) -> None:
    if action != choose(view, action & TARGET):
        raise ValueError("this action does not belong to this phase")
    view.legal |= only(action & TARGET)


def forbid(view: View, action: int) -> None:
    view.legal &= ~only(action & TARGET)
