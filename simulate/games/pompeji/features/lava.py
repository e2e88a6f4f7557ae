"""The features of laying a tile."""

from typing import Any

from simulate.core.bits import count, each, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.features.declared import Harm, OfMove
from simulate.games.pompeji.features.situation import Routes, lead_of
from simulate.games.pompeji.grid import NO_SQUARES, around
from simulate.games.pompeji.legality import inhabited, lava_squares
from simulate.games.pompeji.routes import FURTHEST, squares_at, steps_out
from simulate.games.pompeji.state import View
from simulate.kit.features import seat_after


def _harm(view: View, see: Any, action: int, harm: int, squares: int, weight: float) -> None:
    """Say whose pieces on these squares a tile harms."""
    if not squares:
        return
    by_lead, best_lead, on_best = 0.0, -1e9, 0
    for after in range(view.players):
        seat, pieces = seat_after(view, after), 0
        for square in each(squares & view.occupied[seat]):
            pieces += view.pieces[seat][square]
        see(action, OfMove.harms(harm, after), weight * min(pieces, 6) / 2)
        lead = lead_of(view, seat)
        by_lead += min(pieces, 6) * lead
        if after and lead > best_lead:
            best_lead, on_best = lead, pieces
    see(action, OfMove.harms_by_lead(harm), weight * by_lead / 8)
    see(action, OfMove.harms_best_rival(harm), weight * min(on_best, 6) / 2)


@inline
def _may_lengthen_a_way(view: View, routes: Routes, square: int) -> bool:
    """Whether some other square may be further from a gate without this one."""
    distance = steps_out(routes.distances, square) - 1
    alike = squares_at(routes.distances, distance, view.safe & ~only(square))
    behind = squares_at(routes.distances, distance + 1, view.safe & around(only(square)))
    return behind & ~around(alike) | squares_at(routes.distances, FURTHEST, view.safe) != 0


def _walk_in(view: View, routes: Routes, passable: int) -> tuple[int, int, int]:
    """From the gates: the squares reached, the people reached late, and those no longer ready."""
    people = inhabited(view)
    reached, steps = view.rules.gates & passable, 1
    ring, delayed, stranded = reached, NO_SQUARES, NO_SQUARES
    while ring and people & ~(reached & ~ring):
        for home in each(ring & people):
            if steps > steps_out(routes.distances, home):
                delayed |= only(home)
                if has(routes.ready, home) and view.crowd[home] < steps:
                    stranded |= only(home)
        ring = around(ring) & passable & ~reached
        reached, steps = reached | ring, steps + 1
    return reached, delayed, stranded


def describe_tile(view: View, see: Any, action: int, square: int, routes: Routes) -> None:
    passable, people = view.safe & ~only(square), inhabited(view)
    reached, delayed, stranded = passable, NO_SQUARES, NO_SQUARES
    if _may_lengthen_a_way(view, routes, square):
        reached, delayed, stranded = _walk_in(view, routes, passable)
    killed, front = people & ~reached, around(only(square)) & passable
    follows = 4 * view.bag[view.symbol] / max(view.tiles_left, 1)
    _harm(view, see, action, Harm.killed, killed, 1.0)
    _harm(view, see, action, Harm.killed_ready, killed & routes.ready, 1.0)
    _harm(view, see, action, Harm.delayed, delayed, 1.0)
    _harm(view, see, action, Harm.stranded, stranded, 1.0)
    front &= ~lava_squares(view, view.symbol)
    _harm(view, see, action, Harm.approached, front & people & reached, 2 * follows)
    beyond = around(front) & passable & ~front & ~routes.front
    _harm(view, see, action, Harm.neared, beyond & people & reached, follows)
    by_gate = around(around(front & view.rules.gates)) | around(front & view.rules.gates)
    _harm(view, see, action, Harm.gate_approached, by_gate & people & reached, follows)
    see(action, OfMove.on_gate, has(view.rules.gates, square))
    see(action, OfMove.new_front, count(front & view.rules.gates) * follows)


def describe_side(view: View, see: Any, action: int, symbol: int) -> None:
    squares, most = lava_squares(view, symbol), 0
    for square in each(squares):
        most = max(most, view.crowd[square] - 2 * view.pieces[view.seat][square])
    see(action, OfMove.side_squares, count(squares) / 4)
    see(action, OfMove.side_rivals, most)
    see(action, OfMove.side_own, count(squares & view.occupied[view.seat]))
