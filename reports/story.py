"""A `Story` is the content of a report, before it is laid out for a terminal or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from reports.charts import Chart
from reports.tables import Table
from reports.wording import counted, listed, players_in_words

Summary = Mapping[str, Any]  # what a command prints with --json

_MOST_NAMED = 8


@dataclass(frozen=True)
class Section:
    title: str
    caption: str  # how to read the charts
    charts: Sequence[Chart]
    tables: Sequence[Table]


@dataclass
class Story:
    """Sentences, charts and tables about a result. Stories add up with `+`, field by field."""

    # Sentences. The first answers the user's question.
    findings: list[str] = field(default_factory=list)
    # What is wrong with the game, shown right after the answer.
    flaws: list[str] = field(default_factory=list, kw_only=True)
    # The kinds of the summary's warnings that this story words itself, so none is shown twice.
    covered_warnings: list[str] = field(default_factory=list, kw_only=True)
    # The body of a page.
    sections: list[Section] = field(default_factory=list)
    # The tables that a terminal shows.
    brief: list[Table] = field(default_factory=list)
    # Pairs of a title and a text that must not be wrapped, such as a command to paste.
    verbatim: list[tuple[str, str]] = field(default_factory=list)
    # Further findings, which a page shows and a terminal leaves out.
    page_findings: list[str] = field(default_factory=list)
    # Small print on how the findings were measured.
    notes: list[str] = field(default_factory=list)
    # Who played, since the findings hold only for them. `story_of` fills it in.
    played_by: str = ""
    # The page's title, after the name of the game.
    topic: str = ""

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: own + vars(other)[name] for name, own in vars(self).items()})


def table_sizes(summary: Summary) -> list[int]:
    """Each number of players that was played, rising."""
    if summary["command"] == "learn":
        return sorted({table["players"] for table in summary["settings"]})
    if tables := summary.get("fairness") or summary.get("by_table"):
        return sorted({size for table in tables for size in _player_counts(table)})
    if summary.get("checked") == "game" and summary["checks"]:
        return sorted({row["players"] for row in summary["checks"]})
    return sorted(_player_counts(summary))


def _player_counts(summary: Summary) -> list[int]:
    """The counts that a sweep varies, or else the one count that was played."""
    counts: list[int] = summary.get("axes", {}).get("players", [summary["players"]])
    return counts


def scope(summary: Summary) -> str:
    """What was played, in one line."""
    sizes = table_sizes(summary)
    games = f"{counted(summary['games'], 'game')} on {counted(summary['deals'], 'deal')}"
    if summary["command"] in ("advise", "review"):
        games = f"judged by {counted(summary['games'], 'play-out')}"
    return f"{players_in_words(sizes)}, {games}, seed {summary['seed']}"


def played_by(summary: Summary) -> str:
    """Who played, how many sat at the table, and for how long."""
    command, sizes = summary["command"], table_sizes(summary)
    players = players_in_words(sizes)
    every_seat = " in every seat" if sizes[-1] > 1 else ""
    if command == "learn":
        start = summary["start"] or "nothing"
        way = "by itself"
        if summary["rivals"]:
            beside = "against" if summary["outcome"]["competitive"] else "beside"
            way = f"{beside} {listed(dict.fromkeys(summary['rivals']))}"
        return f"Learned from {start}, playing {way} with {players}"
    if "by_table" in summary:
        tables = listed(table["table"] for table in summary["by_table"])
        return f"At the tables {tables}{', each adapted' if 'adapted' in summary else ''}"

    seats_held = {row["name"]: row.get("seats_held", 1) for row in summary["strategies"]}
    names = list(seats_held)
    if command in ("advise", "review"):
        return f"With {names[0]} playing on{every_seat}"
    if command in ("playtest", "balance"):
        player = "a learned player" if names == ["learned"] else names[0]
        return f"With {player}{every_seat}"

    if command in ("compare", "tune") and not summary["outcome"]["competitive"]:
        alternatives = names if command == "compare" else names[-1:]
        who = f"{listed(alternatives, 'or')}{every_seat}"
    elif len(names) > _MOST_NAMED:
        who = f"{len(names)} strategies"
    elif len(names) == 1:
        who = f"{names[0]}{every_seat}"
    else:
        who = listed(
            f"{name} ({seats} seats)" if seats > 1 and len(sizes) == 1 else name
            for name, seats in seats_held.items()
        )
    if "adapted" in summary:
        games = counted(summary["adapted"]["games"], "game")
        return f"With {who}, after adapting to each setting for {games}"
    if field := summary.get("field"):
        who = f"{listed(names, 'or')} among {field}"
    if against := summary.get("against"):
        who = f"{summary['strategies'][-1]['name']} among {against}"
    start = " from one position" if "position" in summary else ""
    return f"With {who}, in {counted(summary['games'], 'game')} of {players}{start}"


def interval_note(summary: Summary) -> str:
    if "alpha" in summary:
        level = f"{100 - 100 * summary['alpha']:.10g}%"
        return f"Ranges are {level} confidence sequences, which allow for stopping early."
    return "Ranges are 95% intervals. Claims also allow for the number of comparisons."


PARTIAL = "Partial result: the command was interrupted, and only finished deals are counted."
