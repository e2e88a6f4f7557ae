"""What a variant of Pom Pom may do to the table, while keeping it whole."""

from simulate.core.bits import has
from simulate.games.pompom.cards import just
from simulate.games.pompom.rules import begin_turn, turn_up
from simulate.games.pompom.state import MARKET_CARD, TURN, State


def _next_card(state: State) -> int:
    """The pile's top card, taken so that no market opens."""
    card = turn_up(state)
    _cover_markets(state)
    if state.phase == TURN and state.may_propose:
        begin_turn(state, state.seat)  # the pile may now be too small for a refresh
    return card


def _cover_markets(state: State) -> None:
    """Sink each Market card until some other card lies directly on it."""
    top = state.pile_size - 1
    for place in range(top, -1, -1):
        is_covered = place < top and state.pile[place + 1] != MARKET_CARD
        if state.pile[place] == MARKET_CARD and not is_covered:
            below = place
            while state.pile[below] == MARKET_CARD:
                if below == 0:
                    raise ValueError("the pile has no card to spare")
                below -= 1
            state.pile[place], state.pile[below] = state.pile[below], MARKET_CARD


def deal_card(state: State, seat: int) -> None:
    """In a variant's rules: give a seat the pile's top card, unseen by the others."""
    state.hands[seat] |= just(_next_card(state))
    state.hand_size[seat] += 1


def leave_out(state: State, card: int) -> None:
    """In a variant's rules: put a card from the row or the pile on the compost."""
    if has(state.row, card):
        state.row = state.row & ~just(card) | just(_next_card(state))
    else:
        top, place = state.pile_size - 1, 0
        while state.pile[place] != card:
            if place == top:
                raise ValueError("this card is neither in the row nor in the pile")
            place += 1
        state.pile[top], state.pile[place] = card, state.pile[top]
        _next_card(state)
    state.compost |= just(card)


def offer_first_to(state: State, seat: int) -> None:
    """In a variant's rules, as the insurance comes on offer: ask this seat first, and go round."""
    state.seat = state.first_offered = seat
