"""All of Pompeji's chance: a new deal, or a new deal of what a seat cannot see."""

from simulate.core.rng import Rng, shuffle
from simulate.games.pompeji.state import (
    AD79,
    CARD,
    ERUPTION,
    HAND,
    MAX_BUILDING,
    OMEN_CARD,
    SET_ASIDE,
    TILE_KINDS,
    TOP_CARDS,
    Rules,
    State,
)


def deal(state: State, rng: Rng) -> None:
    rules = state.rules
    state.room, state.open, state.safe = rules.spaces, rules.city, rules.connected
    state.deck_size = TOP_CARDS + 1 + _under_ad79(rules)
    state.tiles_left = rules.tile_count
    state.bag = rules.tiles
    for seat in range(rules.players):
        state.supply[seat] = rules.pieces
    _deal_cards(state, -1, rng)
    _fill_bag(state, rng)
    state.phase = CARD


def deal_unseen(state: State, rng: Rng, inference: float) -> None:
    """Nothing is inferred from the cards that rivals have chosen to keep."""
    if not state.eruption_turn:
        _deal_cards(state, state.seat, rng)
    _fill_bag(state, rng)


def _under_ad79(rules: Rules) -> int:
    return rules.card_count - SET_ASIDE + rules.omens + 1


def _deal_cards(state: State, knowing_seat: int, rng: Rng) -> None:
    """Deal the deck, and every hand but that of `knowing_seat`, from the cards not yet seen."""
    rules, deck, hand = state.rules, state.deck, state.hand
    unseen = 0
    for card in range(1, MAX_BUILDING + 1):
        held = (hand[0] == card) + (hand[1] == card) + (hand[2] == card) + (hand[3] == card)
        for _ in range(rules.cards[card] - state.played[card] - held):
            deck[unseen] = card
            unseen += 1
    shuffle(deck, 0, unseen, rng)
    # Hands come off the far end, so that the deck is the same for any number of players.
    for seat in range(state.players):
        for slot in range(HAND):
            unseen -= int(seat != knowing_seat)
            state.hands[seat][slot] = hand[slot] if seat == knowing_seat else deck[unseen]

    _add_events(state, rng)


def _add_events(state: State, rng: Rng) -> None:
    """From the bottom: the lower deck with its Omens and the eruption, AD 79, and the top cards."""
    rules, deck = state.rules, state.deck
    lower = min(state.deck_size, _under_ad79(rules))
    omens = rules.omens - state.omens_drawn
    buildings = lower - 1 - omens
    for card in range(state.deck_size - lower - 2, -1, -1):
        deck[lower + 1 + card] = deck[buildings + card]
    deck[lower] = AD79
    for omen in range(omens):
        deck[buildings + omen] = OMEN_CARD
    shuffle(deck, 0, lower - 1, rng)
    place = rng.below(min(rules.eruption_window, lower - 1) + 1)
    deck[lower - 1] = deck[place]
    deck[place] = ERUPTION


def _fill_bag(state: State, rng: Rng) -> None:
    size = 0
    for kind in range(TILE_KINDS):
        for _ in range(state.bag[kind]):
            state.bag_order[size] = kind
            size += 1
    shuffle(state.bag_order, 0, size, rng)
