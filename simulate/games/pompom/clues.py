"""How well a hand would explain what a rival has done.

A player who leaves a 6 in the row probably holds that suit, and one who draws has little to
compost. Each such *clue* is a number, and their weighted sum is the log of the hand's odds.
"""

from typing import Any

from simulate.core.bits import count, either, has
from simulate.core.marks import inline
from simulate.games.pompom.actions import DRAW, PROPOSE
from simulate.games.pompom.cards import (
    CALAMITIES,
    PRODUCE,
    SEASONS,
    beaten_by,
    calamity,
    just,
    most_valuable,
    partners,
    produce,
    suits_in,
    value_of,
    worth,
)
from simulate.games.pompom.history import is_on_record, last_turn, row_in, slot_in
from simulate.games.pompom.queries import useful_among
from simulate.games.pompom.state import MARKET, MARKETS, OFFER, View

_STAGES = 6  # see `_stage_at`
_MOVES = 4
_DREW, _TOOK, _COMPOSTED, _STRUCK = range(_MOVES)
_DRAWS = 4  # since a turn: 0 to 3 or more. The more there are, the less of the hand was held then.
_OF_HAND, _OF_TURN = 24, 16  # clues
# First come a hand's clues, then the same for a position without a history, and then the turns'.
_FIRST_WITHOUT_HISTORY, _FIRST_OF_TURNS = _STAGES * _OF_HAND, 2 * _STAGES * _OF_HAND
CLUES = _FIRST_OF_TURNS + _STAGES * _MOVES * _DRAWS * _OF_TURN


