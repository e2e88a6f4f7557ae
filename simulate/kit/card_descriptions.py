"""Cards as an author writes them, in a list, a dict or as combinations, read into descriptions."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import islice, product
from typing import Any

import numpy as np

from simulate.core.errors import InputError
from simulate.kit.names import Names, identifier, names_of

MAX_CARDS = 2000
Description = dict[str, Any]  # of one kind of card: its name, copies and attributes


def _limited(values: Iterable[Any]) -> list[Any]:
    """The values, read no further than it takes to see that they are too many."""
    found = list(islice(names_of(values) if isinstance(values, Names) else values, MAX_CARDS + 1))
    if len(found) > MAX_CARDS:
        raise InputError(f"That makes more than the limit of {MAX_CARDS:,} cards.")
    return found


def combined(attributes: Mapping[str, Any], copies: int) -> list[Description]:
    """A value that is listed several times gives so many copies."""
    if not attributes:
        raise InputError("Cards needs a list of cards, or attributes to combine.")
    combinations = _limited(product(*map(_limited, attributes.values())))
    return [
        {"copies": copies if times == 1 else copies * times, "name": "-".join(map(str, chosen))}
        | dict(zip(attributes, chosen, strict=True))
        for chosen, times in Counter(combinations).items()
    ]


def listed_cards(cards: Any, copies: int) -> list[Description]:
    """`copies` is for the cards that do not give their own."""
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise InputError(f"Cards takes a list or a dict, not {cards!r}. For a file: Cards.from_csv")
    if isinstance(cards, Mapping):
        listed = [
            description_of(name) | (_cells(more) if isinstance(more, Mapping) else {"copies": more})
            for name, more in _limited(cards.items())
        ]
    else:
        listed = [description_of(card) for card in _limited(cards)]
    if copies != 1 and all("copies" in row for row in listed):
        raise InputError(f"Each card has its own copies, so copies={copies!r} would do nothing.")
    rows: dict[str, Description] = {}
    for row in ({"copies": copies} | row for row in listed):
        first = rows.setdefault(str(row["name"]), row)
        if first | {"copies": 0} != row | {"copies": 0}:
            raise InputError(f"The name {row['name']!r} is there twice.")
        if first is not row:  # listed once for each copy
            first["copies"] = copies_in(first) + copies_in(row)
    return list(rows.values())


def description_of(card: Any) -> Description:
    if not isinstance(card, Mapping):
        return {"name": card} if isinstance(card, str) else {"name": str(card), "value": card}
    row = {identifier(str(key)) or key: _cell(value) for key, value in card.items()}
    shown = (str(value) for key, value in row.items() if key != "copies" and value is not None)
    return {"name": "-".join(shown)} | row


def _cells(attributes: Mapping[str, Any]) -> Description:
    return {key: _cell(value) for key, value in attributes.items()}


def _cell(value: Any) -> Any:
    """Several words become one text, as in a file."""
    if isinstance(value, list | tuple | Set) and all(isinstance(word, str) for word in value):
        return ", ".join(sorted(value) if isinstance(value, Set) else value) or None
    is_empty = isinstance(value, float) and math.isnan(value)  # as a table library marks it
    return None if is_empty else value


def copies_in(row: Description) -> int:
    copies = row["copies"]
    if not (isinstance(copies, int | np.integer) and copies >= 0):
        raise InputError(f"The copies of {row['name']} must be a whole number, not {copies!r}.")
    return int(copies)
