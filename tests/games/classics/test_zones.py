"""Zones take short cuts for the classics' speed, and must still act as lists do."""

import random

import pytest

from simulate.core.records import ReadOnlyError
from simulate.games.classics import hearts
from tests.games.suite import match_of, writable_copy


def test_a_zone_acts_as_a_list_and_leaves_no_trace_of_a_card():
    start = match_of("hearts", ["random"]).setup.start
    zone, chance, cards = writable_copy(hearts.game.GAME, start).trick, random.Random(1), []
    empty = bytes(zone)
    for _ in range(52):
        cards.append(chance.randrange(9))
        zone.add(cards[-1])
    while cards:
        with pytest.raises(ValueError, match="card number 9 is not in this zone"):
            zone.remove(9)
        card = chance.choice(cards)
        assert zone.index(card) == cards.index(card)
        zone.remove(card)
        cards.remove(card)
        assert zone.draw() == cards.pop()
        assert list(zone) == cards
    assert bytes(zone) == empty


def test_a_read_only_zone_stays_as_it_is():
    start = match_of("hearts", ["random"]).setup.start
    deck = hearts.game.GAME.state._with_memories(bytes(start), b"").deck
    for change in (deck.draw, lambda: deck.pop(3), lambda: deck.remove(3)):
        with pytest.raises(ReadOnlyError):
            change()
    assert list(deck) == list(range(52))
