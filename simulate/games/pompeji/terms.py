"""What a guide to Pompeji may speak of. A player at the table can see or count each of these."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from simulate.core.bits import each, has, only
from simulate.games.pompeji import actions, queries
from simulate.games.pompeji.actions import EVERY_ACTION, VERB, target
from simulate.games.pompeji.grid import (
    MAX_COLUMNS,
    NO_SQUARES,
    SQUARES,
    STRIDE,
    around,
    square,
    square_name,
)
from simulate.games.pompeji.legality import lava_squares, walk
from simulate.games.pompeji.routes import lava_front
from simulate.games.pompeji.settling import relatives_for
from simulate.games.pompeji.state import (
    CARD,
    FROM,
    LAVA,
    MAX_BUILDING,
    OMEN,
    PLACE,
    RELATIVE,
    SIDE,
    TO,
    VICTIM,
    View,
)
from simulate.kit.terms import Terms

TERMS = Terms(
    {
        "settle": "To settle is to put your card's piece, or a relative, on a square.",
        "victim": "An Omen is two decisions: first its square, or to pass, and then the victim. "
        "Each player with a piece there is one choice of victim.",
        "run ": "To run is two decisions: first the square to run from, and then the square to "
        "run to, or to leave the city.",
        "relatives? earned": "The relatives earned are those that the rules grant for a card's "
        "piece on that square, whether or not they can be settled: in the basic edition, one for "
        "each piece that is already in the building. For a card, take its building's best square "
        "with a free space, and 0 if it has none. Settling a relative, or outside the card's "
        "building, earns none.",
        "steps? out": "A square's steps out are the fewest from it to outside the city, round "
        "lava and vents. An open gate has 1. Count 12 if there are more, or if there is no way.",
        "steps? short": "A square's steps short are its steps out less all the pieces on it, and "
        "at least 0. With none, a piece can leave the city from there in one run.",
        r"(settle|run to)\b[^.]*steps? short": "For a piece that would settle on a square or run "
        "to it, count that piece too in the steps short.",
        "from its building": "A building's steps out are those of its square with fewest.",
        "killed": "A tile has killed the pieces that it buries, or cuts off from every gate.",
        "threatened": "A square is threatened if it is beside lava or a vent.",
        "beside": "Squares are beside each other if they share an edge. A piece is beside a tile "
        "even if that cuts it off.",
        "spaces? there": "A square's spaces are all that are printed on it, taken or not.",
        "pieces? there": "The pieces there are those on the square before the move, so they "
        "include one that would run from it, and not one that would arrive.",
    }
)
_ON_A_SQUARE = ("settle", "omen", "from", "to")
_SQUARES = {n: square_name(n) for n in range(SQUARES) if n % STRIDE < MAX_COLUMNS}
_LONG_WAY = 12
_WORK = 25  # of a search through the city
_PHASES = {
    PLACE: "placing a card's own piece",
    RELATIVE: "placing a relative",
    OMEN: "an Omen",
    FROM: "a run",
}


def points_by_square(points: Mapping[str, int]) -> Any:
    """A guide's map, from the names of squares to their numbers. Any other square has 0."""
    by_number = np.zeros(SQUARES, np.int64)
    for name, given in points.items():
        by_number[square(name)] = given
    return by_number


TERMS.vocabulary.homes["points_by_square"] = globals()


@TERMS.kind("card", EVERY_ACTION)
def plays_card(action: int) -> bool:
    """Play a card."""
    return action // VERB == CARD


@TERMS.kind("settle", EVERY_ACTION)
def settles(action: int) -> bool:
    """Settle."""
    return action // VERB == PLACE or action // VERB == RELATIVE


@TERMS.kind("omen", EVERY_ACTION)
def aims_omen(action: int) -> bool:
    """Aim an Omen at a square."""
    return action // VERB == OMEN


@TERMS.kind("victim", EVERY_ACTION)
def picks_victim(action: int) -> bool:
    """Pick a victim."""
    return action // VERB == VICTIM


@TERMS.kind("side", EVERY_ACTION)
def picks_side(action: int) -> bool:
    """Pick a side of a dual tile."""
    return action // VERB == SIDE


@TERMS.kind("lava", EVERY_ACTION)
def lays_lava(action: int) -> bool:
    """Lay lava."""
    return action // VERB == LAVA


@TERMS.kind("from", EVERY_ACTION)
def moves_from(action: int) -> bool:
    """Run from a square."""
    return action // VERB == FROM


@TERMS.kind("to", EVERY_ACTION)
def moves_to(action: int) -> bool:
    """Run to a square."""
    return action // VERB == TO and action != actions.OUT


TERMS.single("out", "leave the city", "OUT", vars(actions))
TERMS.single("pass", "pass", "PASS", vars(actions))


def _steps_out(view: View, place: int) -> int:
    return min(queries.gate_distance(view, place) + 1, _LONG_WAY)


def _rivals_on(view: View, squares: int) -> int:
    found = 0
    for place in each(squares & queries.rivals(view)):
        found += view.crowd[place] - view.pieces[view.seat][place]
    return found


def _free_squares(view: View, action: int) -> int:
    """Of the building that a card names."""
    return view.rules.home[target(action)] & view.room


