"""The rules of Pom Pom: what is legal, what each action does, and who decides next."""

from typing import Any

from simulate.core.bits import count, either, has
from simulate.core.marks import inline
from simulate.games.pompom.actions import (
    AGREE,
    DRAW,
    INSURE,
    PASS,
    PROPOSE,
    REFUSE,
    sales,
    season_in,
    slot_of,
)
from simulate.games.pompom.cards import (
    ALL_SEASONS,
    CALAMITIES,
    INSURANCE,
    basket_seasons,
    basket_value,
    best_basket,
    just,
    just_if,
    produce,
    season_of,
    worth,
)
from simulate.games.pompom.history import note_turn
from simulate.games.pompom.queries import is_last_market
from simulate.games.pompom.state import (
    CALAMITY,
    MARKET,
    MARKET_CARD,
    MARKETS,
    OFFER,
    OVER,
    TURN,
    VOTE,
    State,
    View,
)


@inline
def legal(view: View, allow: Any) -> None:
    allow.all(_legal_slots(view, view.phase))


@inline
def _legal_slots(view: View, phase: int) -> int:
    insurance = just_if(view.insurance[view.seat] > 0, INSURANCE)
    if phase == TURN:
        return view.row | view.hand | insurance | just(DRAW) | just_if(view.may_propose, PROPOSE)
    if phase == VOTE:
        return just(AGREE) | just(REFUSE)
    if phase == MARKET:
        return sales(_sellable(view, view.hand, view.seat)) | just(PASS)
    if phase == CALAMITY:
        return produce(view.hand, view.struck) | insurance
    return just(INSURE) | just(PASS) if phase == OFFER else 0


@inline
def apply(state: State, action: int, chance: Any) -> None:
    slot = slot_of(action)
    if state.phase == TURN:
        _take_turn(state, slot)
    elif state.phase == VOTE:
        _vote(state, slot)
    elif state.phase == MARKET:
        _trade(state, slot)
    elif state.phase == CALAMITY:
        _suffer(state, slot)
    else:
        _answer_offer(state, slot)


def score(state: State, seat: int) -> int:
    hand = state.hands[seat]
    burdens = count(hand & CALAMITIES) + state.insurance[seat]
    return worth(state.sold[seat]) - worth(hand) - state.rules.penalty * burdens


def standing(view: View, seat: int) -> int:
    """The part of a seat's score that everyone can see: its baskets, less its insurance."""
    return worth(view.sold[seat]) - view.rules.penalty * view.insurance[seat]


@inline
def _left_of(state: State, seat: int) -> int:
    return either(seat + 1 < state.players, seat + 1, 0)


@inline
def _ask(state: State, phase: int, seat: int) -> None:
    state.phase, state.seat, state.hand = phase, seat, state.hands[seat]
    state.legal = _legal_slots(state, phase)


@inline
def turn_up(state: State) -> int:
    state.pile_size -= 1
    return state.pile[state.pile_size]


@inline
def _uncovers_market(state: State) -> bool:
    """Takes the Market card off the pile, if one lies on top."""
    if state.pile[state.pile_size - 1] != MARKET_CARD:
        return False
    state.pile_size -= 1
    return True


@inline
def _remove_from_hand(state: State, cards: int) -> None:
    state.hands[state.seat] &= ~cards
    state.known[state.seat] &= ~cards
    state.hand_size[state.seat] -= count(cards)


# A turn


@inline
def begin_turn(state: State, seat: int) -> None:
    cards_in_pile = state.pile_size - (MARKETS - state.markets_held)
    state.may_propose = state.rules.refresh & (cards_in_pile >= state.rules.row_size)
    state.active = seat
    _ask(state, TURN, seat)


@inline
def _end_turn(state: State) -> None:
    state.turn += 1
    begin_turn(state, _left_of(state, state.active))


@inline
def _take_turn(state: State, slot: int) -> None:
    note_turn(state, slot)
    is_calamity_from_hand = has(CALAMITIES & ~state.row, slot)
    if slot == PROPOSE:
        state.may_propose = False
        _ask(state, VOTE, _left_of(state, state.seat))
    elif is_calamity_from_hand:
        _discard(state, slot)
        state.struck = season_of(slot)
        _strike_from(state, state.seat)
    else:
        _draw_take_or_compost(state, slot)
        if _uncovers_market(state):
            _open_market(state)
        else:
            _end_turn(state)


