"""How long games stay open: when they are decided, lead changes and comebacks.

The summary has these under `drama`, and the chances as a game goes on under `course`.
"""

from reports.aims import aim_of
from reports.charts import Curves, Series
from reports.palette import NEUTRAL, SLATES, STRATEGY_COLOURS
from reports.story import Section, Story, Summary
from reports.tables import Column, Table
from reports.units import AMOUNT, FINE_AMOUNT, ROUNDED_SHARE, SHARE

# Beyond this mean gap between the favourite's chance and its wins, the figures are called rough.
_ROUGH = 0.08


def _findings(summary: Summary) -> list[str]:
    found, by_progress = summary["drama"], summary["course"]
    when = ROUNDED_SHARE.number(found["decided_at"]["mean"])
    comebacks = SHARE.phrase(found["comebacks"])
    changes = AMOUNT.number(found["lead_changes"]["mean"])
    turnarounds = (
        f"The lead changes {changes} times a game, and {comebacks} of games are won from far "
        "behind."
        if aim_of(summary).has_rivals
        else (
            f"The outlook turns {changes} times a game, and {comebacks} of games end against the "
            "odds."
        )
    )
    findings = [f"On average a game is as good as decided after {when} of its moves. {turnarounds}"]
    gaps = [
        abs(row["favourite_chance"]["mean"] - row["favourite_won"]["mean"]) for row in by_progress
    ]
    if sum(gaps) / len(gaps) > _ROUGH:
        findings[0] += " The player judges its chances poorly, so take these as rough."
    return findings


def suspense(summary: Summary) -> Story:
    if not summary["drama"]:
        return Story(
            notes=["A game for its score has no chance of winning, and so no drama to measure."]
        )
    aim, by_progress = aim_of(summary), summary["course"]

    def line(label: str, key: str, colour: str) -> Series:
        return Series(
            label, {round(100 * row["progress"]): row[key] for row in by_progress}, colour
        )

    along = "moves made, %"
    winner = "the winner" if aim.has_rivals else "the actual result"
    chances = [
        line(f"chance of {winner}", "winner_chance", STRATEGY_COLOURS[0]),
        line("the favourite wins", "favourite_won", SLATES[2]),
    ]
    columns = [
        Column("progress", "Moves made", ROUNDED_SHARE),
        Column("decided", "Decided", SHARE),
        Column("winner_chance", "Winner's chance", SHARE),
        Column("favourite_chance", "Favourite's chance", SHARE),
        Column("favourite_won", "Favourite won", SHARE),
    ]
    overall_columns = [
        Column("decided_at", "Decided after", SHARE),
        Column("lead_changes", "Lead changes", FINE_AMOUNT),
        Column("comebacks", "Comebacks", SHARE),
    ]
    section = Section(
        "Drama",
        "The chances are a learned player's estimates, as one seat sees the game. A game is as "
        "good as decided when one side has a chance of 90%, and far behind is under half a fair "
        "share. Lines that stay low until late mean that games stay open.",
        [
            Curves(
                "decided",
                "Games as good as decided",
                SHARE,
                along,
                [line("", "decided", NEUTRAL)],
                span=(0, 1),
            ),
            Curves("chances", "Chance of winning", SHARE, along, chances, span=(0, 1)),
        ],
        [
            Table("drama", "In a game", overall_columns, [summary["drama"]]),
            Table("course", "As games go on", columns, by_progress),
        ],
    )
    return Story(_findings(summary), [section])
