"""What a learner is told of Pompeji: how each seat's pieces stand, and what each move does."""

from typing import Any, NamedTuple

from simulate.core.bits import count, each, has, only
from simulate.core.marks import inline
from simulate.games.pompeji import actions
from simulate.games.pompeji.grid import NO_SQUARES, SQUARES, around, only_if
from simulate.games.pompeji.legality import inhabited, lava_squares, walk
from simulate.games.pompeji.routes import Distances, distances_of, lava_front, steps_out, threat
from simulate.games.pompeji.settling import relatives_for
from simulate.games.pompeji.state import (
    CARD,
    FROM,
    LAVA,
    MAX_BUILDING,
    OMEN,
    PLACE,
    RELATIVE,
    SEATS,
    SIDE,
    TO,
    VICTIM,
    View,
)
from simulate.kit import Features, Names, feature
from simulate.kit.features import head_start_of, seat_after

# By a tile. The last three are what the next tiles of its symbol could then do.
Harm = Names(
    "killed", "killed_ready", "delayed", "stranded", "approached", "neared", "gate_approached"
)
Stand = Names("leaves", "reaches", "could_reach")
SEAT, SQUARE, TWO = range(SEATS), range(SQUARES), range(2)
FEW, STEPS, SHORT, LEAD = range(5), range(8), range(-2, 4), range(-4, 5)


class OfPosition(Features):
    phase = feature(phase=range(10), moves_made=range(3))
    deck, tiles, rounds_left = feature(), feature(), feature(rounds=range(13))
    deck_stage, opening_left = feature(stage=range(10)), feature(tiles=range(7))
    relatives_left, omens_left, ad79_drawn, open_gates = feature(), feature(), feature(), feature()
    saved, in_city, lost, supply = (feature(seat=SEAT) for _ in range(4))
    saved_lead, lost_lead = feature(seat=SEAT, lead=LEAD), feature(seat=SEAT, sign=range(-1, 2))
    best_lead, pieces_left = feature(lead=LEAD), feature(seat=SEAT, pieces=range(9))
    in_hand = feature(building=range(MAX_BUILDING + 1))
    settled = feature(is_rival=TWO, square=SQUARE)
    housed = feature(seat=SEAT, steps=STEPS, short=SHORT)
    fleeing = feature(seat=SEAT, steps=STEPS, short=SHORT, is_threatened=TWO)
    own_fleeing = feature(square=SQUARE)
    gate = feature(square=SQUARE, is_threatened=TWO)
    ready_pieces = feature(seat=SEAT, pieces=STEPS)
    rule = feature(number=range(8))


class OfMove(Features):
    # A card
    card_spaces, card_copies, card_unseen = feature(n=STEPS), feature(n=FEW), feature(n=STEPS)
    card_relatives, card_kin_spaces, card_own = feature(n=STEPS), feature(), feature()
    card_home = feature(square=SQUARE)
    card_filled = feature(square=SQUARE, crowd=range(1, 4))
    # A square to settle on, or to aim an Omen at
    home = feature(square=SQUARE)
    home_filled = feature(is_omen=TWO, square=SQUARE, crowd=range(1, 4))
    home_shared = feature(square=SQUARE)
    home_beside = feature(is_omen=TWO, is_rival=TWO)
    home_site = feature(steps=STEPS, spaces=FEW)
    home_crowd = feature(is_omen=TWO, steps=STEPS, crowd=FEW)
    home_own = feature(is_omen=TWO, own=FEW, others=FEW)
    home_left, relatives = feature(spaces=STEPS), feature(n=STEPS)
    home_cards = feature(held=FEW, unseen=FEW)
    is_relative, omen_on, omen_lead = feature(), feature(seat=SEAT), feature()
    victim, victim_lead, victim_pieces = feature(seat=SEAT), feature(), feature()
    # A tile
    harms, harms_by_lead = feature(harm=Harm, seat=SEAT), feature(harm=Harm)
    harms_best_rival = feature(harm=Harm)
    on_gate, new_front, side_squares, side_rivals, side_own = (feature() for _ in range(5))
    # A piece's move
    stand = feature(stand=Stand, steps=STEPS, short=SHORT)
    company = feature(stand=Stand, own=FEW, others=FEW)
    danger, danger_to_own, danger_to_rivals = (feature(stand=Stand) for _ in range(3))
    tips = feature(stand=Stand, seat=SEAT)  # pieces whose way out in one move this decides
    tips_by_lead = feature(stand=Stand)
    stand_at = feature(stand=Stand, square=SQUARE, crowd=range(1, 4))
    stays_ready, moves_again = feature(stand=Stand, second=TWO), feature()
    escapes = feature(second=TWO)


