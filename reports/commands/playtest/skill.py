"""How much a playtested game rewards skill: what moving at random costs."""

from reports.aims import aim_of
from reports.charts import Curves, Series
from reports.story import Section, Story, Summary
from reports.tables import Column, Table
from reports.units import FINE_AMOUNT, ROUNDED_SHARE

# Each phrase is for a skill below its number.
_SKILL_WORDS = (
    (0.03, "Luck alone decides"),
    (0.2, "Luck counts for much more than skill"),
    (0.45, "Luck and skill both count"),
    (0.7, "Skill counts for more than luck"),
    (2.0, "Skill decides"),
)


def skill(summary: Summary) -> Story:
    aim, rows, estimate = aim_of(summary), summary["skill_curve"], summary["skill"]
    careful, *_, careless = (aim.unit.number(row[aim.key]["mean"]) for row in rows)
    words = next(words for below, words in _SKILL_WORDS if estimate["mean"] < below)
    finding = (
        f"{words}: skill is {FINE_AMOUNT.phrase(estimate)} on a scale from 0 to 1. Moving at "
        f"random {'scores' if aim.by_score else 'wins'} {careless}, where good play gets "
        f"{careful}."
    )
    if estimate["high"] - estimate["low"] > 0.5:
        finding = "These games do not show how much skill counts."
    who = (
        f"One {'team' if aim.outcome.teams else 'seat'} among good players"
        if aim.has_rivals
        else "Each player"
    )
    curve = Series("", {round(100 * row["random_share"]): row[aim.key] for row in rows})
    columns = [Column("random_share", "Moves at random", ROUNDED_SHARE), aim.columns[0]]
    section = Section(
        "Skill against luck",
        f"{who} makes a growing share of its moves at random. The sooner that costs it, the more "
        "the game rewards skill. A flat line gives a skill of 0, and one that drops at once "
        "gives 1.",
        [
            Curves(
                "skill",
                aim.title,
                aim.unit,
                "moves made at random, %",
                [curve],
                span=() if aim.by_score else (0,),
            )
        ],
        [Table("skill", "The cost of careless play", columns, rows)],
    )
    return Story([finding], [section])
