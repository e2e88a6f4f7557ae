"""A list of cards from a CSV file, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from simulate.core.errors import InputError
from simulate.kit.card_columns import Cell, CellError, values_of
from simulate.kit.names import identifier

MAX_BYTES = 5_000_000
_WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods", ".numbers"
_HOW_TO_SAVE = 'In your spreadsheet, save the sheet as "CSV UTF-8".'
_SEPARATORS = "\t", ";", ",", "|"
# The first of these headings that a file has stands for the key.
_HEADINGS = {
    "name": ("name", "card_name", "cardname", "card", "title", "tile", "token"),
    "copies": ("copies", "count", "quantity", "qty", "number_of_copies", "card_count"),
}
_TOTALS = "total", "totals", "sum", "grand_total"


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_known_heading(self) -> bool:
        return any(identifier(cell) in names for cell in self.cells for names in _HEADINGS.values())


def read_card_file(path: Path, shown: str) -> list[dict[str, Any]]:
    """A dict for each row, by heading. `shown` is the path for messages."""
    try:
        separator, rows = _table(_text(path, shown))
        if len(rows) < 2:
            raise InputError(f"{shown} has no cards. It needs headings, and a row for each card.")
        return _cards(rows[0], rows[1:], separator)
    except CellError as error:
        raise InputError(f"{shown}, line {error.line}: {error.problem}") from None


def _text(path: Path, shown: str) -> str:
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{shown} is a workbook, not a CSV file. {_HOW_TO_SAVE}")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {shown}. Put it beside the game's file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {shown}: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{shown} is over the limit of {MAX_BYTES:,} bytes.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CellError(line, f"this is not UTF-8 text. {_HOW_TO_SAVE}") from None


def _rows(text: str, separator: str) -> list[_Row]:
    """Those that are not blank."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(_Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise CellError(line, f"{error}. Is a quotation mark left open?") from None
    return [row for row in rows if row.filled]


def _table(text: str) -> tuple[str, list[_Row]]:
    """The separator, and the rows from the headings on."""
    if declared := re.match(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', text, re.IGNORECASE):
        return declared[1], _from_headings(_rows(text[declared.end() :], declared[1]))
    tables = {separator: _from_headings(_rows(text, separator)) for separator in _SEPARATORS}

    def fit(separator: str) -> tuple[bool, int]:
        rows = tables[separator] or [_Row(0, [])]
        alike = sum(len(row.cells) == len(rows[0].cells) > 1 for row in rows)
        return rows[0].has_known_heading, alike

    best = max(_SEPARATORS, key=fit)
    if best != "," and fit(best) == fit(",") and not fit(best)[1]:  # a single column
        best = ","
    return best, tables[best]


def _from_headings(rows: list[_Row]) -> list[_Row]:
    """A title above the headings fills fewer cells than the rows of the table do."""
    if not rows:
        return []
    usual = Counter(row.filled for row in reversed(rows)).most_common(1)[0][0]
    wide = (n for n, row in enumerate(rows) if row.filled >= usual)
    known = (n for n, r in enumerate(rows[:-1]) if r.has_known_heading and 2 * r.filled > usual)
    return rows[next(known, next(wide)) :]


def _keys(headings: _Row) -> dict[int, str]:
    """By column."""
    spelt = {n: "copies" if h == "#" else identifier(h) for n, h in enumerate(headings.cells) if h}
    keys = {column: key for column, key in spelt.items() if key}
    for key, times in Counter(keys.values()).items():
        if times > 1:
            raise CellError(headings.line, f"the heading {key} is there twice. Rename one.")
    if not keys or all(key[0].isdigit() for key in keys.values()):
        raise CellError(headings.line, "the cards need a row of headings, such as name and copies.")
    for key, names in _HEADINGS.items():
        found = next((name for name in names if name in keys.values()), None)
        keys = {column: key if name == found else name for column, name in keys.items()}
    return keys


def _cards(headings: _Row, rows: list[_Row], separator: str) -> list[dict[str, Any]]:
    keys = _keys(headings)
    rows = [row for row in rows if row.cells != headings.cells]
    for row in rows:
        for column, text in enumerate(row.cells):
            if text and column not in keys:
                raise CellError(
                    row.line,
                    f"{text!r} stands under no heading. Give its column one, or put quotation "
                    f"marks around a cell that holds {separator!r}.",
                )
    cards: list[dict[str, Any]] = [{} for _ in rows]
    for column, key in keys.items():
        cells = [Cell(row.line, "".join(row.cells[column : column + 1])) for row in rows]
        values = _names(cells) if key == "name" else values_of(key, cells, separator)
        for card, cell, value in zip(cards, cells, values, strict=True):
            card[key] = _copies(cell, value) if key == "copies" else value
    return cards


def _names(cells: list[Cell]) -> list[Any]:
    lines: dict[str, int] = {}
    names = [" ".join(cell.text.split()) for cell in cells]
    for name, (line, _) in zip(names, cells, strict=True):
        if not name:
            raise CellError(line, "this card has no name. Give it one, or delete the row.")
        if line == cells[-1].line and identifier(name) in _TOTALS:
            raise CellError(line, f"{name!r} looks like a sum, not a card. Delete or move the row.")
        if (first := lines.setdefault(name.lower(), line)) != line:
            raise CellError(
                line,
                f"the name {name!r} is in line {first} too. Rename one, or give a single row its "
                "number of copies.",
            )
    return names


def _copies(cell: Cell, value: Any) -> int:
    if type(value) is not int or value < 0:
        problem = f"the copies must be a whole number from 0, not {cell.text!r}. Write 1 for one."
        raise CellError(cell.line, problem)
    return value
