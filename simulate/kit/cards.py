"""A game's cards, tiles or tokens: each kind has a number, a name, copies and attributes."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from simulate.core.errors import InputError
from simulate.core.kinds import BOOL, FLOAT, INT64, Repeated, Scalar
from simulate.core.records import ConstantRow, from_bytes
from simulate.kit.card_files import read_card_file
from simulate.kit.names import EMPTY, Names, identifier, names_of

MAX_CARDS = 2000
Description = dict[str, Any]  # of one kind of card: its name, copies and attributes


class Cards(Names):
    """A card is a number from 0, and `CARDS.cost[card]` is one of its attributes.

    Cards(range(3, 36))                                named "3" to "35", with a `value`
    Cards({"guard": 5, "priest": 2})                   so many copies of each; `CARDS.guard`
    Cards([{"name": "farm", "cost": 2, "copies": 4}])  any attributes
    Cards(rank=range(1, 14), suit=Suit, copies=2)      one for each combination

    A word in an attribute is compared by its name, as in `CARDS.colour[card] == CARDS.red`. To
    use it as an index, give the attribute's Names as a keyword: `Cards(rows, colour=Colour)`.
    """

    def __init__(self, cards: Any = None, /, *, copies: int = 1, **attributes: Any) -> None:
        rows = _combinations(attributes, copies) if cards is None else _descriptions(cards)
        rows = [{"copies": copies} | row for row in rows]
        super().__init__([row["name"] for row in rows])
        self._rows = rows
        self._copies = tuple(_copies_of(row) for row in rows)
        if not 1 <= sum(self._copies) <= MAX_CARDS:
            raise InputError(f"A game takes 1 to {MAX_CARDS:,} cards, not {sum(self._copies):,}.")
        words = dict(self._numbers)
        columns = dict.fromkeys(key for row in rows for key in row if key != "name")
        tables = {}
        for column in columns:
            given = attributes.get(column)
            cells = [row.get(column) for row in rows]
            tables[column] = _table(
                column, cells, given if isinstance(given, Names) else None, words
            )
        named = {identifier(word): number for word, number in words.items() if number >= len(self)}
        vars(self).update({word: n for word, n in named.items() if word.isidentifier()} | tables)

    @classmethod
    def from_csv(cls, path: str | Path, **attributes: Names) -> "Cards":
        """A card in each row, under a row of headings. The path starts from the game's file."""
        beside = Path(sys._getframe(1).f_globals.get("__file__", "game.py")).parent
        return cls(
            read_card_file(beside / Path(path).expanduser(), str(path)), copies=1, **attributes
        )

    def __getattr__(self, name: str) -> Any:
        return super().__getattr__(name)


def _combinations(attributes: Mapping[str, Any], copies: int) -> list[Description]:
    """A value that is listed several times gives so many copies."""
    if not attributes:
        raise InputError("Cards needs a list of cards, or attributes to combine.")
    values = [names_of(v) if isinstance(v, Names) else tuple(v) for v in attributes.values()]
    if np.prod([float(len(options)) for options in values]) > MAX_CARDS:
        raise InputError(f"That makes more than the limit of {MAX_CARDS:,} cards.")
    return [
        {"name": "-".join(map(str, chosen)), "copies": copies if times == 1 else copies * times}
        | dict(zip(attributes, chosen, strict=True))
        for chosen, times in Counter(product(*values)).items()
    ]


def _descriptions(cards: Any) -> list[Description]:
    if isinstance(cards, Mapping):
        return [
            _described(name) | (dict(more) if isinstance(more, Mapping) else {"copies": more})
            for name, more in cards.items()
        ]
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise InputError(f"Cards takes a list or a dict, not {cards!r}. For a file: Cards.from_csv")
    rows: list[Description] = []
    for card in names_of(cards) if isinstance(cards, Names) else cards:
        row = _described(card)
        twin = next((r for r in rows if r | {"copies": 0} == row | {"copies": 0}), None)
        if twin:  # listed once for each copy
            twin["copies"] = twin.get("copies", 1) + row.get("copies", 1)
        else:
            rows.append(row)
    return rows


def _described(card: Any) -> Description:
    if not isinstance(card, Mapping):
        return {"name": card} if isinstance(card, str) else {"name": str(card), "value": card}
    row = {identifier(str(key)): value for key, value in card.items()}
    shown = (str(value) for key, value in row.items() if key != "copies" and value is not None)
    return {"name": "-".join(shown)} | row


def _copies_of(row: Description) -> int:
    copies = row["copies"]
    if not (isinstance(copies, int | np.integer) and copies >= 0):
        raise InputError(f"The copies of {row['name']} must be a whole number, not {copies!r}.")
    return int(copies)


def _table(column: str, cells: list[Any], names: Names | None, words: dict[str, int]) -> Any:
    """An attribute by card. A missing number is 0, and a missing word is EMPTY."""
    given = [cell for cell in cells if cell is not None]
    kind: Scalar = INT64
    if names and all(isinstance(cell, str) for cell in given):
        values = [EMPTY if cell is None else names[cell] for cell in cells]
    elif any(isinstance(cell, str) for cell in given):
        spelt = [None if cell is None else str(cell).strip().lower() for cell in cells]
        values = [EMPTY if word is None else words.setdefault(word, len(words)) for word in spelt]
    elif all(isinstance(cell, int | float | np.number | np.bool_) for cell in given):
        values = [cell or 0 for cell in cells]
        if any(isinstance(cell, float | np.floating) for cell in given):
            kind = FLOAT
        elif given and all(isinstance(cell, bool | np.bool_) for cell in given):
            kind = BOOL
    else:
        raise InputError(f"The attribute {column} must hold numbers, flags or words, one a card.")
    row = Repeated(kind, len(values), methods=ConstantRow)
    return from_bytes(row, np.array(values, kind.dtype).tobytes())


def copies_of(cards: Cards) -> tuple[int, ...]:
    return cards._copies


def descriptions_of(cards: Cards) -> list[Description]:
    """As JSON."""
    plain = np.generic.item
    return [
        {
            key: plain(value) if isinstance(value, np.generic) else value
            for key, value in row.items()
        }
        | {"name": name}
        for name, row in zip(names_of(cards), cards._rows, strict=True)
    ]
