"""How many turns a playtested game lasts, and how often its win is shared."""

from reports.aims import aim_of
from reports.charts import Histograms, Series
from reports.commands.run.scores import NO_TURNS, ties_in_words
from reports.story import Section, Story, Summary
from reports.tables import Column, Table
from reports.units import AMOUNT, SHARE
from reports.wording import capitalised

_MOST_TURNS = 5000  # a summary counts longer games with these


def length(summary: Summary) -> Story:
    percentiles, aim = summary["length"], aim_of(summary)
    shortest, longest = percentiles["shortest_twentieth"], percentiles["longest_twentieth"]
    finding = f"A game lasts {AMOUNT.number(summary['turns']['mean'])} turns on average"
    if shortest < longest < _MOST_TURNS:
        finding += f", and at least nine in ten from {shortest:,} to {longest:,}"
    finding += "."
    if summary["lengths"][-1]["turns"] == 1:
        finding = NO_TURNS
    if aim.has_winner:
        finding += f" {capitalised(ties_in_words(aim, summary['tie_rate']))}."
    shares = Series("", {row["turns"]: row["share"] for row in summary["lengths"]})
    columns = [Column("turns", "Turns"), Column("share", "Share of games", SHARE)]
    section = Section(
        "Length",
        "A taller bar is a more common length, and the triangle marks the mean.",
        [Histograms("lengths", "Turns in a game", AMOUNT, [shares])],
        [Table("lengths", "Games by length", columns, summary["lengths"])],
    )
    return Story([finding], [section])
