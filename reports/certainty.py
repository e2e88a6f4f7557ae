"""How sure a verdict is, in the same words for every command that challenges its own."""

from reports.aims import aim_of
from reports.charts import Intervals, Mark
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table
from reports.units import COUNT, SHARE_GAP, Unit
from reports.wording import counted
from simulate.stats.intervals import Estimate

_NO_LIMIT = 10_000  # a range that reaches so far is held only by the kit's limit on scores


def level_of(summary: Summary) -> str | None:
    """None for an older result, which was not challenged."""
    return summary["certainty"]["level"] if "certainty" in summary else None


def labelled(summary: Summary, answer: str) -> str:
    """The answer with its level in front, as in "Settled: Pig has unfair seats"."""
    level = level_of(summary)
    return f"{level.capitalize()}: {answer}" if level else answer


def in_plain_words(summary: Summary, in_doubt: str = "") -> str:
    """What the level means, for the top of a report. `in_doubt` names what is still open."""
    what = f"what is said of {in_doubt}" if in_doubt else "this"
    return {
        "proven": "“Proven” means that a search has worked out how best play ends the game. "
        "All else comes from computer players.",
        "settled": "“Settled” means that attempts to outplay the computer players did too little "
        "to change this. That is strong evidence, but no proof.",
        "unsettled": f"“Unsettled” means that better players, or more games, could change {what}.",
        None: "This holds for these computer players. Better ones may show something else.",
    }[level_of(summary)]


def reason(summary: Summary) -> Story:
    """Why the verdict has its level, and the command that goes on. It follows the answer."""
    if not level_of(summary):
        return Story()
    found = summary["certainty"]
    command = [("For a surer answer, run", found["go_on"])] if found["go_on"] else []
    return Story([found["why"]], verbatim=command)


def anything_from(unit: Unit, estimate: Estimate) -> str:
    """A range that is still open, without a guess at its middle."""
    low, high = (unit.number(estimate[end]) for end in ("low", "high"))
    if estimate["high"] < _NO_LIMIT:
        span = f"from {low} to {high}" if estimate["low"] > -_NO_LIMIT else f"up to {high}"
    else:
        span = f"from {low} up" if estimate["low"] > -_NO_LIMIT else ""
    return f"anything {span} {unit.noun}".rstrip()


def open_range(summary: Summary, where: str) -> str:
    """`where` begins the sentence, as in "With 2 players and best play"."""
    aim, ranges = aim_of(summary), summary["certainty"]["open"]
    if aim.has_winner:
        what, unit, estimate = f"the gap between {aim.side}s", SHARE_GAP, ranges["seat_gap"]
    elif aim.has_rivals:
        what, unit, estimate = (
            f"the mean score of {aim.side} 0",
            aim.unit,
            ranges["seats"][0]["score"],
        )
    else:
        what, unit = f"the {aim.noun}", aim.unit
        estimate = ranges["score" if aim.by_score else "win_rate"]
    return f"{where}, {what} may be {anything_from(unit, estimate)}."


def believed_columns(summary: Summary) -> list[Column]:
    """For a table of settings, at each of which a fresh player met an adapted one."""
    lead = Column("fresh_lead", "Lead of the fresh player", aim_of(summary).change)
    return [Column("believed", "Stronger player"), lead]


def _name(row: Row) -> str:
    if row["challenger"] == "given":
        return f"{row['name']}, as it is"
    if row["challenger"] == "search":
        return f"Search, with {counted(row['simulations'], 'simulation')}"
    return f"A reply, trained for {counted(row['trained'], 'game')}"


def challengers(summary: Summary) -> list[Section]:
    aim, found = aim_of(summary), summary.get("certainty", {}).get("challengers")
    if not found:
        return []
    side = aim.side.capitalize()
    sides = range(aim.sides if aim.has_rivals else 0)
    rows = [
        row | {"name": _name(row)} | {f"seat_{s}": row["seat_gains"][s] for s in sides}
        for row in found
    ]
    columns = [
        Column("name", "Challenger"),
        Column("gain", "Gain", aim.change, in_csv=f"gain_in_{aim.key}"),
        *(
            Column(f"seat_{s}", f"{side} {s}", aim.change, in_csv=f"gain_in_{aim.side}_{s}")
            for s in sides
        ),
        Column("games", "Games", COUNT),
    ]
    marks = [Mark(row["name"], row["gain"]) for row in rows]
    caption = (
        "What each challenger gains over the player, in the same seat and on the same deals. "
        "Best play would gain at least as much."
    )
    chart = Intervals("challengers", f"Gain in {aim.change_title}", aim.change, marks, span=(0,))
    return [Section("Challenge", caption, [chart], [Table("challengers", "Gains", columns, rows)])]
