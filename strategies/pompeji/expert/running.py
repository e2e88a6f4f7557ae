"""Which piece to move and where: the move that adds most to our pieces and least to rivals'."""

from typing import Any

from simulate import pompeji
from simulate.core.bits import either
from simulate.core.marks import inline
from simulate.games.pompeji import View
from simulate.games.pompeji.routes import Distances, distances_of, lava_front, steps_out, threat
from strategies.pompeji.expert.worth import worth

_ROUNDING = 1e-9


def _nearer(distances: Distances, distance: int) -> int:
    """The squares less than this far from a gate. All are compared at once, lowest digit first."""
    nearer = pompeji.NO_SQUARES
    for digit in range(len(distances)):
        zeros = ~distances[digit]
        nearer = either(pompeji.has(distance, digit), zeros | nearer, zeros & nearer)
    return nearer


@inline
def _presence(
    view: View, params: Any, exposed: int, square: int, steps: int, crowd: int, own: int
) -> float:
    """What one of our `own` pieces adds by standing in this `crowd`."""
    value = worth(params, steps, crowd)
    others = crowd - own
    if others:
        value -= params.lift * others * (value - worth(params, steps, crowd - 1))
        value -= params.fickle * (own < steps <= crowd)
    if not pompeji.has(exposed, square):
        return value
    danger = params.risk * threat(view, square) * (1 + params.bait * (crowd - 1))
    survival: float = 1 / (1 + danger)
    return value * survival


@inline
def _best_goal(
    view: View, params: Any, distances: Distances, exposed: int, start: int
) -> tuple[int, float]:
    """Where a piece that cannot escape yet should go, and what it would add there."""
    crowd = view.crowd[start]
    goals = pompeji.walk(view, start, crowd) & ~pompeji.only(start)
    again = view.rules.double_move and (crowd == 1 or view.in_city[view.seat] == 1)
    nearer = _nearer(distances, steps_out(distances, start) - 1)  # the last step leaves the gate
    best, best_value = pompeji.lowest(goals), -1e9
    for goal in pompeji.each(goals & (pompeji.inhabited(view) | nearer)):
        steps, joined = steps_out(distances, goal), view.crowd[goal] + 1
        own = view.pieces[view.seat][goal] + 1
        value = _presence(view, params, exposed, goal, steps, joined, own)
        if view.moves_made == 0 and joined >= steps and (own > 1 or again):
            value += params.follow_up
        if value > best_value:
            best, best_value = goal, value
    return best, best_value


@inline
def _most_from_goal(view: View, params: Any, steps: int, crowd: int) -> float:
    """No goal of a piece that is `steps` out adds more than this, so most need not be priced."""
    nearest = max(steps - crowd, 1)
    bonus = max(-params.fickle, 0) + params.follow_up * (view.moves_made == 0)
    most: float = worth(params, nearest, nearest) + bonus + _ROUNDING
    return most


def pick_piece(view: View, params: Any) -> int:
    """The lowest of equals. Escapes are priced first, as they usually rule the other moves out."""
    distances, exposed = distances_of(view, pompeji.inhabited(view)), lava_front(view)
    last_turn = view.tiles_left < view.players
    best, best_gain, walkers = -1, -1e6, pompeji.choices(view)
    for start in pompeji.each(pompeji.choices(view)):
        steps, crowd = steps_out(distances, start), view.crowd[start]
        if crowd >= steps and (not view.rules.one_bend or pompeji.can_escape(view, start)):
            own = view.pieces[view.seat][start]
            gain = 1.0 + last_turn - _presence(view, params, exposed, start, steps, crowd, own)
            walkers &= ~pompeji.only(start)
            if gain > best_gain:
                best, best_gain = start, gain
    for start in pompeji.each(walkers):
        steps, crowd = steps_out(distances, start), view.crowd[start]
        own = view.pieces[view.seat][start]
        given_up = _presence(view, params, exposed, start, steps, crowd, own)
        if _most_from_goal(view, params, steps, crowd) - given_up > best_gain:
            gain = _best_goal(view, params, distances, exposed, start)[1] - given_up
            if gain > best_gain or (gain == best_gain and start < best):
                best, best_gain = start, gain
    return pompeji.move_from(best) if best >= 0 else pompeji.PASS


def move_piece(view: View, params: Any) -> int:
    if pompeji.is_legal(view, pompeji.OUT):
        return pompeji.OUT
    needed = pompeji.walk(view, view.square, view.crowd[view.square]) & pompeji.inhabited(view)
    goal, _ = _best_goal(view, params, distances_of(view, needed), lava_front(view), view.square)
    return pompeji.move_to(goal)
