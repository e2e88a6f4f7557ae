"""A summary for the terminal. Every command ends here, so this imports nothing heavy."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from reports.commands import story_of
from reports.names import presentable
from reports.story import PARTIAL, Summary, interval_note, scope
from reports.tables import Column, Table
from reports.wording import counted

_FOUND_IN_PLAY = ("does not end", "forbidden choice")
_MOST_ROWS = 100
_WIDEST_PROSE = 100
_NARROWEST_LABEL = 12
_GAP = 2


def show(summary: Summary, console: Console) -> None:
    """Print the answer in words, then the tables."""
    summary = presentable(summary)
    story = story_of(summary)
    answer, *findings = story.findings
    if summary["partial"]:
        _say(console, PARTIAL, "bold yellow")
    warnings = [w for w in summary.get("warnings", []) if w["kind"] not in story.told_warnings]
    # Those that are known beforehand were printed as the command began, and are long.
    if early := [warning for warning in warnings if warning["kind"] not in _FOUND_IN_PLAY]:
        count = counted(len(early), "warning")
        _say(console, f"This result comes with {count}: see the report or --json.", "bold yellow")
    for warning in warnings:
        if warning["kind"] in _FOUND_IN_PLAY:
            _say(console, f"Warning: {warning['message']}", "bold yellow")
    if story.played_by:
        _say(console, f"{story.played_by}:")
    _say(console, answer, "bold")
    for flaw in story.flaws:
        _say(console, flaw, "yellow", bullet="! ")
    for finding in findings:
        _say(console, finding, bullet="- ")
    for title, text in story.verbatim:
        _show_verbatim(title, text, console)
    told: set[str] = set()
    for table in story.brief:
        if table.rows:
            _show_table(table, console, told)
    for label, name in summary["full_names"].items():
        if label != summary.get("best"):  # tune has printed that one to paste
            _show_verbatim(f"{label} stands for", name, console)
    console.print()
    console.print(Text(f"{summary['title']}, {scope(summary)}.", "dim"), soft_wrap=True)
    if any(table.rows for table in story.brief) and summary.get("checked") != "game":
        _say(console, " ".join([interval_note(summary), *story.notes]), "dim")


def _say(console: Console, text: str, style: str = "", bullet: str = "") -> None:
    width = max(min(console.width, _WIDEST_PROSE) - len(bullet), 1)
    for number, line in enumerate(Text(text, style).wrap(console, width)):
        line.rstrip()
        console.print(Text(" " * len(bullet) if number else bullet) + line, soft_wrap=True)


def _show_verbatim(title: str, text: str, console: Console) -> None:
    console.print()
    _say(console, title, "bold")
    console.print(Text(text), soft_wrap=True)


@dataclass
class _Strip:
    """One column, ready to print."""

    column: Column
    cells: list[Text]
    width: int

    @classmethod
    def of(cls, table: Table, column: Column) -> "_Strip":
        cells = table.cells(column, _MOST_ROWS)
        brackets = [f" ({cell.interval})" if cell.interval else "" for cell in cells]
        widest = max(map(len, brackets))
        room_for_star = " " if any(cell.verdict for cell in cells) else ""
        texts = [
            Text.assemble(
                cell.text, "*" if cell.verdict else room_for_star, (bracket.rjust(widest), "dim")
            )
            for cell, bracket in zip(cells, brackets, strict=True)
        ]
        return cls(column, texts, max(cell_len(column.heading), *(t.cell_len for t in texts)))


def _width(strips: list[_Strip]) -> int:
    return sum(strip.width + _GAP for strip in strips) - _GAP


def _fold(labels: list[_Strip], room: int, narrowest: int) -> None:
    while _width(labels) > room:
        widest = max(labels, key=lambda label: label.width)
        if widest.width <= narrowest:
            return
        widest.width -= 1


def _blocks(labels: list[_Strip], numbers: list[_Strip], room: int) -> Iterator[list[_Strip]]:
    """Numbers never shrink: those that do not fit go on in another block, under the same labels."""
    block: list[_Strip] = []
    for strip in numbers:
        if block and _width([*labels, *block, strip]) > room:
            yield labels + block
            block = []
        block.append(strip)
    yield labels + block


def _show_table(table: Table, console: Console, told: set[str]) -> None:
    """`told` holds the notes that have been printed, each of which is needed only once."""
    strips = [_Strip.of(table, column) for column in table.columns]
    labels = [strip for strip in strips if not strip.column.unit]
    numbers = [strip for strip in strips if strip.column.unit]
    # The labels must leave room for the widest column of numbers, or for all of them if the
    # table must stay in one piece.
    beside = numbers if table.if_too_wide else sorted(numbers, key=lambda s: s.width)[-1:]
    if labels:
        _fold(labels, console.width - _width(beside) - _GAP, _NARROWEST_LABEL)
    blocks = list(_blocks(labels, numbers, console.width))
    console.print()
    if len(blocks) > 1 and table.if_too_wide:
        _say(console, table.if_too_wide, "dim")
        return
    _say(console, table.title, "bold")
    for number, block in enumerate(blocks):
        if number > 0:
            console.line()
        console.print(_grid(block), crop=False)
    if (left_out := len(table.rows) - _MOST_ROWS) > 0:
        _say(console, f"The report and --json have {counted(left_out, 'more row')}.", "dim")
    for note in table.notes:
        if note not in told:
            told.add(note)
            _say(console, note, "dim")


def _grid(strips: list[_Strip]) -> Grid:
    grid = Grid(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, _GAP - 1, 0, 0),
        pad_edge=False,
        header_style="",
        border_style="dim",
        width=_width(strips),
    )
    for strip in strips:
        grid.add_column(
            Text(strip.column.heading),
            justify="right" if strip.column.unit else "left",
            width=strip.width,
            overflow="fold",
        )
    for row in zip(*(strip.cells for strip in strips), strict=True):
        grid.add_row(*row)
    return grid