@inline
def _draw_take_or_compost(state: State, slot: int) -> None:
    """With no jump, as a processor cannot predict which. At most one of the sets has a card."""
    seat, top = state.seat, just(state.pile[state.pile_size - 1])
    drawn = either(slot == DRAW, top, 0)
    taken = just(slot) & state.row
    composted = just(slot) & state.hands[seat]
    uses_top_card = (slot == DRAW) | (taken != 0)
    state.pile_size -= int(uses_top_card)
    state.row = either(taken != 0, state.row & ~taken | top, state.row)
    state.compost |= composted
    state.hands[seat] = state.hands[seat] & ~composted | drawn | taken
    state.known[seat] = state.known[seat] & ~composted | taken
    state.hand_size[seat] += int(uses_top_card) - int(composted != 0)
    state.insurance[seat] -= int(slot == INSURANCE)


@inline
def _discard(state: State, slot: int) -> None:
    if slot == INSURANCE:
        state.insurance[state.seat] -= 1
    else:
        state.compost |= just(slot)
        _remove_from_hand(state, just(slot))


# The refresh


@inline
def _vote(state: State, slot: int) -> None:
    next_voter = _left_of(state, state.seat)
    if slot == AGREE and next_voter != state.active:
        _ask(state, VOTE, next_voter)
    elif slot == AGREE and _refresh_uncovers_market(state):
        _open_market(state)
    else:
        _ask(state, TURN, state.active)


def _refresh_uncovers_market(state: State) -> bool:
    state.compost |= state.row
    state.row = 0
    uncovered = False
    for _ in range(state.rules.row_size):
        state.row |= just(turn_up(state))
        uncovered |= _uncovers_market(state)
    return uncovered


# A calamity


def _strike_from(state: State, seat: int) -> None:
    """Ask the first seat from this one on that has something to lose."""
    while not produce(state.hands[seat], state.struck):
        seat = _left_of(state, seat)
        if seat == state.active:
            _end_calamity(state)
            return
    _ask(state, CALAMITY, seat)


def _suffer(state: State, slot: int) -> None:
    _discard(state, slot)
    if slot == INSURANCE:
        state.insurance_used[state.seat] += 1
    seat = _left_of(state, state.seat)
    if seat == state.active:
        _end_calamity(state)
    else:
        _strike_from(state, seat)


def _end_calamity(state: State) -> None:
    state.struck = 0
    _end_turn(state)


# A market


@inline
def _sellable(view: View, hand: int, seat: int) -> int:
    """The set of seasons in which this seat holds a basket that it may sell."""
    return basket_seasons(hand) & ~view.sold_seasons[seat] & ~view.barred


def _open_market(state: State) -> None:
    state.market_turn[state.markets_held] = state.turn
    sell_from(state, state.active)


def sell_from(state: State, seat: int) -> None:
    """Ask the first seat from this one on that has something to sell."""
    while not _sellable(state, state.hands[seat], seat):
        state.barred = 0
        seat = _left_of(state, seat)
        if seat == state.active:
            _close_market(state)
            return
    _ask(state, MARKET, seat)


def _trade(state: State, slot: int) -> None:
    seat, hand = state.seat, state.hands[state.seat]
    if slot == PASS:
        state.barred = ALL_SEASONS
    else:
        season = season_in(slot)
        _remove_from_hand(state, best_basket(hand, season))
        state.sold[seat] |= best_basket(hand, season)
        state.sold_seasons[seat] |= just(season)
        state.sold_at[seat][season] = state.markets_held + 1
        state.sold_for[seat][season] = basket_value(hand, season)
    sell_from(state, seat)


def _close_market(state: State) -> None:
    if is_last_market(state):
        state.markets_held += 1
        state.over = True
        _ask(state, OVER, state.active)
    elif state.rules.insurance:
        state.first_offered = state.active
        _ask(state, OFFER, state.active)
    else:
        _leave_market(state)


def _answer_offer(state: State, slot: int) -> None:
    next_asked = _left_of(state, state.seat)
    if slot == INSURE:
        state.insurance[state.seat] += 1
        state.insurance_taken[state.seat] += 1
    if slot == INSURE or next_asked == state.first_offered:
        _leave_market(state)
    else:
        _ask(state, OFFER, next_asked)


def _leave_market(state: State) -> None:
    state.markets_held += 1
    _end_turn(state)
