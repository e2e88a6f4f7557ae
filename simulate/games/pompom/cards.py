"""The cards, and sets of them as bit masks.

Produce is card 12 * season + 6 * is_vegetable + value - 1. A *suit* is the six fruit or the six
vegetables of one season. The calamities are cards 48 to 51, in the order of their seasons.
"""

from simulate.core.bits import count, either, highest, known_below, lowest
from simulate.core.marks import inline

SPRING, SUMMER, AUTUMN, WINTER = SEASONS = (0, 1, 2, 3)
FROST, DROUGHT, HAIL, VOLE = 48, 49, 50, 51
INSURANCE = 52
CARD_COUNT = 52
ALL_SEASONS = 0b1111

PRODUCE = (1 << 48) - 1
CALAMITIES = 0b1111 << FROST
_ONES = 0x041041041041  # the 1 of each suit
_SPRING = 0xFFF
_CARRY_BITS = 0x040040040040  # the bit above each suit of fruit
FRUIT = 0x001001001001 * 0b111111
VEGETABLES = FRUIT << 6


@inline
def just(member: int) -> int:
    """The set of one card, slot or season: `only`, but in 64 bits."""
    return 1 << member


@inline
def just_if(condition: bool, member: int) -> int:
    return int(condition) << member


def fruit(season: int, value: int) -> int:
    """The fruit card of this season and value."""
    return 12 * season + value - 1


def veg(season: int, value: int) -> int:
    """The vegetable card of this season and value."""
    return 12 * season + value + 5


def calamity(season: int) -> int:
    """The calamity card that strikes this season."""
    return FROST + season


def season_of(card: int) -> int:
    """The season that a produce card belongs to, or that a calamity strikes."""
    return either(card < FROST, card // 12, card - FROST)


def value_of(card: int) -> int:
    """1 to 6 for produce, 0 for anything else."""
    return either(0 <= card < FROST, known_below(card, 64) % 6 + 1, 0)


def produce(cards: int, season: int) -> int:
    """Those of `cards` that are this season's fruit or vegetables."""
    of_season = _SPRING << 12 * (season & 3)
    return either(0 <= season < 4, cards & of_season, 0)


def best_fruit(cards: int, season: int) -> int:
    """The highest value among this season's fruit in `cards`, or 0."""
    return highest(produce(cards, season) >> 12 * (season & 3) & 0b111111) + 1


def best_veg(cards: int, season: int) -> int:
    """The highest value among this season's vegetables in `cards`, or 0."""
    return highest(produce(cards, season) >> 12 * (season & 3) + 6) + 1


def basket_value(cards: int, season: int) -> int:
    """What this season's best basket in `cards` sells for, or 0 if there is none."""
    best, other = best_fruit(cards, season), best_veg(cards, season)
    return either(best * other > 0, best + other, 0)


@inline
def best_basket(cards: int, season: int) -> int:
    """The highest fruit and the highest vegetable of a season in which `cards` has both."""
    return just(fruit(season, best_fruit(cards, season))) | just(
        veg(season, best_veg(cards, season))
    )


@inline
def basket_seasons(cards: int) -> int:
    """The set of seasons in which `cards` has both a fruit and a vegetable."""
    # Adding a full suit carries into the seventh bit just where the suit is not empty.
    paired = ((cards & FRUIT) + FRUIT) & ((cards >> 6 & FRUIT) + FRUIT) & _CARRY_BITS
    # Gather bits 6, 18, 30 and 42 into bits 0 to 3.
    return (paired >> 6 | paired >> 17 | paired >> 28 | paired >> 39) & ALL_SEASONS


def worth(cards: int) -> int:
    """The total value of the produce in `cards`."""
    # The cards whose value has the binary digit 1, 2 or 4.
    odd, twos, fours = _ONES * 0b010101, _ONES * 0b100110, _ONES * 0b111000
    return count(cards & odd) + 2 * count(cards & twos) + 4 * count(cards & fours)


def beaten_by(cards: int) -> int:
    """All produce that is lower than some card of its suit in `cards`."""
    below = (cards & PRODUCE) >> 1 & _ONES * 0b011111
    below |= below >> 1 & _ONES * 0b011111
    below |= below >> 2 & _ONES * 0b001111
    return below | below >> 4 & _ONES * 0b000011


def suits_in(cards: int) -> int:
    """All produce of each suit that has a card in `cards`."""
    return ((cards | beaten_by(cards)) & _ONES) * 0b111111


def partners(cards: int) -> int:
    """All produce that would make a basket with one of `cards`."""
    suits = suits_in(cards)
    return (suits & FRUIT) << 6 | (suits & VEGETABLES) >> 6


def _values_in(cards: int) -> int:
    folded = cards & PRODUCE
    folded |= folded >> 24
    folded |= folded >> 12
    return (folded | folded >> 6) & 0b111111


def most_valuable(cards: int) -> int:
    """The produce card of the highest value in `cards`, or -1."""
    return lowest(cards & _ONES << highest(_values_in(cards) | 1))


def least_valuable(cards: int) -> int:
    """The produce card of the lowest value in `cards`, or -1."""
    return lowest(cards & _ONES << lowest(_values_in(cards) | 0b100000))
