"""A game's cards, tiles or tokens: each kind has a number, a name, copies and attributes."""

import ctypes
import hashlib
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from simulate.core.card_numbers import WORD, ChangeableRow, block_in, in_force
from simulate.core.errors import InputError, suggestion
from simulate.core.kinds import BOOL, FLOAT, INT64, Repeated, Scalar
from simulate.core.records import from_bytes
from simulate.core.rounding import round_up
from simulate.kit.card_columns import is_number
from simulate.kit.card_descriptions import (
    MAX_CARDS,
    Description,
    combined,
    copies_in,
    description_of,
    listed_cards,
)
from simulate.kit.card_files import CardFile, Origin, content_of, read_card_file
from simulate.kit.early_reads import EarlyRead
from simulate.kit.names import EMPTY, Names, folded, identifier, names_of
from simulate.kit.tags import Tagged, Tags, tags_in


class Attribute(ChangeableRow):
    """`CARDS.cost`: a value for each card."""

    __slots__ = ("cards", "early_reads", "is_words", "names", "namesake", "tags")
    cards: "Cards"
    names: Names | None  # those that its values are numbers of, if they were given
    is_words: bool  # its values are the codes of the cards' own words
    namesake: int | None  # the card or word that is spelt as the attribute is
    tags: Tags | None  # if it holds words
    early_reads: dict[EarlyRead, set[int]]  # with the cards that each has read

    def __getitem__(self, index: Any) -> Any:
        value = super().__getitem__(index)
        if not (place := getattr(self, "place", None)):
            return Tagged.of(value, tags) if (tags := getattr(self, "tags", None)) else value
        if table := in_force.get():
            if block := block_in(table, place[0]):
                return self._read(
                    self._kind.item, block + place[1] + self._offset(index) - self._address
                )
        elif table is None and (read := EarlyRead.now()):
            self.early_reads.setdefault(read, set()).add(int(index))
        return value

    def as_written(self) -> list[Any]:
        return self.in_bytes(bytes(self), 0)

    def in_bytes(self, content: bytes, offset: int) -> list[Any]:
        values: list[Any] = np.frombuffer(
            content, self._kind.item.dtype, len(self), offset
        ).tolist()
        return values


