"""The bit tricks, against their plain meanings."""

from hypothesis import given, settings
from hypothesis import strategies as st

from simulate import pompom
from simulate.games.pompom.cards import beaten_by

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
hands = st.sets(st.integers(0, 51), max_size=20)


def mask(cards):
    return sum(1 << card for card in cards)


@seeded
@given(hands)
def test_sets_of_produce(hand):
    held = {card for card in hand if card < 48}
    suits, values = {card // 6 for card in held}, [card % 6 + 1 for card in held]
    assert pompom.worth(mask(hand)) == sum(values)
    assert pompom.suits_in(mask(hand)) == mask(c for c in range(48) if c // 6 in suits)
    assert pompom.partners(mask(hand)) == mask(c for c in range(48) if c // 6 ^ 1 in suits)
    lower = (c for c in range(48) if any(c < o and c // 6 == o // 6 for o in held))
    assert beaten_by(mask(hand)) == mask(lower)
    assert pompom.value_of(pompom.most_valuable(mask(hand))) == max(values, default=0)
    assert pompom.value_of(pompom.least_valuable(mask(hand))) == min(values, default=0)


@seeded
@given(hands, st.integers(-3, 7))
def test_basket_value_is_safe_for_any_season(hand, season):
    fruit, veg = ([c % 6 + 1 for c in hand if c < 48 and c // 6 == 2 * season + k] for k in (0, 1))
    expected = max(fruit) + max(veg) if fruit and veg else 0
    assert pompom.basket_value(mask(hand), season) == expected
