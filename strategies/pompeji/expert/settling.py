"""Before the eruption: which card to play, where to settle, and whom an Omen takes."""

from typing import Any

from simulate import pompeji
from simulate.core.marks import inline
from simulate.games.pompeji import View
from strategies.pompeji.expert.worth import stakes, vents

Dangers = tuple[int, int]  # the squares one step from a vent, and those within two


def _dangers(view: View) -> Dangers:
    beside = pompeji.around(vents(view)) & view.open
    return beside, beside | pompeji.around(beside)


def _least_worth(view: View, params: Any) -> float:
    """For a home to be worth a piece. With fewer players each has more moves, and can save more."""
    least: float = params.worthwhile - params.per_absent * (len(view.saved) - view.players)
    return least


@inline
def _home_value(view: View, params: Any, dangers: Dangers, square: int) -> float:
    steps, spaces = view.rules.distance[square] + 1, view.rules.capacity[square]
    value: float = (
        1
        - params.home_step * steps
        - params.home_short * max(steps - spaces, 0)
        + params.home_crowd * view.crowd[square]
        + params.home_own * view.pieces[view.seat][square]
        + params.home_spaces * spaces
        - params.beside_vent * pompeji.has(dangers[0], square)
        - params.near_vent * pompeji.has(dangers[1], square)
    )
    return value


@inline
def _best_home(
    view: View, params: Any, dangers: Dangers, squares: int, kin: bool
) -> tuple[int, float]:
    """With `kin`, the piece brings relatives. They are counted once for each building or part."""
    best, best_value = -1, -1e9
    relatives, counted = 0, pompeji.NO_SQUARES
    for square in pompeji.each(squares):
        if kin and not pompeji.has(counted, square):
            relatives, rules = pompeji.relatives_for(view, square), view.rules
            counted = rules.part[square] if rules.relatives_by_part else rules.building[square]
        value = _home_value(view, params, dangers, square) + params.per_relative * relatives
        if value > best_value:
            best, best_value = square, value
    return best, best_value


def play_card(view: View, params: Any) -> int:
    dangers = _dangers(view)
    best, best_value = 0, -1e10
    for card in pompeji.each(pompeji.choices(view)):
        free = view.rules.home[card] & view.room
        if free:
            value = _best_home(view, params, dangers, free, True)[1]
            if not view.rules.must_place:
                value = max(value, _least_worth(view, params))
        else:
            value = params.wild_card if view.rules.wild_cards else _least_worth(view, params)
        if value > best_value:
            best, best_value = card, value
    return pompeji.card(best)


def settle(view: View, params: Any) -> int:
    """A piece with little hope stays at home, because losing it would cost the tie-break."""
    choices = pompeji.choices(view)
    kin = view.phase == pompeji.PLACE and view.rules.home[view.card] & choices != 0
    square, value = _best_home(view, params, _dangers(view), choices, kin)
    if value < _least_worth(view, params) and pompeji.is_legal(view, pompeji.PASS):
        return pompeji.PASS
    return pompeji.choose(view, square)


def aim_omen(view: View, params: Any) -> int:
    dangers, stake = _dangers(view), stakes(view, params)
    best, best_value = pompeji.PASS, -1e9
    for seat in range(view.players):
        if seat != view.seat:
            for square in pompeji.each(view.occupied[seat]):
                value = -stake[seat] * _home_value(view, params, dangers, square)
                value -= params.omen_own * view.pieces[view.seat][square]
                if value > best_value:
                    best, best_value = pompeji.omen(square), value
    return best


def pick_victim(view: View, params: Any) -> int:
    stake = stakes(view, params)
    best = pompeji.lowest(pompeji.choices(view))
    for seat in pompeji.each(pompeji.choices(view)):
        if stake[seat] < stake[best]:
            best = seat
    return pompeji.victim(best)
