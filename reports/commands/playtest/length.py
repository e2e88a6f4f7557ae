"""How many turns a playtested game lasts, and how often its win is shared."""

from reports.aims import aim_of
from reports.charts import Histograms, Series
from reports.story import Section, Story, Summary
from reports.tables import Column, Table
from reports.units import AMOUNT, SHARE


def length(summary: Summary) -> Story:
    percentiles, aim = summary["length"], aim_of(summary)
    shortest, longest = percentiles["shortest_twentieth"], percentiles["longest_twentieth"]
    finding = f"A game lasts {AMOUNT.number(summary['turns']['mean'])} turns on average"
    finding += f", and nine in ten from {shortest:,} to {longest:,}." if shortest < longest else "."
    if summary["lengths"][-1]["turns"] == 1:
        finding = "The game counts no turns, so its length is not known."
    if aim.has_winner:
        finding += f" The win is shared in {SHARE.phrase(summary['tie_rate'])} of games."
    shares = Series("", {row["turns"]: row["share"] for row in summary["lengths"]})
    columns = [Column("turns", "Turns"), Column("share", "Share of games", SHARE)]
    section = Section(
        "Length",
        "A taller bar is a more common length, and the triangle marks the mean.",
        [Histograms("lengths", "Turns in a game", AMOUNT, [shares])],
        [Table("lengths", "Games by length", columns, summary["lengths"])],
    )
    return Story([finding], [section])
