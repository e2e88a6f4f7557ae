"""The files that are made from a shipped guide's data: its strategy, and a part of its page."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from simulate.experiments.guide.rules import DATA
from simulate.experiments.guide.shipped import ShippedGuide, Text
from simulate.experiments.guide.source import FILE
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources

ROOT = Path(__file__).parents[2]
GAMES = "pompom", "pompeji"
_MADE_PART = re.compile(r"(?<=<!-- made from guide.json -->\n).*(?=<!-- end -->)", re.DOTALL)


def data_file(name: str) -> Path:
    return ROOT / "strategies" / name / DATA


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def _map(points: dict[str, int], board: dict[str, Any]) -> str:
    homes = {square for b in board["buildings"].values() for part in b["parts"] for square in part}
    homes |= {*board["neutral"]}
    columns = ascii_lowercase[: board["columns"]]

    def cell(square: str) -> str:
        return f"{points[square]:+}" if square in points else "0" if square in homes else "."

    rows = range(1, board["rows"] + 1)
    lines = [(" ", list(columns)), *((n, [cell(f"{c}{n}") for c in columns]) for n in rows)]
    grid = "\n".join(f"{row}" + "".join(f"{text:>4}" for text in cells) for row, cells in lines)
    return f"```text\n{grid}\n```\n\nNobody can settle where there is a dot."


def _blocks(text: Text, board: dict[str, Any]) -> Iterator[str]:
    yield from (f"In short: {text.in_short}", "## The rules", text.how_to_use)
    yield "\n".join(f"{number}. {rule}" for number, rule in enumerate(text.rules, 1))
    if text.chart:
        yield from ("### For each number of players", _table(text.chart))
    if text.map:
        yield from ("### The map", text.map_rule, _map(text.map, board))
    yield from ("### The words", "\n".join(f"- {meaning}" for meaning in text.glossary))


def made_files(name: str) -> dict[Path, str]:
    game, page = find_game(name), ROOT / "docs" / f"{name}-guide.md"
    guide = ShippedGuide.read(game, data_file(name))
    board = set_up(game, 4, {}, Sources()).layout
    part = "".join(f"\n{block}\n" for block in _blocks(guide.text(), board)) + "\n"
    return {
        data_file(name).with_name(FILE): guide.source(),
        page: _MADE_PART.sub(lambda _: part, page.read_text("utf-8")),
    }
