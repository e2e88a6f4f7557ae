"""What a piece is worth, as a part of a saved one, and how much each seat's pieces matter."""

from typing import Any

from simulate import pompeji
from simulate.games.pompeji import View

Stakes = tuple[float, float, float, float]  # by seat


def worth(params: Any, steps: int, crowd: int) -> float:
    """For a piece that is `steps` from outside and shares its square with `crowd`, itself too."""
    short = max(steps - crowd, 0)
    value: float = params.ready / (1 + params.per_short * short + params.per_step * (steps - 1))
    return value


def stakes(view: View, params: Any) -> Stakes:
    """What we gain when a seat's piece gains: 1 for our own, less than 0 for a rival's."""
    return (
        _stake(view, params, 0),
        _stake(view, params, 1),
        _stake(view, params, 2),
        _stake(view, params, 3),
    )


def _stake(view: View, params: Any, seat: int) -> float:
    if seat == view.seat:
        return 1.0
    lead = view.saved[seat] - view.saved[view.seat]
    lead += params.unsaved * (view.in_city[seat] - view.in_city[view.seat])
    share: float = (1 + params.spite * (view.players - 2)) / (view.players - 1)
    threat: float = max(1 + params.per_lead * lead, 0.2)
    return -share * threat


def stake_on(view: View, stake: Stakes, square: int) -> float:
    """The sum of the stakes of all pieces on this square."""
    return (
        stake[0] * view.pieces[0][square]
        + stake[1] * view.pieces[1][square]
        + stake[2] * view.pieces[2][square]
        + stake[3] * view.pieces[3][square]
    )


def vents(view: View) -> int:
    squares = pompeji.NO_SQUARES
    for symbol in range(len(view.lava)):
        squares |= view.rules.vent[symbol]
    return squares
