"""The words, units and colours that the parts of this report share."""

from collections.abc import Sequence
from dataclasses import replace

from reports.aims import aim_of
from reports.palette import SLATES
from reports.plain import games_in_100, of_100, points
from reports.story import Summary
from reports.tables import Row
from reports.units import Unit
from reports.wording import listed
from simulate.stats.intervals import Estimate

MUST_HAVE, NEVER_WORTH_IT = "must-have", "never worth it"
# What is wrong with one card, and with several.
FLAWS = {
    MUST_HAVE: ("is a must-have", "are must-haves"),
    NEVER_WORTH_IT: ("is never worth it", "are never worth it"),
}
COLOURS = {
    MUST_HAVE: "#d55e00",
    "useful": SLATES[0],
    NEVER_WORTH_IT: "#0072b2",
    "unclear": SLATES[1],
}
_MOST_NAMED = 6


def worth_unit(summary: Summary) -> Unit:
    return replace(aim_of(summary).change, signed=False)


def measure(summary: Summary, title: str) -> str:
    """With its unit, for an axis or a heading."""
    return f"{title}, {'points' if aim_of(summary).by_score else '% points'}"


def some_of(names: Sequence[str], conjunction: str = "and") -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return listed(names, conjunction)


def judged_by(row: Row) -> tuple[list[str], Estimate]:
    """A card that others replace is judged together with them."""
    return sorted([row["card"], *row["replaced_by"]]), row["joint_worth"] or row["worth"]


def label_of(row: Row) -> str:
    return " + ".join(judged_by(row)[0])


def each_once(rows: Sequence[Row]) -> list[Row]:
    """One row for all the cards that are judged together, those worth most first."""
    first = {tuple(judged_by(row)[0]): row for row in reversed(rows)}
    return sorted(first.values(), key=lambda row: -judged_by(row)[1]["mean"])


def after_gain(summary: Summary, gain: float) -> str:
    """What follows "a player", as in "wins 20 games in 100 instead of a fair 50"."""
    aim = aim_of(summary)
    usual = summary["fair_share"][aim.key]["mean"]
    if aim.by_score:
        return f"scores {points(usual + aim.sign * gain)} on average instead of {points(usual)}"
    fair = f"a fair {of_100(usual)}" if aim.has_winner else of_100(usual)
    return f"wins {games_in_100(min(max(usual + gain, 0.001), 0.999))} instead of {fair}"


def price_text(price: float) -> str:
    return f"{round(price, 2):g}"
