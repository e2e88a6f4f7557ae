"""The rules before the eruption: cards, pieces, relatives and Omens."""

from simulate.core.bits import each, either, has, only
from simulate.core.marks import inline
from simulate.games.pompeji.actions import PASS
from simulate.games.pompeji.fleeing import erupt
from simulate.games.pompeji.grid import only_if
from simulate.games.pompeji.legality import homes_for_piece, homes_for_relative
from simulate.games.pompeji.pieces import ask, lift, next_turn, put, show_hand
from simulate.games.pompeji.state import (
    AD79,
    CARD,
    ERUPTION,
    HAND,
    NO_CARD,
    OMEN,
    OMEN_CARD,
    PLACE,
    RELATIVE,
    TO_OMEN,
    VICTIM,
    State,
    View,
)


@inline
def relatives_for(view: View, square: int) -> int:
    """How many relatives a piece placed here with this building's own card would bring."""
    if view.rules.relatives_after_ad79 and not view.ad79_drawn:
        return 0
    kin = view.rules.part[square] if view.rules.relatives_by_part else view.rules.building[square]
    total = 0
    for other in each(kin):
        total += view.crowd[other]
    return total


@inline
def _replace_card(state: State, old: int, new: int) -> None:
    hand, slot = state.hands[state.seat], 0
    for index in range(HAND):
        slot = either(hand[index] == old, index, slot)
    hand[slot] = new


@inline
def play_card(state: State, card: int) -> None:
    _replace_card(state, card, NO_CARD)
    show_hand(state)
    state.card = card
    state.played[card] += 1
    if homes_for_piece(state) and state.supply[state.seat]:
        ask(state, PLACE)
    else:
        draw(state)


@inline
def _settle(state: State, square: int) -> None:
    put(state, state.seat, square)
    state.supply[state.seat] -= 1
    state.in_city[state.seat] += 1
    state.room &= ~only_if(state.crowd[square] == state.rules.capacity[square], square)


@inline
def place(state: State, square: int) -> None:
    if square != PASS:
        if has(state.rules.home[state.card], square):  # a wild card brings no relatives
            state.relatives_left = relatives_for(state, square)
        if state.rules.relatives_spread:
            state.barred = state.rules.part[square]
        _settle(state, square)
        state.placed[state.seat] += 1
    _ask_for_relative(state)


@inline
def bring_relative(state: State, square: int) -> None:
    if square == PASS:
        state.relatives_left = 0
    else:
        if state.rules.relatives_spread:
            state.barred |= state.rules.building[square]
        _settle(state, square)
        state.relatives[state.seat] += 1
        state.relatives_left -= 1
    _ask_for_relative(state)


@inline
def _ask_for_relative(state: State) -> None:
    if state.relatives_left and state.supply[state.seat] and homes_for_relative(state):
        ask(state, RELATIVE)
    else:
        state.relatives_left = 0
        draw(state)


def draw(state: State) -> None:
    state.deck_size -= 1
    if state.deck[state.deck_size] == AD79:
        state.ad79_drawn = True
        state.deck_size -= 1
    card = state.deck[state.deck_size]
    if card == OMEN_CARD:
        state.omens_drawn += 1
        ask(state, OMEN)
    elif card == ERUPTION:
        erupt(state)
    else:
        _replace_card(state, NO_CARD, card)
        next_turn(state)
        show_hand(state)
        ask(state, CARD)


def aim_omen(state: State, square: int) -> None:
    if square == PASS:
        draw(state)
    else:
        state.square = square
        ask(state, VICTIM)


def sacrifice(state: State, seat: int) -> None:
    lift(state, seat, state.square)
    state.room |= only(state.square)
    state.in_city[seat] -= 1
    state.lost[seat][TO_OMEN] += 1
    draw(state)
