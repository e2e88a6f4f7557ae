"""Which piece to move and where: the move that adds most to our pieces and least to rivals'."""

from typing import Any

from simulate import pompeji
from simulate.core.bits import either
from simulate.core.marks import inline
from simulate.games.pompeji import View
from strategies.pompeji.expert.worth import worth

# The four binary digits of every square's distance from a gate, each as a set of squares.
Distances = tuple[int, int, int, int]
_FURTHEST = 0b1111


@inline
def _distances(view: View, needed: int) -> Distances:
    """Squares further out than all that are `needed` count as the furthest."""
    ones = twos = fours = eights = view.safe & ~pompeji.open_gates(view)
    reached = pompeji.open_gates(view)
    for distance in range(1, _FURTHEST):
        if not needed & view.safe & ~reached:
            break
        ring = pompeji.around(reached) & view.safe & ~reached
        reached |= ring
        if not distance & 1:
            ones &= ~ring
        if not distance & 2:
            twos &= ~ring
        if not distance & 4:
            fours &= ~ring
        if not distance & 8:
            eights &= ~ring
    return ones, twos, fours, eights


def _steps_out(distances: Distances, square: int) -> int:
    ones, twos, fours, eights = distances
    low = pompeji.has(ones, square) + 2 * pompeji.has(twos, square)
    return 1 + low + 4 * pompeji.has(fours, square) + 8 * pompeji.has(eights, square)


def _nearer(distances: Distances, distance: int) -> int:
    """The squares less than this far from a gate. All are compared at once, lowest digit first."""
    nearer = pompeji.NO_SQUARES
    for digit in range(len(distances)):
        zeros = ~distances[digit]
        nearer = either(pompeji.has(distance, digit), zeros | nearer, zeros & nearer)
    return nearer


def _exposed(view: View) -> int:
    sources = pompeji.NO_SQUARES
    for symbol in range(len(view.lava)):
        sources |= view.lava[symbol] | view.rules.vent[symbol]
    return pompeji.around(sources)


def _risk(view: View, exposed: int, square: int) -> float:
    """The share of the bag that could be laid on this square."""
    if not pompeji.has(exposed, square):
        return 0.0
    neighbours, tiles = pompeji.around(pompeji.only(square)), 0
    for symbol in range(len(view.lava)):
        is_beside = neighbours & (view.lava[symbol] | view.rules.vent[symbol]) != 0
        tiles += either(is_beside, view.bag[symbol], 0)
    return tiles / max(view.tiles_left, 1)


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
    danger = params.risk * _risk(view, exposed, square) * (1 + params.bait * (crowd - 1))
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
    nearer = _nearer(distances, _steps_out(distances, start) - 1)  # the last step leaves the gate
    best, best_value = pompeji.lowest(goals), -1e9
    for goal in pompeji.each(goals & (pompeji.inhabited(view) | nearer)):
        steps, joined = _steps_out(distances, goal), view.crowd[goal] + 1
        own = view.pieces[view.seat][goal] + 1
        value = _presence(view, params, exposed, goal, steps, joined, own)
        if view.moves_made == 0 and joined >= steps and (own > 1 or again):
            value += params.follow_up
        if value > best_value:
            best, best_value = goal, value
    return best, best_value


def pick_piece(view: View, params: Any) -> int:
    distances, exposed = _distances(view, pompeji.inhabited(view)), _exposed(view)
    last_turn = view.tiles_left < view.players
    best, best_gain = pompeji.PASS, -1e6
    for start in pompeji.each(pompeji.choices(view)):
        steps, crowd = _steps_out(distances, start), view.crowd[start]
        if crowd >= steps and (not view.rules.one_bend or pompeji.can_escape(view, start)):
            gain = 1.0 + last_turn
        else:
            gain = _best_goal(view, params, distances, exposed, start)[1]
        own = view.pieces[view.seat][start]
        gain -= _presence(view, params, exposed, start, steps, crowd, own)
        if gain > best_gain:
            best, best_gain = pompeji.move_from(start), gain
    return best


def move_piece(view: View, params: Any) -> int:
    if pompeji.is_legal(view, pompeji.OUT):
        return pompeji.OUT
    needed = pompeji.walk(view, view.square, view.crowd[view.square]) & pompeji.inhabited(view)
    goal, _ = _best_goal(view, params, _distances(view, needed), _exposed(view), view.square)
    return pompeji.move_to(goal)