class Cards(Names):
    """A card is a number from 0, and `CARDS.cost[card]` is one of its attributes.

    Cards(range(3, 36))                                named "3" to "35", with a `value`
    Cards({"guard": 5, "priest": 2})                   so many copies of each; `CARDS.guard`
    Cards([{"name": "farm", "cost": 2, "copies": 4}])  any attributes
    Cards(rank=range(1, 14), suit=Suit, copies=2)      one for each combination

    A word in an attribute is compared by its name, as in `CARDS.colour[card] == CARDS.red`. To
    use it as an index, give the attribute's Names as a keyword: `Cards(rows, colour=Colour)`.
    A card may have several, as "Action, Attack" or a list: `"Attack" in CARDS.type[card]`.
    """

    def __init__(self, cards: Any = None, /, *, copies: int = 1, **attributes: Any) -> None:
        self._in_doubt = dict(cards.in_doubt) if isinstance(cards, CardFile) else {}
        self._file = cards if isinstance(cards, CardFile) else None
        if cards is None:
            rows = combined(attributes, copies)
        else:
            rows = listed_cards(cards.rows if isinstance(cards, CardFile) else cards, copies)
        self._rows, self._copies = rows, tuple(map(copies_in, rows))
        if not 1 <= sum(self._copies) <= MAX_CARDS:
            raise InputError(f"A game takes 1 to {MAX_CARDS:,} cards, not {sum(self._copies):,}.")
        super().__init__([row["name"] for row in rows])
        columns = dict.fromkeys(key for row in rows for key in row if key != "name")
        for column, names in attributes.items():
            if column not in columns:
                raise InputError(f"The cards have no {column!r}. {suggestion(column, columns)}")
            if cards is not None and not isinstance(names, Names):
                raise InputError(f'{column} takes the Names of its words, as in Names("a", "b").')
        self._words = list(map(folded, names_of(self)))  # by code; a card's name is its word
        self._codes = {word: code for code, word in enumerate(self._words)} | self._numbers
        tables = {column: self._attribute(column, attributes.get(column)) for column in columns}
        self._lay_out({n: t for n, t in tables.items() if t is not None and _has_numbers(t)})
        spelt = {identifier(word): code for code, word in enumerate(self._words)}
        times = Counter(map(identifier, self._words))
        for column, table in tables.items():
            if table is not None and not _has_numbers(table):
                table.tags = self._tags(column, table)
        for code, word in enumerate(self._words):  # a tag never takes a whole word's spelling
            spelt.setdefault(identifier(word), code)
        for spelling, code in spelt.items():
            if spelling in tables:
                vars(self).pop(spelling, None)
            elif spelling.isidentifier() and times[spelling] <= 1:
                vars(self)[spelling] = code
        for column, table in tables.items():
            if table is not None:
                table.namesake, vars(self)[column] = spelt.get(column), table

    @classmethod
    def from_csv(
        cls, path: str | Path, *, copies: str | int | None = None, **attributes: Names
    ) -> "Cards":
        """A card in each row, under a row of headings. The path starts from the game's file.

        `copies` is the heading of the column that counts them, or a number for all cards.
        """
        return _from_file(cls, path, False, None, copies, attributes)

    @classmethod
    def from_excel(
        cls,
        path: str | Path,
        sheet: str | int | None = None,
        *,
        copies: str | int | None = None,
        **attributes: Names,
    ) -> "Cards":
        """As `from_csv`, for a sheet of an .xlsx workbook. One that has several needs its name."""
        return _from_file(cls, path, True, sheet, copies, attributes)

    def __getitem__(self, name: str) -> int:
        code = code_of(self, str(name))
        return super().__getitem__(name) if code is None else code

    def __getattr__(self, name: str) -> Any:
        if doubt := vars(self).get("_in_doubt", {}).get(name):
            raise InputError(
                f"{doubt} To use {name} as numbers, write a plain number in each cell, or leave "
                f"it empty. To use it as words, list them in order: {name}=Names(...)."
            )
        return super().__getattr__(name)

    def _identity(self) -> object:
        return self._names, self._words

    def _attribute(self, column: str, names: Any) -> Attribute | None:
        """None if its numbers are in doubt. A missing number is 0, and a missing word is EMPTY."""
        cells = [row.get(column) for row in self._rows]
        given = [cell for cell in cells if cell is not None]
        texts = [cell for cell in given if isinstance(cell, str)]
        names = names if texts and isinstance(names, Names) else None
        if not names and (doubt := _doubt(column, given, texts)):
            self._in_doubt.setdefault(column, doubt)
        if column in self._in_doubt:
            return None
        kind: Scalar = INT64
        if names:
            values = _numbers_among(names, cells)
        elif texts:
            values = [self._code(cell) for cell in cells]
        else:
            kind, values = _kind_of_numbers(column, given), [cell or 0 for cell in cells]
        row = Repeated(kind, len(values), methods=Attribute)
        table: Attribute = from_bytes(row, np.array(values, kind.dtype).tobytes())
        table.cards, table.names, table.is_words = self, names, bool(texts and not names)
        table.tags, table.place, table.early_reads = None, None, {}
        return table

    def _lay_out(self, numbers: dict[str, Attribute]) -> None:
        """As a block. Its key is the same in any process, and wherever its file is loaded twice."""
        parts = [
            bytes(row).ljust(round_up(len(bytes(row)), WORD), b"\0") for row in numbers.values()
        ]
        self._attributes, self._block = numbers, b"".join(parts)
        content = repr((self._names, [*numbers], self._block)).encode()
        self._key = int.from_bytes(hashlib.sha256(content).digest()[:7])
        for at, row in enumerate(numbers.values()):
            row.place = self._key, sum(map(len, parts[:at]))

    def _tags(self, column: str, table: Attribute) -> Tags:
        names, holders = table.names, defaultdict[int, set[int]](set)
        spellings = dict(enumerate(names_of(names))) if names else {}
        for row, number in zip(self._rows, table, strict=True):
            cell = row.get(column)
            if number != EMPTY and isinstance(cell, str):
                for tag in _names_in(cell, names) if names else (*tags_in(cell), cell):
                    code = names[tag] if names else self._code(tag)
                    spellings.setdefault(code, tag)
                    holders[code].add(number)

        def number_of(tag: str) -> int | None:
            return names._numbers.get(tag.strip().lower()) if names else code_of(self, tag)

        return Tags(column, spellings, holders, number_of)

    def _code(self, word: str | None) -> int:
        if word is None or not word.strip():
            return EMPTY
        if (code := code_of(self, word)) is None:
            code = self._codes[folded(word)] = len(self._words)
            self._words.append(folded(word))
        return code


