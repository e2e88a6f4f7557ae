"""A table's definition, from which the terminal, the page and the CSV file are all written."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from reports.claims import side
from reports.units import AMOUNT, SHARE, Unit
from simulate.core.settings import as_text

Row = Mapping[str, Any]


class Cell(NamedTuple):
    text: str
    interval: str = ""


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    unit: Unit | None = None  # None for a column that says which row this is
    missing: str = "-"
    starred: bool = False  # a star for an interval without zero, in place of the interval
    names_strategy: bool = False


@dataclass(frozen=True)
class Table:
    name: str  # of its CSV file
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""
    essential: bool = False  # a page shows all its rows at once, however many
    if_too_wide: str = ""  # what a terminal says instead, of a table that must stay in one piece

    def cells(self, column: Column, limit: int) -> list[Cell]:
        values = [row.get(column.key) for row in self.rows[:limit]]
        unit = column.unit
        estimates: list[Any] = [value for value in values if isinstance(value, dict)]
        digits = unit.digits_for(estimates) if unit else 0
        return [_cell(column, value, digits) for value in values]

    def as_csv(self, full_names: Mapping[str, str]) -> str:
        """An estimate `x` becomes `x`, `x_low` and `x_high`. Shares are fractions of 1."""
        fields: list[tuple[str, str, str | None]] = []
        for key in (column.key for column in self.columns):
            if any(isinstance(row.get(key), dict) for row in self.rows):
                fields += [(key, key, "mean"), *((f"{key}_{e}", key, e) for e in ("low", "high"))]
            else:
                fields.append((key, key, None))
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(_field(name) for name, _, _ in fields)
        for row in self.rows:
            values: Iterator[Any] = (
                row[key][part] if part and row.get(key) else row.get(key) for _, key, part in fields
            )
            writer.writerow(_field(full_names.get(value, value)) for value in values)
        return text.getvalue()


def _cell(column: Column, value: Any, digits: int) -> Cell:
    if value is None:
        return Cell(column.missing)
    if column.unit is None:
        return Cell(as_text(value))
    if isinstance(value, int | float):
        return Cell(column.unit.number(value))
    if column.starred:
        return Cell(column.unit.number(value["mean"]) + ("*" if side(value) else " "))
    return Cell(column.unit.number(value["mean"], digits), column.unit.interval(value, digits))


def _field(value: Any) -> str:
    if isinstance(value, str):
        # A spreadsheet would run such text as a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, float):
        return f"{value:.7g}"
    return "" if value is None else as_text(value)


NAME = Column("name", "Strategy", names_strategy=True)
STRATEGY = Column("strategy", "Strategy", names_strategy=True)
WIN_SHARE = Column("win_share", "Win share", SHARE)
SCORE = Column("score", "Score", AMOUNT)
