"""A card's numbers as rules: `mill.cost` is an option, with none written."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.compiler.reach import Reach, reach
from simulate.core.card_numbers import kept_table, table_of
from simulate.core.errors import InputError, nearest, unknown
from simulate.core.settings import Setting
from simulate.kit.card_descriptions import MAX_CARDS, Description
from simulate.kit.cards import (
    Attribute,
    Cards,
    as_played,
    block_of,
    copies_of,
    descriptions_of,
    doubts_of,
    key_of,
    numbers_of,
)
from simulate.kit.names import folded, identifier, names_of

COPIES = "copies"
_LARGEST = 10**15  # so that sums of a few numbers cannot overflow
_REACH = 3  # either way, for a number that is varied with no range
_MOST_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class CardNumber(Setting):
    """One attribute of one card. Its default is what is written."""

    cards: Cards
    card: int
    attribute: str

    @property
    def row(self) -> Attribute:
        return numbers_of(self.cards)[self.attribute]

    def near(self, now: int) -> list[int]:
        """It goes below 0 only in an attribute that has such numbers."""
        is_signed = self.attribute != COPIES and min(now, *self.row.as_written()) < 0
        return [n for n in range(now - _REACH, now + _REACH + 1) if n >= 0 or is_signed]


class CardRules:
    """The sets of cards that a game has, by what its author calls them.

    `rules` has all that the author's functions reach.
    """

    def __init__(self, titles: Mapping[Cards, str], rules: Reach) -> None:
        self.sets, self.titles, self.rules = tuple(titles), titles, rules
        rows = (row for cards in self.sets for row in numbers_of(cards).values())
        self.read_with_game = {read for row in rows for read in row.early_reads}

    # Names

    @cached_property
    def _spellings(self) -> dict[Cards, list[str]]:
        """Each card as in code, unless another is spelt so too, as +1 and -1 are."""
        found = {}
        for cards in self.sets:
            times = Counter(map(identifier, names_of(cards)))
            found[cards] = [
                word if (word := identifier(name)) and times[word] == 1 and name[0] != "-" else name
                for name in names_of(cards)
            ]
        return found

    @cached_property
    def _indexes(self) -> dict[Callable[[str], str], dict[str, list[tuple[Cards, int]]]]:
        """The cards by their names, in ever more forgiving spellings."""
        indexes: dict[Any, dict[str, list[tuple[Cards, int]]]] = {}
        for plain in str.lower, folded, identifier, _run_together:
            index = indexes[plain] = {}
            for cards in self.sets:
                for card, name in enumerate(names_of(cards)):
                    index.setdefault(plain(name), []).append((cards, card))
        return indexes

    def _cards_called(self, text: str) -> list[tuple[Cards, int]]:
        """A set's name may come first, as in SHOP.mill."""
        title, _, rest = text.partition(".")
        within = [cards for cards in self.sets if self.titles[cards].lower() == title.lower()]
        for name, sets in (text.strip(), self.sets), (rest.strip(), within):
            for plain, index in self._indexes.items():
                called = index.get(plain(name), []) if plain(name) else []
                if found := [(cards, card) for cards, card in called if cards in sets]:
                    return found
        return []

    def key(self, cards: Cards, card: int, attribute: str) -> str:
        """The option's name, as in mill.cost."""
        word = self._spellings[cards][card]
        others = self._cards_called(word) if len(self.sets) > 1 else []
        is_shared = any(c is not cards and attribute in numbers_of(c) for c, _ in others)
        return f"{self.titles[cards]}.{word}.{attribute}" if is_shared else f"{word}.{attribute}"

    def has_card(self, name: str) -> bool:
        """Whether an option's name is that of a card, a dot, and more."""
        return bool(self._cards_called(name.strip().rpartition(".")[0]))

    def has_attribute(self, name: str) -> bool:
        return any(identifier(name) in numbers_of(cards) for cards in self.sets)

    def _number(self, cards: Cards, card: int, attribute: str) -> CardNumber:
        written = numbers_of(cards)[attribute].as_written()[card]
        low, high = (0, MAX_CARDS) if attribute == COPIES else (-_LARGEST, _LARGEST)
        return CardNumber(
            self.key(cards, card, attribute),
            written,
            low,
            high,
            help=f"the {attribute.replace('_', ' ')} of {names_of(cards)[card]}",
            cards=cards,
            card=card,
            attribute=attribute,
        )

    def number(self, name: str) -> CardNumber:
        """As it is typed: Old Mill.Cost, or old-mill.cost."""
        card_text, _, typed = name.strip().rpartition(".")
        attribute = identifier(typed) or typed
        if not (called := self._cards_called(card_text)):
            raise InputError(f"There is no card {card_text!r}, in {name}. {self.hint(name)}")
        found = [self._number(c, n, attribute) for c, n in called if attribute in numbers_of(c)]
        if not found:
            raise InputError(_why_no_number(*called[0], attribute))
        if len(found) > 1:
            raise InputError(f"{name} could be {' or '.join(n.name for n in found)}. Write which.")
        return found[0]

    def matching(self, name: str) -> list[CardNumber]:
        """As `number`, but *.cost stands for the cost of every card."""
        card, _, attribute = name.strip().rpartition(".")
        if card != "*" or self.has_card(name):
            return [self.number(name)]
        attribute = identifier(attribute) or attribute
        if not (sets := [cards for cards in self.sets if attribute in numbers_of(cards)]):
            raise unknown(
                "number of the cards:", attribute, (a for c in self.sets for a in numbers_of(c))
            )
        return [self._number(cards, card, attribute) for cards in sets for card in cards]

    def without_its_dot(self, name: str) -> str | None:
        """The option that mill_cost, "mill cost" or just mill is a slip for."""
        for cards, card in self._cards_called(name):
            usual = (attribute for attribute in numbers_of(cards) if attribute != COPIES)
            return self.key(cards, card, next(usual, COPIES))
        word = identifier(name)
        for cards in self.sets:
            for attribute in numbers_of(cards):
                if word.endswith(f"_{attribute}") and self._cards_called(
                    start := word[: -len(attribute) - 1]
                ):
                    return f"{start}.{attribute}"
        return None

    def hint(self, name: str) -> str:
        """For an option whose card is not known."""
        card, _, attribute = name.strip().rpartition(".")
        words = [word for spellings in self._spellings.values() for word in spellings]
        if meant := nearest(identifier(card), words):
            return f"Did you mean '{meant}.{attribute}'?"
        if self._cards_called(attribute):
            return f"The card comes first: {attribute}.{card}."
        more = ", and others" if len(words) > _MOST_LISTED else ""
        return f"The cards are {', '.join(words[:_MOST_LISTED])}{more}."

    def changes(self, given: Mapping[str, Any]) -> list[tuple[CardNumber, Any]]:
        """Of a set-up's options, those that give a card another number than is written."""
        numbers = ((self.number(n), v) for n, v in given.items() if self.has_card(n))
        return [(number, value) for number, value in numbers if value != number.default]

    # Tables

    def table(self, given: Mapping[str, Any]) -> NDArray[np.int64]:
        """A new table of all the numbers under these options."""
        blocks = {key_of(cards): bytearray(block_of(cards)) for cards in self.sets}
        for number, value in self.changes(given):
            row = number.row
            assert row.place
            key, offset = row.place
            np.frombuffer(blocks[key], row._kind.item.dtype, len(row), offset)[number.card] = value
        return np.frombuffer(table_of({k: bytes(b) for k, b in blocks.items()}), np.int64).copy()

    def start_values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """For the fields of a set-up's start."""
        if not self.changes(given):
            return {}
        return {"_card_numbers": kept_table(self.table(given).tobytes())}

    def described(self, cards: Cards, given: Mapping[str, Any]) -> list[Description]:
        table = self.table(given)
        return descriptions_of(as_played(cards, table.ctypes.data))

    def totals(self, most: Iterable[tuple[CardNumber, int]]) -> dict[Cards, int]:
        """Of the sets that grow: how many cards they have, with so many copies of some."""
        copies = {cards: [*copies_of(cards)] for cards in self.sets}
        for number, value in most:
            copies[number.cards][number.card] = max(copies[number.cards][number.card], value)
        totals = {cards: sum(n) for cards, n in copies.items() if sum(n) > sum(copies_of(cards))}
        if too_many := [total for total in totals.values() if total > MAX_CARDS]:
            raise InputError(f"That makes {too_many[0]:,} cards, and the limit is {MAX_CARDS:,}.")
        return totals