class Routes(NamedTuple):
    distances: Distances
    ready: int  # the squares whose crowd is large enough to carry a piece out in one move
    front: int


def routes_of(view: View) -> Routes:
    distances, ready = distances_of(view, view.safe), NO_SQUARES
    for square in each(inhabited(view) & view.safe):
        ready |= only_if(view.crowd[square] >= steps_out(distances, square), square)
    return Routes(distances, ready, lava_front(view))


@inline
def _within(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


@inline
def _points(view: View, seat: int) -> int:
    return view.saved[seat] + head_start_of(view, seat)


@inline
def _lead_of(view: View, seat: int) -> float:
    """Roughly by how many saved pieces a seat is ahead of us."""
    lead = _points(view, seat) - _points(view, view.seat)
    return lead + (view.in_city[seat] - view.in_city[view.seat]) / 4


def _describe_seats(view: View, see: Any) -> None:
    most, own_points, own_lost = 0, _points(view, view.seat), sum(view.lost[view.seat])
    for steps in range(view.players):
        seat = seat_after(view, steps)
        see(OfPosition.saved(steps), _points(view, seat) / 4)
        see(OfPosition.in_city(steps), view.in_city[seat] / 6)
        see(OfPosition.lost(steps), sum(view.lost[seat]) / 6)
        see(OfPosition.supply(steps), view.supply[seat] / 12)
        see(OfPosition.pieces_left(steps, min(view.in_city[seat], 8)))
        if steps:
            most = max(most, _points(view, seat))
            see(OfPosition.saved_lead(steps, _within(own_points - _points(view, seat), -4, 4)))
            at_stake = sum(view.lost[seat]) + view.in_city[seat] + view.saved[seat]
            own = own_lost + view.in_city[view.seat] + view.saved[view.seat]
            see(OfPosition.lost_lead(steps, _within(at_stake - own, -1, 1)))
    see(OfPosition.best_lead(_within(own_points - most, -4, 4)))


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
            short = _within(steps - view.crowd[square], -2, 3)
            see(OfPosition.housed(after, steps, short), view.pieces[seat][square] / 2)


def _describe_flight(view: View, see: Any) -> None:
    routes = routes_of(view)
    see(OfPosition.tiles, view.tiles_left / 16)
    see(OfPosition.rounds_left(min(view.tiles_left // view.players, 12)))
    see(
        OfPosition.opening_left(
            _within(view.rules.opening_tiles + view.eruption_turn - view.turn, 0, 6)
        )
    )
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
                _within(steps - view.crowd[square], -2, 3),
                has(routes.front, square),
            )
            see(OfPosition.fleeing(after, min(steps, 7), short, int(is_threatened)), pieces / 2)
    for square in each(view.occupied[view.seat]):
        see(OfPosition.own_fleeing(square), view.pieces[view.seat][square] / 2)


def describe_position(view: View, see: Any) -> None:
    see(OfPosition.phase(view.phase, view.moves_made))
    _describe_seats(view, see)
    _describe_rules(view, see)
    if view.eruption_turn:
        _describe_flight(view, see)
    else:
        _describe_settlers(view, see)


def _free_spaces(view: View, squares: int) -> int:
    spaces = 0
    for square in each(squares & view.room):
        spaces += view.rules.capacity[square] - view.crowd[square]
    return spaces


def _cards_of(view: View, building: int) -> tuple[int, int]:
    """How many of its cards we hold, and how many we have not seen."""
    held = view.hand.count(building)
    return held, view.rules.cards[building] - view.played[building] - held


def _describe_card(view: View, see: Any, action: int, card: int) -> None:
    (held, unseen), home, relatives = _cards_of(view, card), view.rules.home[card], 0
    for square in each(home):
        see(action, OfMove.card_own, view.pieces[view.seat][square])
    for square in each(home & view.room):
        relatives = max(relatives, relatives_for(view, square))
        see(action, OfMove.card_home(square))
        if view.crowd[square]:
            see(action, OfMove.card_filled(square, min(view.crowd[square], 3)))
    see(action, OfMove.card_relatives(min(relatives, 7)))
    see(action, OfMove.card_spaces(min(_free_spaces(view, home), 7)))
    see(action, OfMove.card_kin_spaces, _free_spaces(view, view.rules.kin[card]) / 16)
    see(action, OfMove.card_copies(held))
    see(action, OfMove.card_unseen(_within(unseen, 0, 7)))


def _describe_home(view: View, see: Any, action: int, square: int) -> None:
    rules, is_omen = view.rules, int(view.phase == OMEN)
    steps, crowd, own = (
        min(rules.distance[square] + 1, 7),
        view.crowd[square],
        view.pieces[view.seat][square],
    )
    see(action, OfMove.home_crowd(is_omen, steps, min(crowd, 4)))
    see(action, OfMove.home_own(is_omen, min(own, 4), min(crowd - own, 4)))
    see(action, OfMove.home(square))
    if crowd:
        see(action, OfMove.home_filled(is_omen, square, min(crowd, 3)))
        see(action, OfMove.home_shared(square), own)
    for beside in each(around(only(square)) & inhabited(view)):
        own_beside = view.pieces[view.seat][beside]
        see(action, OfMove.home_beside(is_omen, 0), own_beside / 2)
        see(action, OfMove.home_beside(is_omen, 1), (view.crowd[beside] - own_beside) / 4)
    see(action, OfMove.home_site(steps, min(rules.capacity[square], 4)))
    see(action, OfMove.home_left(min(_free_spaces(view, rules.building[square]), 7)))
    for building in range(1, MAX_BUILDING + 1):
        if has(rules.home[building], square):
            held, unseen = _cards_of(view, building)
            see(action, OfMove.home_cards(held, _within(unseen, 0, 4)))
    see(action, OfMove.is_relative, view.phase == RELATIVE)
    if view.phase == PLACE and has(rules.home[view.card], square):
        see(action, OfMove.relatives(min(relatives_for(view, square), 7)))
    if is_omen:
        lead = -4.0
        for after in range(view.players):
            seat = seat_after(view, after)
            if view.pieces[seat][square]:
                see(action, OfMove.omen_on(after))
                lead = max(lead, _lead_of(view, seat)) if after else lead
        see(action, OfMove.omen_lead, lead / 2)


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
        lead = _lead_of(view, seat)
        by_lead += min(pieces, 6) * lead
        if after and lead > best_lead:
            best_lead, on_best = lead, pieces
    see(action, OfMove.harms_by_lead(harm), weight * by_lead / 8)
    see(action, OfMove.harms_best_rival(harm), weight * min(on_best, 6) / 2)


def _describe_tile(view: View, see: Any, action: int, square: int, routes: Routes) -> None:
    """Walks in from the gates with the tile laid, and notes who is reached late, or never."""
    passable, people = view.safe & ~only(square), inhabited(view)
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


def _describe_side(view: View, see: Any, action: int, symbol: int) -> None:
    squares, most = lava_squares(view, symbol), 0
    for square in each(squares):
        most = max(most, view.crowd[square] - 2 * view.pieces[view.seat][square])
    see(action, OfMove.side_squares, count(squares) / 4)
    see(action, OfMove.side_rivals, most)
    see(action, OfMove.side_own, count(squares & view.occupied[view.seat]))


def _describe_stand(
    view: View, see: Any, action: int, stand: int, square: int, routes: Routes
) -> None:
    """How our piece stands on a square that it leaves, or that it comes to."""
    arrives, steps = int(stand != Stand.leaves), steps_out(routes.distances, square)
    crowd, own = view.crowd[square] + arrives, view.pieces[view.seat][square] + arrives
    danger = 4 * threat(view, square) if has(routes.front, square) else 0.0
    see(action, OfMove.stand(stand, min(steps, 7), _within(steps - crowd, -2, 3)))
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
        see(action, OfMove.tips_by_lead(stand), others * _lead_of(view, seat) / 4)


def _describe_piece(view: View, see: Any, action: int, start: int, routes: Routes) -> None:
    _describe_stand(view, see, action, Stand.leaves, start, routes)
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
        _describe_stand(view, see, action, Stand.could_reach, best, routes)


def _describe_settling(view: View, see: Any) -> None:
    for chosen in each(actions.choices(view)):
        action = actions.choose(view, chosen)
        if view.phase == CARD:
            _describe_card(view, see, action, chosen)
        elif view.phase == VICTIM:
            see(action, OfMove.victim((chosen - view.seat) % view.players))
            see(action, OfMove.victim_lead, _lead_of(view, chosen))
            see(action, OfMove.victim_pieces, view.pieces[chosen][view.square])
        else:
            _describe_home(view, see, action, chosen)


def describe_moves(view: View, see: Any) -> None:
    if not view.eruption_turn:
        _describe_settling(view, see)
        return
    routes = routes_of(view)
    for chosen in each(actions.choices(view)):
        action = actions.choose(view, chosen)
        if view.phase == TO:
            _describe_stand(view, see, action, Stand.reaches, chosen, routes)
        elif view.phase == FROM:
            _describe_piece(view, see, action, chosen, routes)
        elif view.phase == LAVA:
            _describe_tile(view, see, action, chosen, routes)
        elif view.phase == SIDE:
            _describe_side(view, see, action, chosen)
