"""The cases of `whatif flee`: two pieces that differ in one respect, each moved first."""

from typing import Any

from simulate.core.bits import count, each, has, nth
from simulate.core.cases import Cases, add_case
from simulate.core.game import Layout
from simulate.core.rng import subkey
from simulate.games.pompeji.actions import OUTSIDE, TARGET, choices
from simulate.games.pompeji.grid import NO_SQUARES, only_if
from simulate.games.pompeji.legality import destinations
from simulate.games.pompeji.routes import distances_of, lava_front, steps_out
from simulate.games.pompeji.state import FROM, State

_CONTRASTS = (
    ("beside lava", "not beside lava"),
    ("with rivals", "without rivals"),
    ("furthest from a gate", "nearest to a gate"),
)
_CELLS = (
    ("all pieces", "able to get out", "unable to get out"),
    *(("those that can get out", *contrast) for contrast in _CONTRASTS),
    *(("those that cannot get out", *contrast) for contrast in _CONTRASTS),
)
FLIGHT_CELLS = len(_CELLS)


def flight_label(_: Layout, cell: int) -> dict[str, Any]:
    return dict(zip(("among", "moved_first", "against"), _CELLS[cell], strict=True))


def _any_of(cases: Cases, squares: int) -> int:
    return nth(squares, subkey(cases.key, 0) % count(squares))


def _compare(cases: Cases, cell: int, these: int, those: int) -> None:
    if these and those:
        add_case(cases, cell, _any_of(cases, these), _any_of(cases, those))


def _compare_among(state: State, cases: Cases, first_cell: int, squares: int) -> None:
    distances, shared, most, least = distances_of(state, squares), NO_SQUARES, 0, OUTSIDE
    for square in each(squares):
        shared |= only_if(state.crowd[square] > state.pieces[state.seat][square], square)
        steps = steps_out(distances, square)
        most, least = max(most, steps), min(least, steps)
    furthest = nearest = NO_SQUARES
    for square in each(squares):
        furthest |= only_if(steps_out(distances, square) == most, square)
        nearest |= only_if(steps_out(distances, square) == least, square)
    front = lava_front(state)
    _compare(cases, first_cell, squares & front, squares & ~front)
    _compare(cases, first_cell + 1, shared, squares & ~shared)
    _compare(cases, first_cell + 2, furthest & ~nearest, nearest)


def first_moves(state: State, cases: Cases) -> None:
    """An alternative is the square that the turn's first move starts from."""
    if state.phase != FROM or state.moves_made:
        return
    cases.as_chosen, can_get_out = cases.chosen & TARGET, NO_SQUARES
    for square in each(choices(state)):
        can_get_out |= only_if(has(destinations(state, square), OUTSIDE), square)
    cannot = choices(state) & ~can_get_out
    _compare(cases, 0, can_get_out, cannot)
    _compare_among(state, cases, 1, can_get_out)
    _compare_among(state, cases, 1 + len(_CONTRASTS), cannot)