@inline
def _stage_at(view: View, turn: int, cards_left: int) -> int:
    """Before each of the first two markets; then over 3, 3, 2 and 1 rounds from the end."""
    for market in range(MARKETS - 1):
        if market >= view.markets_held or turn <= view.market_turn[market]:
            return market
    return _STAGES - 1 - min(max(cards_left - 1, 0) // view.players, 3)


@inline
def _best(cards: int) -> int:
    return value_of(most_valuable(cards))


def weigh_hand(view: View, seat: int, hand: int, weigh: Any) -> None:
    """Call `weigh(clue, value)` for all clues, supposing that this seat holds this hand."""
    cards_left = view.pile_size - (MARKETS - view.markets_held)
    first = _OF_HAND * _stage_at(view, view.turn + 1, cards_left)
    has_history = is_on_record(view, max(view.turn - 2 * view.players, 1))
    first += 0 if has_history else _FIRST_WITHOUT_HISTORY
    _weigh_cards(view, seat, hand, has_history, weigh, first)
    if has_history:
        _weigh_turns(view, seat, hand, weigh, cards_left)


@inline
def _weigh_turns(view: View, seat: int, hand: int, weigh: Any, cards_left: int) -> None:
    """Go back through the seat's turns, undoing each. What it drew cannot be told apart."""
    sold, draws = view.sold[seat], 0
    turn = view.turn - (view.active - seat) % view.players
    turn -= view.players * (turn > last_turn(view))
    while is_on_record(view, turn):
        row, slot = row_in(view, turn), slot_in(view, turn)
        if slot != PROPOSE:
            hand, sold = _before_sales(view, seat, turn, hand, sold)
            move = either(has(CALAMITIES, slot), _STRUCK, _COMPOSTED)
            move = either(slot == DRAW, _DREW, either(has(row, slot), _TOOK, move))
            card = just(slot) & (PRODUCE | CALAMITIES)
            hand, draws = either(move == _TOOK, hand & ~card, hand | card), draws + (move == _DREW)
            # About two turns in three use up a card.
            stage = _stage_at(view, turn, cards_left + 2 * (view.turn - turn) // 3)
            kind = (stage * _MOVES + move) * _DRAWS + min(draws, _DRAWS - 1)
            _weigh_turn(row, card, hand, sold, weigh, _FIRST_OF_TURNS + kind * _OF_TURN)
        turn -= view.players


@inline
def _before_sales(view: View, seat: int, turn: int, hand: int, sold: int) -> tuple[int, int]:
    """Put back the baskets that were sold after this turn."""
    for season in range(len(SEASONS)):
        market = view.sold_at[seat][season]
        is_later = market > 0 and view.market_turn[max(market - 1, 0)] >= turn
        basket = either(is_later, produce(sold, season), 0)
        hand, sold = hand | basket, sold & ~basket
    return hand, sold


@inline
def _weigh_turn(row: int, card: int, hand: int, sold: int, weigh: Any, first: int) -> None:
    """`card` is the set of the one that was taken or composted."""
    others, useful = hand & ~card, useful_among(hand, sold)
    held, paired = suits_in(hand), partners(hand)
    passed = row & ~card & PRODUCE & ~(beaten_by(hand) | suits_in(sold))
    completes, starts = _best(passed & paired & ~held), _best(passed & ~paired & ~held)
    dead, lone = _best(others & ~useful), _best(others & useful & ~paired)
    value, is_best = worth(card), card & ~beaten_by(others) & ~suits_in(sold) != 0
    has_spare, has_partner = card & suits_in(others) != 0, card & paired != 0
    clues = (
        int(completes > 0),
        completes,
        int(starts > 0),
        starts,
        _best(passed & held),
        int(dead > 0),
        dead,
        lone,
        int(others & CALAMITIES != 0),
        count(useful & paired),
        int(not is_best),
        int(is_best & has_spare),
        int(is_best & has_partner),
        value * (is_best & has_partner),
        value * has_spare,
        int(dead > value),
    )
    for index in range(_OF_TURN):
        weigh(first + index, clues[index])


@inline
def _weigh_cards(
    view: View, seat: int, hand: int, has_history: bool, weigh: Any, first: int
) -> None:
    """Without a history, the numbers of the turns may be made up too."""
    known, sold = view.known[seat], view.sold[seat]
    drawn, useful = hand & ~known, useful_among(hand, sold)
    dead, baskets = hand & PRODUCE & ~useful, useful & partners(useful)
    lone, chores = useful & ~baskets, count(dead) + count(hand & CALAMITIES)
    points, ready = 2 * worth(baskets) - worth(hand), count(baskets | sold) // 2
    threatened = 0
    for season in range(len(SEASONS)):
        threatened |= either(has(hand, calamity(season)), produce(useful, season), 0)
    wanted = PRODUCE & ~(beaten_by(hand) | suits_in(sold))
    since_market = view.turn - view.market_turn[max(view.markets_held - 1, 0)]
    clues = (
        count(dead & drawn),
        worth(dead & drawn),
        count(dead & known),
        worth(dead & known),
        count(lone & drawn),
        worth(lone & drawn),
        count(lone & known),
        worth(lone & known),
        worth(baskets & drawn),
        count(baskets & drawn & partners(drawn)),
        count(drawn & CALAMITIES),
        count(threatened),
        int(chores > 0),
        int(chores > 1),
        int(ready == 4),
        int(ready >= 3),
        count(dead & drawn & suits_in(sold)),
        count(view.compost & beaten_by(useful & drawn)),
        count(view.compost & wanted),
        worth(view.compost & wanted),
        points * count(drawn) // 4,
        points * (view.turn // view.players - count(hand | sold)) // 4 * has_history,
        count(baskets) * _has_traded(view, seat),
        count(baskets) * (since_market <= view.players) * has_history,
    )
    for index in range(_OF_HAND):
        weigh(first + index, clues[index])


@inline
def _has_traded(view: View, seat: int) -> bool:
    """Whether this seat has had its chance to sell at the market under way."""
    is_before = (seat - view.active) % view.players < (view.seat - view.active) % view.players
    return view.phase == OFFER or (view.phase == MARKET and is_before)
