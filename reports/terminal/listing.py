"""`pomsim list`, in the terminal."""

from typing import Any

from rich.console import Console
from rich.table import Table

from simulate.core.settings import as_text


def _table(*headings: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold underline")
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading == headings[0])
    return table


def show_games(games: list[dict[str, Any]]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for game in games:
        fewest, most = game["players"]
        console.print(
            f"{game['name']}: {game['title']}, {fewest} to {most} players\n", style="bold"
        )
        options = _table("--rule", "default", "allowed", "meaning")
        for option in game["options"]:
            options.add_row(
                option["name"], as_text(option["default"]), option["allowed"], option["help"]
            )
        strategies = _table("strategy", "how it plays, and its parameters")
        for strategy in game["strategies"]:
            parameters = (
                f"  {p['name']}={as_text(p['default'])} ({p['allowed']})"
                for p in strategy["parameters"]
            )
            strategies.add_row(strategy["name"], "\n".join([strategy["description"], *parameters]))
        questions = _table("whatif", "what it asks")
        for question in game["questions"]:
            questions.add_row(question["name"], question["help"])
        for table in (options, strategies, questions):
            console.print(table)
            console.print()