def _from_file(
    kind: type[Cards],
    path: str | Path,
    is_workbook: bool,
    sheet: str | int | None,
    copies: str | int | None,
    attributes: Mapping[str, Names],
) -> Cards:
    beside = Path(sys._getframe(2).f_globals.get("__file__", "game.py")).parent
    found, names = (
        beside / Path(path).expanduser(),
        {identifier(k): n for k, n in attributes.items()},
    )
    content = content_of(found, str(path), is_workbook)
    file = read_card_file(Origin(found, str(path), content, is_workbook, sheet, copies, names))
    return kind(file, copies=1 if copies is None or isinstance(copies, str) else copies, **names)


def _has_numbers(table: Attribute) -> bool:
    return not (table.names or table.is_words)


def _names_in(cell: Any, names: Names) -> list[str]:
    return [str(cell)] if str(cell) in names else tags_in(str(cell)) or [cell]


def _numbers_among(names: Names, cells: list[Any]) -> list[int]:
    """Each set of several names gets a number beyond those of the names themselves."""
    numbers = {frozenset[int](): EMPTY} | {frozenset({number}): number for number in names}
    listed = ([] if cell is None else _names_in(cell, names) for cell in cells)
    sets = [frozenset(names[name] for name in cell) for cell in listed]
    return [numbers.setdefault(members, len(numbers) - 1) for members in sets]


def _doubt(column: str, given: list[Any], texts: list[str]) -> str | None:
    """Why an attribute that was written in code is neither numbers nor words."""
    if texts and len(texts) < len(given):
        other = next(cell for cell in given if not isinstance(cell, str))
        return f"The attribute {column} has {other!r} beside {texts[0]!r}."
    if texts and all(map(is_number, texts)):
        return f"The attribute {column} has numbers as text, such as {texts[0]!r}."
    return None


def _kind_of_numbers(column: str, given: list[Any]) -> Scalar:
    if not all(isinstance(cell, int | float | np.number | np.bool_) for cell in given):
        raise InputError(f"The attribute {column} must hold numbers, flags or words, one a card.")
    if any(isinstance(cell, float | np.floating) for cell in given):
        return FLOAT
    return BOOL if given and all(isinstance(cell, bool | np.bool_) for cell in given) else INT64


def copies_of(cards: Cards) -> tuple[int, ...]:
    return cards._copies


def numbers_of(cards: Cards) -> dict[str, Attribute]:
    """The attributes that hold numbers or flags, and so can be changed by a rule."""
    return cards._attributes


def doubts_of(cards: Cards) -> dict[str, str]:
    return cards._in_doubt


def key_of(cards: Cards) -> int:
    return cards._key


def block_of(cards: Cards) -> bytes:
    return cards._block


def as_played(cards: Cards, table: int) -> Cards:
    """For `copies_of` and `descriptions_of`: with the numbers of the table at an address, or 0."""
    block = block_in(table, cards._key)
    return _with_block(cards, ctypes.string_at(block, len(cards._block))) if block else cards


@lru_cache(maxsize=64)
def _with_block(cards: Cards, block: bytes) -> Cards:
    changed = copy(cards)
    changed._rows = [dict(row) for row in cards._rows]
    for name, row in cards._attributes.items():
        assert row.place
        values = zip(
            changed._rows, row.as_written(), row.in_bytes(block, row.place[1]), strict=True
        )
        for description, written, value in values:
            description |= {name: value} if value != written else {}
    changed._copies = tuple(map(copies_in, changed._rows))
    return changed


def file_of(cards: Cards) -> CardFile | None:
    return cards._file


def places_of(cards: Cards, card: int, attribute: str) -> list[tuple[int, int]]:
    """The row and the column of each cell in its file that holds this number."""
    if not (file := cards._file) or attribute not in file.headings:
        return []
    rows = zip(file.rows, file.lines, strict=True)
    name = str(cards._rows[card]["name"])
    own = [line.number for row, line in rows if str(description_of(row)["name"]) == name]
    is_a_sum = attribute == "copies" and len(own) > 1
    return [] if is_a_sum else [(number, file.headings[attribute][0]) for number in own]


def words_of(cards: Cards) -> list[str]:
    """The cards' names, and then the other words of their attributes, by code."""
    return cards._words


def code_of(cards: Cards, word: str) -> int | None:
    return cards._codes.get(word.strip().lower(), cards._codes.get(folded(word)))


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
