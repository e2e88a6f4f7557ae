"""All of Pom Pom's chance: a new deal, or a new deal of what a seat cannot see."""

from simulate.core.bits import count, each, has
from simulate.core.marks import inline
from simulate.core.rng import Rng, shuffle
from simulate.games.pompom.cards import CALAMITIES, CARD_COUNT, just, suits_in
from simulate.games.pompom.queries import cards_dealt, unseen
from simulate.games.pompom.rules import begin_turn, turn_up
from simulate.games.pompom.state import CUTS, MARKET_CARD, MARKETS, State

_MOST_REDRAWS = 20
_TIDY_BY = 49  # cards dealt


def deal(state: State, rng: Rng) -> None:
    for card in range(CARD_COUNT):
        state.pile[1 + card] = card
    shuffle(state.pile, 1, 1 + CARD_COUNT, rng)
    _add_markets(state, CARD_COUNT, 0, rng)
    for _ in range(state.rules.row_size):
        state.row |= just(turn_up(state))
    begin_turn(state, 0)


def deal_unseen(state: State, rng: Rng, inference: float) -> None:
    size = _shuffle_into_pile(state, unseen(state), rng)
    # Rivals tidy their hands as the end nears. This curve fits the hands of `expert`.
    tidiness = inference * min(1.0, (cards_dealt(state) / _TIDY_BY) ** 4)
    for seat in range(state.players):
        hand = state.hand if seat == state.seat else state.known[seat]
        for _ in range(state.hand_size[seat] - count(hand)):
            _prefer_useful(state, size, hand | state.sold[seat], tidiness, rng)
            hand |= just(state.pile[size])
            size -= 1
        state.hands[seat] = hand
    _add_markets_to_come(state, size, rng)


def deal_pile(state: State, rng: Rng) -> None:
    """Anew, from the unseen cards that are in no hand."""
    cards = unseen(state)
    for seat in range(state.players):
        cards &= ~state.hands[seat]
    _add_markets_to_come(state, _shuffle_into_pile(state, cards, rng), rng)


@inline
def _shuffle_into_pile(state: State, cards: int, rng: Rng) -> int:
    """They go to pile[1:]. Gives their number."""
    size = 0
    for card in each(cards):
        size += 1
        state.pile[size] = card
    shuffle(state.pile, 1, 1 + size, rng)
    return size


@inline
def _add_markets_to_come(state: State, size: int, rng: Rng) -> None:
    in_pile = state.pile_size - (CARD_COUNT - cards_dealt(state))
    if in_pile:
        _add_markets(state, size, MARKETS - in_pile, rng)


def _prefer_useful(state: State, top: int, held: int, chance: float, rng: Rng) -> None:
    """Players compost what they cannot sell, so put such a top card back, with this chance."""
    useless = CALAMITIES | suits_in(held)
    for _ in range(_MOST_REDRAWS):
        if not has(useless, state.pile[top]) or rng.random() >= chance:
            return
        other = 1 + rng.below(top)
        state.pile[top], state.pile[other] = state.pile[other], state.pile[top]


@inline
def _add_markets(state: State, size: int, first: int, rng: Rng) -> None:
    """Put the Market cards from number `first` on among the `size` cards at pile[1:]."""
    state.pile[0] = MARKET_CARD
    top = size
    jitter = state.rules.cut_jitter
    for market in range(MARKETS - 2, first - 1, -1):
        # No Market card lies on top: it would have been seen.
        already_dealt, markets_above = CARD_COUNT - size, market - first
        earliest = max(CUTS[market] - jitter, already_dealt + markets_above + 1)
        latest = max(CUTS[market] + jitter, earliest)  # a variant may have dealt past its place
        cut = earliest + rng.below(latest + 1 - earliest)
        place = CARD_COUNT - cut + MARKETS - 1 - market
        top += 1
        # The cards are in random order, so the one displaced may as well go on top.
        state.pile[top] = state.pile[place]
        state.pile[place] = MARKET_CARD
    state.pile_size = top + 1
