"""The features of laying a tile."""

from typing import Any, NamedTuple

from simulate.core.bits import count, each, has, only
from simulate.games.pompeji.features.declared import Harm, OfMove
from simulate.games.pompeji.features.outlooks import BySeat
from simulate.games.pompeji.features.situation import Routes, lead_of
from simulate.games.pompeji.features.ways import behind, hindered
from simulate.games.pompeji.grid import NO_SQUARES, around
from simulate.games.pompeji.legality import inhabited, lava_squares
from simulate.games.pompeji.routes import furthest, steps_out
from simulate.games.pompeji.state import View
from simulate.kit.features import seat_after


class _Tile(NamedTuple):
    action: int
    ready: int
    stakes: BySeat


def _harm(view: View, see: Any, tile: _Tile, harm: int, squares: int, weight: float) -> None:
    """Say whose pieces on these squares a tile harms."""
    if not squares:
        return
    action, by_lead, best_lead, on_best, of_rivals = tile.action, 0.0, -1e9, 0, 0.0
    for after in range(view.players):
        seat, pieces, ready = seat_after(view, after), 0, 0
        for square in each(squares & view.occupied[seat]):
            pieces += view.pieces[seat][square]
            ready += view.pieces[seat][square] * has(tile.ready, square)
        at_stake = weight * tile.stakes[after] * min(ready + (pieces - ready) / 3, 6)
        if after:
            of_rivals += at_stake
        else:
            see(action, OfMove.harms_by_stake(harm, 0), at_stake)
        see(action, OfMove.harms(harm, after), weight * min(pieces, 6) / 2)
        lead = lead_of(view, seat)
        by_lead += min(pieces, 6) * lead
        if after and lead > best_lead:
            best_lead, on_best = lead, pieces
    see(action, OfMove.harms_by_stake(harm, 1), 2 * of_rivals)
    see(action, OfMove.harms_by_lead(harm), weight * by_lead / 8)
    see(action, OfMove.harms_best_rival(harm), weight * min(on_best, 6) / 2)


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


def describe_tile(
    view: View, see: Any, action: int, square: int, routes: Routes, stakes: BySeat
) -> None:
    tile = _Tile(action, routes.ready, stakes)
    passable, people = view.safe & ~only(square), inhabited(view)
    reached, delayed, stranded = passable, NO_SQUARES, NO_SQUARES
    if behind(routes.ways, only(square)) & people or furthest(routes.distances):
        reached, delayed, stranded = _walk_in(view, routes, passable)
    killed, front = people & ~reached, around(only(square)) & passable
    follows = 4 * view.bag[view.symbol] / max(view.tiles_left, 1)
    _harm(view, see, tile, Harm.killed, killed, 1.0)
    _harm(view, see, tile, Harm.killed_ready, killed & routes.ready, 1.0)
    _harm(view, see, tile, Harm.delayed, delayed, 1.0)
    _harm(view, see, tile, Harm.stranded, stranded, 1.0)
    front &= ~lava_squares(view, view.symbol)
    _harm(view, see, tile, Harm.approached, front & people & reached, 2 * follows)
    beyond = around(front) & passable & ~front & ~routes.front
    _harm(view, see, tile, Harm.neared, beyond & people & reached, follows)
    by_gate = around(around(front & view.rules.gates)) | around(front & view.rules.gates)
    _harm(view, see, tile, Harm.gate_approached, by_gate & people & reached, follows)
    if front and follows:
        unharmed = people & reached & ~delayed
        later, cut_off = hindered(view, routes.ways, front | only(square), unharmed)
        _harm(view, see, tile, Harm.may_cut_off, cut_off, 2 * follows)
        _harm(view, see, tile, Harm.may_delay, later, 2 * follows)
    see(action, OfMove.on_gate, has(view.rules.gates, square))
    see(action, OfMove.new_front, count(front & view.rules.gates) * follows)


def describe_side(view: View, see: Any, action: int, symbol: int) -> None:
    squares, most = lava_squares(view, symbol), 0
    for square in each(squares):
        most = max(most, view.crowd[square] - 2 * view.pieces[view.seat][square])
    see(action, OfMove.side_squares, count(squares) / 4)
    see(action, OfMove.side_rivals, most)
    see(action, OfMove.side_own, count(squares & view.occupied[view.seat]))
