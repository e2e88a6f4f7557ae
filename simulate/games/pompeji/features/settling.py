"""The features of the moves before the eruption."""

from typing import Any

from simulate.core.bits import each, has, only
from simulate.games.pompeji import actions
from simulate.games.pompeji.features.declared import OfMove
from simulate.games.pompeji.features.situation import lead_of, within
from simulate.games.pompeji.grid import around
from simulate.games.pompeji.legality import inhabited
from simulate.games.pompeji.settling import relatives_for
from simulate.games.pompeji.state import CARD, MAX_BUILDING, OMEN, PLACE, RELATIVE, VICTIM, View
from simulate.kit.features import seat_after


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
    see(action, OfMove.card_unseen(within(unseen, 0, 7)))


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
            see(action, OfMove.home_cards(held, within(unseen, 0, 4)))
    see(action, OfMove.is_relative, view.phase == RELATIVE)
    if view.phase == PLACE and has(rules.home[view.card], square):
        see(action, OfMove.relatives(min(relatives_for(view, square), 7)))
    if is_omen:
        lead = -4.0
        for after in range(view.players):
            seat = seat_after(view, after)
            if view.pieces[seat][square]:
                see(action, OfMove.omen_on(after))
                lead = max(lead, lead_of(view, seat)) if after else lead
        see(action, OfMove.omen_lead, lead / 2)


def describe_settling(view: View, see: Any) -> None:
    for chosen in each(actions.choices(view)):
        action = actions.choose(view, chosen)
        if view.phase == CARD:
            _describe_card(view, see, action, chosen)
        elif view.phase == VICTIM:
            see(action, OfMove.victim((chosen - view.seat) % view.players))
            see(action, OfMove.victim_lead, lead_of(view, chosen))
            see(action, OfMove.victim_pieces, view.pieces[chosen][view.square])
        else:
            _describe_home(view, see, action, chosen)
