"""The features of a position."""

from typing import Any

from simulate.core.bits import count, each, has
from simulate.core.marks import inline
from simulate.games.pompeji.features.declared import OfPosition
from simulate.games.pompeji.features.hazards import risk_level, risk_of
from simulate.games.pompeji.features.outlooks import Outlooks, moves_left, remoteness
from simulate.games.pompeji.features.situation import Routes, opening_left, points_of, within
from simulate.games.pompeji.features.workings import hazards_of, situation_of
from simulate.games.pompeji.legality import inhabited
from simulate.games.pompeji.routes import steps_out
from simulate.games.pompeji.state import TO, View
from simulate.kit.features import seat_after


def _describe_seats(view: View, see: Any) -> None:
    most, own_points, own_lost = 0, points_of(view, view.seat), sum(view.lost[view.seat])
    for steps in range(view.players):
        seat = seat_after(view, steps)
        see(OfPosition.saved(steps), points_of(view, seat) / 4)
        see(OfPosition.in_city(steps), view.in_city[seat] / 6)
        see(OfPosition.lost(steps), sum(view.lost[seat]) / 6)
        see(OfPosition.supply(steps), view.supply[seat] / 12)
        see(OfPosition.pieces_left(steps, min(view.in_city[seat], 8)))
        if steps:
            most = max(most, points_of(view, seat))
            see(OfPosition.saved_lead(steps, within(own_points - points_of(view, seat), -4, 4)))
            at_stake = sum(view.lost[seat]) + view.in_city[seat] + view.saved[seat]
            own = own_lost + view.in_city[view.seat] + view.saved[view.seat]
            see(OfPosition.lost_lead(steps, within(at_stake - own, -1, 1)))
    see(OfPosition.best_lead(within(own_points - most, -4, 4)))


def _describe_rules(view: View, see: Any) -> None:
    rules = view.rules
    flags = (
        rules.must_place,
        rules.wild_cards,
        rules.relatives_after_ad79,
        rules.relatives_by_part,
        rules.relatives_spread,
        rules.first_tile_on_vent,
        rules.double_move,
        rules.one_bend,
    )
    for number in range(len(flags)):
        see(OfPosition.rule(number), flags[number])


def _describe_settlers(view: View, see: Any) -> None:
    see(OfPosition.deck, view.deck_size / 16)
    see(OfPosition.deck_stage(min(view.deck_size // 5, 9)))
    see(OfPosition.relatives_left, view.relatives_left)
    see(OfPosition.omens_left, (view.rules.omens - view.omens_drawn) / 4)
    see(OfPosition.ad79_drawn, view.ad79_drawn)
    for card in view.hand:
        see(OfPosition.in_hand(card))
    for square in each(inhabited(view)):
        own = view.pieces[view.seat][square]
        see(OfPosition.settled(0, square), own)
        see(OfPosition.settled(1, square), (view.crowd[square] - own) / (view.players - 1))
    for after in range(view.players):
        seat = seat_after(view, after)
        for square in each(view.occupied[seat]):
            steps = min(view.rules.distance[square] + 1, 7)
            short = within(steps - view.crowd[square], -2, 3)
            see(OfPosition.housed(after, steps, short), view.pieces[seat][square] / 2)


def _describe_hazards(view: View, see: Any, routes: Routes) -> None:
    hazards = hazards_of(view, see, routes.ways, inhabited(view))
    for square in each(routes.front & view.safe):
        see(OfPosition.front(square), 0.5)
    for after in range(view.players):
        seat, ready, near, far = seat_after(view, after), 0.0, 0.0, 0.0
        for square in each(view.occupied[seat]):
            at_risk = view.pieces[seat][square] * risk_of(hazards, square)
            remote = remoteness(steps_out(routes.distances, square), view.crowd[square])
            ready, near = ready + at_risk * (remote == 0), near + at_risk * (remote == 1)
            far += at_risk * (remote == 2)
        see(OfPosition.at_risk(after, 0), ready)
        see(OfPosition.at_risk(after, 1), near)
        see(OfPosition.at_risk(after, 2), far / 2)
    if view.phase == TO:
        remote = remoteness(steps_out(routes.distances, view.square), view.crowd[view.square])
        see(OfPosition.picked(remote, risk_level(risk_of(hazards, view.square))))


@inline
def _in_halves(lead: float) -> int:
    return int(2 * min(max(lead, -4), 4) + 8.5) - 8


def _describe_outlooks(view: View, see: Any, outlooks: Outlooks) -> None:
    hopes, stakes = outlooks
    best = max(hopes[1], hopes[2], hopes[3])
    for after in range(view.players):
        see(OfPosition.hope(after), (hopes[after] - max(best, hopes[0])) / 2)
        see(OfPosition.moves_left(after), moves_left(view, after) / 12)
        see(OfPosition.stake(after), 2 * stakes[after])
        if after:
            see(OfPosition.hope_lead(after, _in_halves(hopes[0] - hopes[after])))
    see(OfPosition.best_hope_lead(_in_halves(hopes[0] - best), min(view.tiles_left // 10, 4)))


def _describe_flight(view: View, see: Any) -> None:
    routes, outlooks = situation_of(view, see)
    see(OfPosition.tiles, view.tiles_left / 16)
    see(OfPosition.rounds_left(min(view.tiles_left // view.players, 12)))
    see(OfPosition.opening_left(min(opening_left(view), 6)))
    see(OfPosition.open_gates, count(view.rules.gates & view.open) / 4)
    for gate in each(view.rules.gates & view.open):
        see(OfPosition.gate(gate, int(has(routes.front, gate))))
    for after in range(view.players):
        seat, ready = seat_after(view, after), 0
        for square in each(view.occupied[seat] & routes.ready):
            ready += view.pieces[seat][square]
        see(OfPosition.ready_pieces(after, min(ready, 7)))
        for square in each(view.occupied[seat]):
            steps, pieces = steps_out(routes.distances, square), view.pieces[seat][square]
            short, is_threatened = (
                within(steps - view.crowd[square], -2, 3),
                has(routes.front, square),
            )
            see(OfPosition.fleeing(after, min(steps, 7), short, int(is_threatened)), pieces / 2)
    for square in each(view.occupied[view.seat]):
        see(OfPosition.own_fleeing(square), view.pieces[view.seat][square] / 2)
    _describe_hazards(view, see, routes)
    _describe_outlooks(view, see, outlooks)


def describe_position(view: View, see: Any) -> None:
    see(OfPosition.phase(view.phase, view.moves_made))
    _describe_seats(view, see)
    _describe_rules(view, see)
    if view.eruption_turn:
        _describe_flight(view, see)
    else:
        _describe_settlers(view, see)