@TERMS.choice("card", values={n: str(n) for n in range(1, MAX_BUILDING + 1)}, argument="{}")
def building(view: View, action: int) -> int:
    """Its building."""
    return target(action)


@TERMS.amount("card", "settle", each="relative earned")
def relatives(view: View, action: int) -> int:
    """The number of relatives earned."""
    squares, found = NO_SQUARES, 0
    if plays_card(action):
        squares = _free_squares(view, action)
    elif view.phase == PLACE:
        squares = only(target(action)) & view.rules.home[view.card]
    for place in each(squares):
        found = max(found, relatives_for(view, place))
    return found


@TERMS.flag("card", negated="its building has a free space")
def is_full(view: View, action: int) -> bool:
    """Its building is full."""
    return not _free_squares(view, action)


@TERMS.amount("card", each="step out from its building")
def building_steps(view: View, action: int) -> int:
    """The number of steps out from its building."""
    found = _LONG_WAY
    for place in each(view.rules.home[target(action)]):
        found = min(found, _steps_out(view, place))
    return found


@TERMS.choice("settle", values=_SQUARES, is_square=True)
def square_of(view: View, action: int) -> int:
    """The square."""
    return target(action)


@TERMS.amount(*_ON_A_SQUARE, "lava", work=_WORK, each="step out")
def steps_out(view: View, action: int) -> int:
    """The number of steps out."""
    return _steps_out(view, target(action))


@TERMS.amount(*_ON_A_SQUARE, each="piece there")
def pieces_there(view: View, action: int) -> int:
    """The number of pieces there."""
    return view.crowd[target(action)]


@TERMS.amount(*_ON_A_SQUARE, each="own piece there")
def own_there(view: View, action: int) -> int:
    """The number of own pieces there."""
    return view.pieces[view.seat][target(action)]


@TERMS.amount(*_ON_A_SQUARE, each="rival piece there")
def rivals_there(view: View, action: int) -> int:
    """The number of rival pieces there."""
    return pieces_there(view, action) - own_there(view, action)


@TERMS.amount(*_ON_A_SQUARE, work=_WORK, each="step short")
def shortfall(view: View, action: int) -> int:
    """The number of steps short."""
    arrives = settles(action) or moves_to(action)
    return max(steps_out(view, action) - pieces_there(view, action) - arrives, 0)


@TERMS.amount("settle", each="space there")
def spaces(view: View, action: int) -> int:
    """The number of spaces there."""
    return view.rules.capacity[target(action)]


@TERMS.flag(*_ON_A_SQUARE, negated="the square is not threatened", work=_WORK)
def is_threatened(view: View, action: int) -> bool:
    """It is threatened."""
    return has(lava_front(view), target(action))


@TERMS.flag("from", negated="it can reach no square with pieces", work=_WORK)
def can_join(view: View, action: int) -> bool:
    """It can reach a square with pieces."""
    start = target(action)
    others = (view.occupied[view.seat] | queries.rivals(view)) & ~only(start)
    return walk(view, start, view.crowd[start]) & others != 0


@TERMS.flag("victim", negated="it is a rival's")
def is_own(view: View, action: int) -> bool:
    """It is your own piece."""
    return target(action) == view.seat


@TERMS.amount("victim", each="piece that its owner has in the city")
def victims_pieces(view: View, action: int) -> int:
    """The number of pieces that its owner has in the city."""
    return view.in_city[target(action)]


@TERMS.amount("side", each="rival piece where it may be laid")
def rivals_in_reach(view: View, action: int) -> int:
    """The number of rival pieces where it may be laid."""
    return _rivals_on(view, lava_squares(view, target(action)))


@TERMS.amount("lava", work=2 * _WORK, each="rival piece killed")
def rivals_killed(view: View, action: int) -> int:
    """The number of rival pieces killed."""
    return _rivals_on(view, queries.doomed(view, target(action)))


@TERMS.amount("lava", work=2 * _WORK, each="own piece killed")
def own_killed(view: View, action: int) -> int:
    """The number of own pieces killed."""
    return queries.pieces_on(view, view.seat, queries.doomed(view, target(action)))


@TERMS.amount("lava", each="rival piece beside it")
def rivals_beside(view: View, action: int) -> int:
    """The number of rival pieces beside it."""
    return _rivals_on(view, around(only(target(action))))


@TERMS.amount("lava", "settle", "to", each="own piece beside it")
def own_beside(view: View, action: int) -> int:
    """The number of own pieces beside it."""
    return queries.pieces_on(view, view.seat, around(only(target(action))))


@TERMS.flag("lava", negated="it covers no gate")
def covers_gate(view: View, action: int) -> bool:
    """It covers a gate."""
    return has(view.rules.gates, target(action))


@TERMS.choice(values=_PHASES)
def phase(view: View) -> int:
    """The occasion."""
    return view.phase


@TERMS.amount(each="run made this turn")
def moves_made(view: View) -> int:
    """The number of runs made this turn."""
    return view.moves_made


@TERMS.amount(each="tile in the bag")
def tiles_left(view: View) -> int:
    """The number of tiles in the bag."""
    return view.tiles_left


@TERMS.amount(each="own piece in the city")
def in_city(view: View) -> int:
    """The number of own pieces in the city."""
    return view.in_city[view.seat]
