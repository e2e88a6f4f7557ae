"""Actions as ints.

`view.legal` is a set of *slots*: one for each card and season, and one for each plain word. An
action is its slot plus a verb, so that `take(card)` never passes for `compost(card)`.
"""

from simulate.core.bits import count, either, has, known_below, nth
from simulate.core.marks import inline
from simulate.games.pompom.cards import FROST, INSURANCE, just
from simulate.games.pompom.state import CALAMITY, MARKET, TURN, View

FIRST_SALE = 53
DRAW, PROPOSE, AGREE, REFUSE, INSURE, PASS = 57, 58, 59, 60, 61, 62
SLOT = 63
_FROM_ROW = 128
_VERB = 256
TAKE, COMPOST, LOSE = _VERB * TURN + _FROM_ROW, _VERB * TURN, _VERB * CALAMITY
SELL = _VERB * MARKET + FIRST_SALE
ACTION_COUNT = SELL + 4
EVERY_ACTION = (
    *range(DRAW, PASS + 1),
    *range(COMPOST, COMPOST + INSURANCE + 1),
    *range(TAKE, TAKE + INSURANCE),
    *range(LOSE, LOSE + FROST),
    LOSE + INSURANCE,
    *range(SELL, ACTION_COUNT),
)


def take(card: int) -> int:
    """Take this card from the row."""
    return TAKE + card


def compost(card: int) -> int:
    """Discard this card, or INSURANCE, from the hand."""
    return COMPOST + card


def lose(card: int) -> int:
    """Give up this card, or INSURANCE, to a calamity."""
    return LOSE + card


def sell(season: int) -> int:
    """Sell this season's best basket."""
    return SELL + season


def taken(action: int) -> int:
    """The card that this action takes from the row, or -1."""
    return action - TAKE if 0 <= action - TAKE < INSURANCE else -1


def discarded(action: int) -> int:
    """The card, or INSURANCE, that this action composts or loses, or -1."""
    discards = 0 <= action - COMPOST <= INSURANCE or 0 <= action - LOSE <= INSURANCE
    return action & SLOT if discards else -1


def season_sold(action: int) -> int:
    """The season that this action sells, or -1."""
    return action - SELL if 0 <= action - SELL < 4 else -1


@inline
def slot_of(action: int) -> int:
    return action & SLOT


@inline
def sales(seasons: int) -> int:
    """The slots that sell a set of seasons."""
    return seasons << FIRST_SALE


@inline
def season_in(slot: int) -> int:
    return slot - FIRST_SALE


@inline
def _action_in(view: View, slot: int) -> int:
    """A word stands for itself. Other slots get the phase's verb, and a mark if in the row."""
    verb = _VERB * view.phase | _FROM_ROW * has(view.row, slot)
    return slot | either(slot < DRAW, verb, 0)


def count_legal(view: View) -> int:
    """How many actions are legal."""
    return count(view.legal)


@inline
def nth_legal(view: View, index: int) -> int:
    """Legal action number `index`, from 0: those on cards in card order, sales, then the rest."""
    slot = nth(view.legal, index)
    if slot < 0:
        raise IndexError("nth_legal(view, i) needs i from 0 to count_legal(view) - 1")
    return _action_in(view, known_below(slot, 64))


@inline
def is_legal(view: View, action: int) -> bool:
    """Whether this action may be played now."""
    return has(view.legal, action & SLOT) & (action == _action_in(view, action & SLOT))


@inline
def forbid_all(view: View) -> None:
    view.legal = 0


@inline
def allow_slots(view: View, slots: int) -> None:
    view.legal |= slots


def allow(view: View, action: int) -> None:
    if action != _action_in(view, slot_of(action)):
        raise ValueError("this action does not belong to this phase, or to where its card is")
    view.legal |= just(slot_of(action))


def forbid(view: View, action: int) -> None:
    view.legal &= ~just(slot_of(action))
