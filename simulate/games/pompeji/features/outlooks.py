"""How many pieces each seat can hope to have saved in the end, and whose pieces matter to us."""

from typing import NamedTuple

from simulate.core.bits import each
from simulate.core.curves import falling_exp
from simulate.core.marks import inline
from simulate.games.pompeji.features.situation import Routes, opening_left, points_of
from simulate.games.pompeji.routes import steps_out
from simulate.games.pompeji.state import View
from simulate.kit.features import seat_after

BySeat = tuple[float, float, float, float]  # from the deciding seat on
_FAR_MOVES = 3.5  # that a piece needs if two will not do
_LIFETIME = 36  # a piece that must wait for so many moves of its owner is as good as lost
_NOBODY = -99.0


class Outlooks(NamedTuple):
    hopes: BySeat  # in saved pieces
    stakes: BySeat  # what a piece of each that is ready to leave is worth to us


@inline
def remoteness(steps: int, crowd: int) -> int:
    """0 if a piece can leave in one move, 1 if it surely can in two, and otherwise 2."""
    return int(steps > crowd) + int(steps > crowd + 1)


@inline
def moves_left(view: View, after: int) -> int:
    ahead, opening = (view.players - after) % view.players, opening_left(view)
    idle = min(opening, view.tiles_left)
    turns = (view.tiles_left + ahead) // view.players - (idle + ahead) // view.players
    is_moving = after == 0 and view.turn - view.eruption_turn > view.rules.opening_tiles
    return 2 * turns + is_moving * (2 - view.moves_made)


@inline
def _in_time(moves: float, left: int) -> float:
    """How many of so many moves are likely to find their piece still there."""
    moves = min(moves, left, _LIFETIME)
    return moves - moves * moves / (2 * _LIFETIME)


@inline
def _savable(ready: int, near: int, far: int, left: int) -> float:
    """If those that need fewest moves go first."""
    first, second = _in_time(ready, left), _in_time(ready + 2 * near, left)
    third = _in_time(ready + 2 * near + _FAR_MOVES * far, left)
    return first + (second - first) / 2 + (third - second) / _FAR_MOVES


def _hope_of(view: View, routes: Routes, after: int) -> tuple[float, float]:
    """And what one more ready piece would add to it."""
    if after >= view.players:
        return _NOBODY, 0.0
    seat, left, ready, near, far = seat_after(view, after), moves_left(view, after), 0, 0, 0
    for square in each(view.occupied[seat]):
        remote = remoteness(steps_out(routes.distances, square), view.crowd[square])
        pieces = view.pieces[seat][square]
        ready, near = ready + pieces * (remote == 0), near + pieces * (remote == 1)
        far += pieces * (remote == 2)
    savable = _savable(ready, near, far, left)
    return points_of(view, seat) + savable, _savable(ready + 1, near, far, left) - savable


def outlooks_of(view: View, routes: Routes) -> Outlooks:
    """A rival's pieces count against us by how likely that rival is to be the one to beat."""
    own, first = _hope_of(view, routes, 0), _hope_of(view, routes, 1)
    second, third = _hope_of(view, routes, 2), _hope_of(view, routes, 3)
    best, doubt = max(first[0], second[0], third[0]), 0.5 + view.tiles_left / 30
    odds = (
        falling_exp((first[0] - best) / doubt),
        falling_exp((second[0] - best) / doubt),
        falling_exp((third[0] - best) / doubt),
    )
    against = -1 / (odds[0] + odds[1] + odds[2])
    return Outlooks(
        (own[0], first[0], second[0], third[0]),
        (
            own[1],
            first[1] * odds[0] * against,
            second[1] * odds[1] * against,
            third[1] * odds[2] * against,
        ),
    )
