"""The features of a piece's move."""

from typing import Any, NamedTuple

from simulate.core.bits import each, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.features.declared import HAZARDS, OfMove, Stand
from simulate.games.pompeji.features.hazards import Hazards, risk_level, risk_of
from simulate.games.pompeji.features.outlooks import BySeat, remoteness
from simulate.games.pompeji.features.situation import Routes, lead_of, within
from simulate.games.pompeji.legality import walk
from simulate.games.pompeji.routes import steps_out, threat
from simulate.games.pompeji.state import View
from simulate.kit.features import seat_after


class Flight(NamedTuple):
    routes: Routes
    hazards: Hazards
    stakes: BySeat


@inline
def _describe_risks(
    view: View, see: Any, action: int, stand: int, square: int, flight: Flight
) -> None:
    arrives, steps = int(stand != Stand.leaves), steps_out(flight.routes.distances, square)
    crowd, own = view.crowd[square] + arrives, view.pieces[view.seat][square] + arrives
    risk, at_stake, absent = risk_of(flight.hazards, square), 0.0, 0
    for after in range(1, view.players):
        pieces = view.pieces[seat_after(view, after)][square]
        at_stake, absent = at_stake + pieces * flight.stakes[after], absent + (pieces == 0)
    for hazard in range(HAZARDS):
        share = flight.hazards.shares[square][hazard]
        see(action, OfMove.hazard(stand, hazard, int(crowd >= steps)), 4 * share)
    see(action, OfMove.risk(stand, risk_level(risk), remoteness(steps, crowd)))
    see(action, OfMove.risk_to_own(stand), 2 * risk * (own - 1))
    see(action, OfMove.risk_by_stake(stand), 6 * risk * at_stake)
    see(action, OfMove.risk_from_rivals(stand), risk * absent)
    short = within(steps - crowd, -3, 2)
    see(action, OfMove.queue(stand, short, min(own, 3), min(crowd - own, 3)))
    see(action, OfMove.company_by_stake(stand, short), 3 * at_stake)


def describe_stand(
    view: View, see: Any, action: int, stand: int, square: int, flight: Flight
) -> None:
    """How our piece stands on a square that it leaves, or that it comes to."""
    _describe_risks(view, see, action, stand, square, flight)
    routes = flight.routes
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


def _goals(view: View, start: int, flight: Flight) -> tuple[int, int]:
    """Where a piece that cannot leave is best off itself, and where it does most for its own."""
    routes, best, best_promise, joined, best_help = flight.routes, -1, -1e9, -1, -1e9
    for goal in each(walk(view, start, view.crowd[start]) & ~only(start)):
        steps, own = steps_out(routes.distances, goal), view.pieces[view.seat][goal]
        short = max(steps - view.crowd[goal] - 1, 0)
        promise = int(own > 0 and short == 0) - 2 * short - steps / 2 - has(routes.front, goal)
        if promise > best_promise:
            best, best_promise = goal, promise
        readied = own * (steps == view.crowd[goal] + 1)
        help_ = readied + int(own > 0) / 2 - short - steps / 16 - 2 * risk_of(flight.hazards, goal)
        if help_ > best_help:
            joined, best_help = goal, help_
    return best, joined


def describe_piece(view: View, see: Any, action: int, start: int, flight: Flight) -> None:
    describe_stand(view, see, action, Stand.leaves, start, flight)
    alone = view.crowd[start] == 1 or view.in_city[view.seat] == 1
    see(action, OfMove.moves_again, alone and view.rules.double_move and not view.moves_made)
    if has(flight.routes.ready, start):
        see(action, OfMove.escapes(view.moves_made & 1))
        return
    best, joined = _goals(view, start, flight)
    if best >= 0:
        describe_stand(view, see, action, Stand.could_reach, best, flight)
    if joined != best:
        describe_stand(view, see, action, Stand.could_join, joined, flight)
