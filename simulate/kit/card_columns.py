"""One column of a card file: flags, numbers as people write them, or words."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

_FLAGS = dict.fromkeys(("true", "yes", "y"), True) | dict.fromkeys(("false", "no", "n"), False)
_NOTHING = "", "-", "–", "—", "n/a"  # among flags or numbers
_LARGEST = 2**62
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}([\s'’{grouping}]\d{{3}})+)"
        rf"(\{mark}\d+)?([eE][+-]?\d{{1,2}})?"
    )
    for mark, grouping in ((".", ","), (",", "."))
}


class Cell(NamedTuple):
    line: int
    text: str


class CellError(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line, self.problem = line, problem


def values_of(heading: str, cells: list[Cell], separator: str) -> list[Any]:
    """None for a cell that is empty."""
    given = [cell for cell in cells if cell.text.lower() not in _NOTHING]
    if given and all(cell.text.lower() in _FLAGS for cell in given):
        return [_FLAGS.get(cell.text.lower()) for cell in cells]
    words = [cell for cell in given if all(_number(cell, mark) is None for mark in _NUMBER)]
    if not words:
        numbers = _numbers(heading, given, separator)
        return [numbers.get(cell) for cell in cells]
    if 2 * len(words) < len(given) or (len(words) == 1 and len(given) > 1):
        raise CellError(
            words[0].line,
            f"{heading} holds numbers, but this is {words[0].text!r}. Write a number, leave the "
            "cell empty, or put such words in a column of their own.",
        )
    return [cell.text or None for cell in cells]


def _number(cell: Cell, decimal_mark: str) -> Decimal | None:
    """A currency sign is dropped, and 50% is 0.5."""
    text = re.sub(r"\s*[$€£¥]\s*|\s*%$", "", cell.text.replace("−", "-"), count=1)
    if not _NUMBER[decimal_mark].fullmatch(text):
        return None
    number = Decimal(re.sub(rf"[^\deE+\-{decimal_mark}]", "", text).replace(",", "."))
    return number / 100 if cell.text.endswith("%") else number


def _numbers(heading: str, cells: list[Cell], separator: str) -> dict[Cell, int | float]:
    """Whole numbers, unless one has a fraction."""
    mark = _decimal_mark(heading, cells, separator)
    numbers = {cell: _number(cell, mark) or Decimal(0) for cell in cells}
    for cell, number in numbers.items():
        if abs(number) > _LARGEST:
            raise CellError(cell.line, f"{cell.text!r} is too large for {heading}.")
    return {cell: int(n) if n == int(n) else float(n) for cell, n in numbers.items()}


def _decimal_mark(heading: str, cells: list[Cell], separator: str) -> str:
    """The one under which all of the cells are numbers."""
    misfits = {mark: [c for c in cells if _number(c, mark) is None] for mark in _NUMBER}
    if all(misfits.values()):
        comma, point = misfits["."][0], misfits[","][0]
        raise CellError(
            comma.line,
            f"{heading} has {comma.text!r} here, but {point.text!r} in line {point.line}. "
            "Use one decimal mark throughout.",
        )
    if any(misfits.values()):
        return "," if misfits["."] else "."
    for cell in cells:
        # Spreadsheets separate with commas only where the decimal mark is a point.
        if separator != "," and _number(cell, ".") != _number(cell, ","):
            raise CellError(
                cell.line,
                f"{cell.text!r} in {heading} could be {_number(cell, '.')} or "
                f"{_number(cell, ',')}. Write it with no thousands separator, or add a decimal.",
            )
    return "."
