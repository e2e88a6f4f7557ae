"""Where a page puts its tables, on the screen and on paper."""

from collections.abc import Iterator
from itertools import takewhile

from reports.story import Section
from reports.tables import Column, Table

_MOST_OPEN_ROWS = 8
_MOST_COLUMNS_IN_HALF = 6
_MOST_COLUMNS_ON_PAPER = 10
_MOST_REPEATED_COLUMNS = 3


def placed(section: Section) -> Iterator[tuple[Table, str]]:
    """Each table with its place on a page of two columns: "half", "whole" or "folded" (closed)."""
    tables = [table for table in section.tables if table.rows]
    narrow = [table for table in tables if len(table.columns) <= _MOST_COLUMNS_IN_HALF]
    # An odd number of charts leaves half a row free, which the first narrow table fills.
    beside = narrow[:1] if len(section.charts) % 2 else []
    short = [t for t in narrow[len(beside) :] if t.show_all_rows or len(t.rows) <= _MOST_OPEN_ROWS]
    for table in beside:
        yield table, "half"
    for number, table in enumerate(short, 1):
        is_alone_in_its_row = number == len(short) and number % 2 == 1
        yield table, "whole" if is_alone_in_its_row else "half"
    for table in tables:
        if table not in beside + short:
            yield table, "whole" if table.show_all_rows and not section.charts else "folded"


def column_groups_for_print(table: Table) -> list[list[Column]]:
    """The columns in groups that fit a sheet, each led by those that say which row it is."""
    labels = list(takewhile(lambda c: not c.unit, table.columns[:_MOST_REPEATED_COLUMNS]))
    others, step = table.columns[len(labels) :], _MOST_COLUMNS_ON_PAPER - len(labels)
    return [[*labels, *others[start : start + step]] for start in range(0, len(others), step)]
