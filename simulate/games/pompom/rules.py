"""The rules of Pom Pom: what each action does, and who decides next."""

from simulate.core.bits import count
from simulate.core.game import OVER
from simulate.core.marks import inline
from simulate.games.pompom.actions import (
    AGREE,
    DRAW,
    FIRST_SALE,
    INSURE,
    PASS,
    PROPOSE,
    REFUSE,
    SLOT,
)
from simulate.games.pompom.cards import (
    CALAMITIES,
    FROST,
    FRUIT,
    INSURANCE,
    best_fruit,
    best_veg,
    fruit,
    produce,
    veg,
    worth,
)
from simulate.games.pompom.state import (
    CALAMITY,
    MARKET,
    MARKET_CARD,
    MARKETS,
    OFFER,
    TURN,
    VOTE,
    State,
    View,
)

ALL_SEASONS = 0b1111


@inline
def apply(state: State, action: int) -> None:
    slot = action & SLOT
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
    """This seat's points if the game ended now. It needs a world, as hands are hidden."""
    hand = state.hands[seat]
    burdens = count(hand & CALAMITIES) + state.insurance[seat]
    return worth(state.sold[seat]) - worth(hand) - state.rules.penalty * burdens


def tie_break(state: State, seat: int) -> int:
    return 0


def standing(view: View, seat: int) -> int:
    """The part of a seat's score that everyone can see: its baskets, less its insurance."""
    return worth(view.sold[seat]) - view.rules.penalty * view.insurance[seat]


@inline
def _left_of(state: State, seat: int) -> int:
    return (seat + 1) * (seat + 1 < state.players)


@inline
def _ask(state: State, phase: int, seat: int, legal: int) -> None:
    state.phase, state.seat, state.legal, state.hand = phase, seat, legal, state.hands[seat]


@inline
def _insurance_of(state: State, seat: int) -> int:
    return (state.insurance[seat] > 0) << INSURANCE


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
def _remove(state: State, cards: int) -> None:
    state.hands[state.seat] &= ~cards
    state.known[state.seat] &= ~cards
    state.hand_size[state.seat] -= count(cards)


# A turn


@inline
def begin_turn(state: State, seat: int) -> None:
    state.turn += 1
    state.active = seat
    others_in_pile = state.pile_size - (MARKETS - state.markets_held)
    _ask_for_move(state, state.rules.refresh & (others_in_pile >= state.rules.row_size))


@inline
def _ask_for_move(state: State, may_propose: bool) -> None:
    seat = state.active
    cards = state.row | state.hands[seat] | _insurance_of(state, seat)
    _ask(state, TURN, seat, cards | 1 << DRAW | may_propose << PROPOSE)


@inline
def _take_turn(state: State, slot: int) -> None:
    seat, chosen = state.seat, 1 << slot
    if chosen & (state.row | 1 << DRAW):
        top = 1 << turn_up(state)
        from_row = chosen & state.row
        state.hands[seat] |= from_row if from_row else top
        state.row ^= from_row | top * (from_row != 0)
        state.known[seat] |= from_row
        state.hand_size[seat] += 1
        if _uncovers_market(state):
            _open_market(state)
            return
    elif slot == PROPOSE:
        _ask_for_vote(state, _left_of(state, seat))
        return
    else:
        _discard(state, slot)
        if chosen & CALAMITIES:
            state.struck = slot - FROST
            _strike_from(state, seat)
            return
    begin_turn(state, _left_of(state, seat))


@inline
def _discard(state: State, slot: int) -> None:
    card = 1 << slot & ~(1 << INSURANCE)
    state.insurance[state.seat] -= slot == INSURANCE
    state.compost |= card
    _remove(state, card)


# The refresh


@inline
def _ask_for_vote(state: State, seat: int) -> None:
    _ask(state, VOTE, seat, 1 << AGREE | 1 << REFUSE)


@inline
def _vote(state: State, slot: int) -> None:
    voter = _left_of(state, state.seat)
    if slot == AGREE and voter != state.active:
        _ask_for_vote(state, voter)
    elif slot == AGREE and _refresh_uncovers_market(state):
        _open_market(state)
    else:
        _ask_for_move(state, False)


def _refresh_uncovers_market(state: State) -> bool:
    state.compost |= state.row
    state.row = 0
    uncovered = False
    for _ in range(state.rules.row_size):
        state.row |= 1 << turn_up(state)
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
    exposed = produce(state.hands[seat], state.struck)
    _ask(state, CALAMITY, seat, exposed | _insurance_of(state, seat))


def _suffer(state: State, slot: int) -> None:
    _discard(state, slot)
    state.insurance_used[state.seat] += slot == INSURANCE
    seat = _left_of(state, state.seat)
    if seat == state.active:
        _end_calamity(state)
    else:
        _strike_from(state, seat)


def _end_calamity(state: State) -> None:
    state.struck = 0
    begin_turn(state, _left_of(state, state.active))


# A market


@inline
def _sellable(state: State, seat: int) -> int:
    """The set of seasons in which this seat holds a basket that it may sell."""
    hand, seventh_bits = state.hands[seat], 0x040040040040
    # Adding a full suit carries into the seventh bit just where the suit is not empty.
    paired = ((hand & FRUIT) + FRUIT) & ((hand >> 6 & FRUIT) + FRUIT) & seventh_bits
    seasons = (paired >> 6 | paired >> 17 | paired >> 28 | paired >> 39) & ALL_SEASONS
    return seasons & ~state.sold_seasons[seat] & ~state.barred


def _open_market(state: State) -> None:
    state.market_turn[state.markets_held] = state.turn
    sell_from(state, state.active)


def sell_from(state: State, seat: int) -> None:
    """Ask the first seat from this one on that has something to sell."""
    while not _sellable(state, seat):
        state.barred = 0
        seat = _left_of(state, seat)
        if seat == state.active:
            _close_market(state)
            return
    _ask(state, MARKET, seat, _sellable(state, seat) << FIRST_SALE | 1 << PASS)


def _trade(state: State, slot: int) -> None:
    seat = state.seat
    if slot == PASS:
        state.barred = ALL_SEASONS
    else:
        season = slot - FIRST_SALE
        one, other = best_fruit(state.hand, season), best_veg(state.hand, season)
        basket = 1 << fruit(season, one) | 1 << veg(season, other)
        _remove(state, basket)
        state.sold[seat] |= basket
        state.sold_seasons[seat] |= 1 << season
        state.sold_at[seat][season] = state.markets_held + 1
        state.sold_for[seat][season] = one + other
    sell_from(state, seat)


def _close_market(state: State) -> None:
    sold_out = False
    for seat in range(state.players):
        sold_out |= state.sold_seasons[seat] == ALL_SEASONS
    if state.markets_held == MARKETS - 1 or (sold_out and state.rules.early_end):
        state.markets_held += 1
        state.over = True
        _ask(state, OVER, state.active, 0)
    elif state.rules.insurance:
        _offer(state, state.active)
    else:
        _leave_market(state)


@inline
def _offer(state: State, seat: int) -> None:
    _ask(state, OFFER, seat, 1 << INSURE | 1 << PASS)


def _answer_offer(state: State, slot: int) -> None:
    seat = state.seat
    if slot == INSURE:
        state.insurance[seat] += 1
        state.insurance_taken[seat] += 1
    if slot == INSURE or _left_of(state, seat) == state.active:
        _leave_market(state)
    else:
        _offer(state, _left_of(state, seat))


def _leave_market(state: State) -> None:
    state.markets_held += 1
    begin_turn(state, _left_of(state, state.active))