def card_rules_of(
    declared: Iterable[object], modules: Sequence[Mapping[str, Any]], functions: tuple[Any, ...]
) -> CardRules:
    """Of the Cards among `declared`, those that the functions read, and those in the modules."""
    rules = reach(functions, into_libraries=False)
    named = {id(value): name for module in modules for name, value in module.items()}
    in_use = (*declared, *(row.cards for row in rules.rows))
    in_files = (value for module in modules for value in module.values())
    sets = dict.fromkeys(value for value in (*in_use, *in_files) if isinstance(value, Cards))
    return CardRules({c: named.get(id(c), f"cards{n}") for n, c in enumerate(sets, 1)}, rules)


def _run_together(name: str) -> str:
    return identifier(name).replace("_", "")


def _why_no_number(cards: Cards, card: int, attribute: str) -> str:
    name, numbers = names_of(cards)[card], [*numbers_of(cards)]
    if doubt := doubts_of(cards).get(attribute):
        return f"{doubt} So no rule can change {attribute}, until each cell is a plain number."
    if attribute in descriptions_of(cards)[card]:
        problem = f"The {attribute} of {name} is a word, and a rule changes only numbers."
    else:
        problem = f"{name} has no {attribute!r}."
        if meant := nearest(attribute, numbers):
            return f"{problem} Did you mean {meant!r}?"
    return f"{problem} Its numbers are: {', '.join(numbers)}."
