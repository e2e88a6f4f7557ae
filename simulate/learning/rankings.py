"""Finding the suits and ranks of a game's cards, whatever its author calls them."""

import re
from dataclasses import dataclass
from itertools import permutations

from simulate.kit.cards import Cards, descriptions_of, numbers_of
from simulate.kit.names import Names

UNRANKED = -1
_FEWEST_NUMBERS = 15  # of a deck without suits; a smaller one is soon learned card by card
_REGULAR = 0.75  # the share of the cards that must have a place of their own, and of places filled


@dataclass(frozen=True)
class Ranking:
    """By card. Suits and ranks count from 0, and a joker or the like is UNRANKED in both."""

    suits: tuple[int, ...]
    ranks: tuple[int, ...]
    suit_names: Names | None  # if it has them, a field of these Names may name a suit

    def fills_grid(self, fewest_suits: int, fewest_ranks: int) -> bool:
        places = set(zip(self.suits, self.ranks, strict=True)) - {(UNRANKED, UNRANKED)}
        suits, ranks = len({suit for suit, _ in places}), len({rank for _, rank in places})
        is_full = len(places) >= _REGULAR * max(len(self.suits), suits * ranks)
        return is_full and suits >= fewest_suits and ranks >= fewest_ranks


def _names_of_attribute(cards: Cards, attribute: str) -> Names | None:
    return getattr(vars(cards).get(attribute), "names", None)


def _columns(cards: Cards) -> dict[str, list[int]]:
    """Each attribute's values as their places in its order: by size, by Names, or as listed."""
    rows, columns = descriptions_of(cards), {}
    for name in dict.fromkeys(key for row in rows for key in row if key not in ("name", "copies")):
        cells = [row.get(name) for row in rows]
        if _names_of_attribute(cards, name):
            columns[name] = [max(number, UNRANKED) for number in vars(cards)[name]]
            continue
        given = [cell for cell in cells if cell is not None]
        values = dict.fromkeys(sorted(given) if name in numbers_of(cards) else given)
        places = {value: place for place, value in enumerate(values)}
        columns[name] = [places.get(cell, UNRANKED) for cell in cells]
    return columns


def _is_on_the_face(cards: Cards, attribute: str) -> bool:
    """Whether the cards go by this number. A designer's serial numbers rank nothing."""
    rows = [row for row in descriptions_of(cards) if row.get(attribute) is not None]
    return all(str(row[attribute]) in re.findall(r"\d+", row["name"]) for row in rows)


def _ranking(suits: list[int], ranks: list[int], suit_names: Names | None) -> Ranking:
    pairs = zip(suits, ranks, strict=True)
    places = [(UNRANKED, UNRANKED) if UNRANKED in pair else pair for pair in pairs]
    return Ranking(tuple(suit for suit, _ in places), tuple(rank for _, rank in places), suit_names)


def ranking_of(cards: Cards) -> Ranking | None:
    """Two attributes that lay the cards out in a grid, or else the number that they go by.

    The rank is a number rather than a word, and otherwise the attribute with more values.
    """
    columns, numbers = _columns(cards), numbers_of(cards)
    by_preference = sorted(columns, key=lambda name: (name not in numbers, -max(columns[name])))
    for rank, suit in permutations(by_preference, 2):
        found = _ranking(columns[suit], columns[rank], _names_of_attribute(cards, suit))
        if found.fills_grid(fewest_suits=2, fewest_ranks=3):
            return found
    for rank in by_preference:
        found = _ranking([0] * len(cards), columns[rank], None)
        if found.fills_grid(1, _FEWEST_NUMBERS) and _is_on_the_face(cards, rank):
            return found
    return None
