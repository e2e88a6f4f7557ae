"""The features of a piece's move."""

from typing import Any

from simulate.core.bits import each, has, only
from simulate.games.pompeji.features.declared import OfMove, Stand
from simulate.games.pompeji.features.situation import Routes, lead_of, within
from simulate.games.pompeji.legality import walk
from simulate.games.pompeji.routes import steps_out, threat
from simulate.games.pompeji.state import View
from simulate.kit.features import seat_after


def describe_stand(
    view: View, see: Any, action: int, stand: int, square: int, routes: Routes
) -> None:
    """How our piece stands on a square that it leaves, or that it comes to."""
    arrives, steps = int(stand != Stand.leaves), steps_out(routes.distances, square)
    crowd, own = view.crowd[square] + arrives, view.pieces[view.seat][square] + arrives
    danger = 4 * threat(view, square) if has(routes.front, square) else 0.0
    see(action, OfMove.stand(stand, min(steps, 7), within(steps - crowd, -2, 3)))
    see(action, OfMove.company(stand, min(own, 4), min(crowd - own, 4)))
    see(action, OfMove.stand_at(stand, square, min(crowd, 3)))
    see(action, OfMove.danger(stand), danger)
    see(action, OfMove.danger_to_own(stand), danger * (own - 1))
    see(action, OfMove.danger_to_rivals(stand), danger * (crowd - own))
    if own > 1 and crowd - 1 + arrives >= steps:
        see(action, OfMove.stays_ready(stand, view.moves_made & 1))
    if crowd != steps:
        return
    for after in range(view.players):
        seat = seat_after(view, after)
        others = view.pieces[seat][square] - int(after == 0 and not arrives)
        see(action, OfMove.tips(stand, after), others)
        see(action, OfMove.tips_by_lead(stand), others * lead_of(view, seat) / 4)


def describe_piece(view: View, see: Any, action: int, start: int, routes: Routes) -> None:
    describe_stand(view, see, action, Stand.leaves, start, routes)
    alone = view.crowd[start] == 1 or view.in_city[view.seat] == 1
    see(action, OfMove.moves_again, alone and view.rules.double_move and not view.moves_made)
    if has(routes.ready, start):
        see(action, OfMove.escapes(view.moves_made & 1))
        return
    best, best_promise = -1, -1e9
    for goal in each(walk(view, start, view.crowd[start]) & ~only(start)):
        steps, own = steps_out(routes.distances, goal), view.pieces[view.seat][goal]
        short = max(steps - view.crowd[goal] - 1, 0)
        promise = int(own > 0 and short == 0) - 2 * short - steps / 2 - has(routes.front, goal)
        if promise > best_promise:
            best, best_promise = goal, promise
    if best >= 0:
        describe_stand(view, see, action, Stand.could_reach, best, routes)
