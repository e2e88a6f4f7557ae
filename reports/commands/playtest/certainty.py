"""How sure a playtest's verdict is, and what its challengers gained."""

from reports.aims import aim_of
from reports.charts import Intervals, Mark
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table
from reports.units import COUNT, SHARE, SHARE_GAP
from reports.wording import counted, listed


def level_of(summary: Summary) -> str | None:
    """None for an older playtest, which was not challenged."""
    return summary["certainty"]["level"] if "certainty" in summary else None


def is_proved(summary: Summary) -> bool:
    """At the usual table."""
    return any(t.get("proved") for t in summary["fairness"] if t["players"] == summary["players"])


def is_left_open(summary: Summary) -> bool:
    """Whether its figures of fairness are the open ranges of an unsettled verdict."""
    if level_of(summary) != "unsettled" or is_proved(summary):
        return False
    return bool(summary["seat_gap"] == summary["certainty"]["open"]["seat_gap"])


def _open_range(summary: Summary) -> str:
    aim, ranges = aim_of(summary), summary["certainty"]["open"]
    side = "team" if aim.outcome.teams else "seat"
    if aim.has_winner:
        what, unit, estimate = f"the gap between {side}s", SHARE_GAP, ranges["seat_gap"]
    elif aim.has_rivals:
        what, unit, estimate = f"the mean score of {side} 0", aim.unit, ranges["seats"][0]["score"]
    else:
        what, unit = f"the {aim.noun}", aim.unit
        estimate = ranges["score" if aim.by_score else "win_rate"]
    low, high = (unit.number(estimate[end]) for end in ("low", "high"))
    span = f"{low} to {high} {unit.noun}".rstrip()
    where = f"With {counted(summary['players'], 'player')} and best play"
    return f"{where}, {what} may be anything from {span}."


def _beside_the_proof(summary: Summary) -> list[str]:
    """The figures that the proof does not give are those of a player that may fall short of it."""
    aim = aim_of(summary)
    played = summary["by_player"][-1]["seats"][0][aim.key]
    proved = summary["certainty"]["open"]["seats"][0][aim.key]["mean"]
    rest = "Skill, drama, length and choices are those of the player, and are not proved."
    if played["low"] <= proved <= played["high"]:
        return [rest]
    whose = f"the {aim.noun}"
    if aim.has_rivals:
        whose += f" of {'team' if aim.outcome.teams else 'seat'} 0"
    return [
        f"The player falls short of best play: with it, {whose} is {aim.unit.phrase(played)}, and "
        f"not {aim.unit.number(proved)}. {rest}"
    ]


def _name(row: Row) -> str:
    if row["challenger"] == "search":
        return f"Search, with {counted(row['simulations'], 'simulation')}"
    return f"A reply, trained for {counted(row['trained'], 'game')}"


def _challengers(summary: Summary) -> list[Section]:
    aim, found = aim_of(summary), summary["certainty"]["challengers"]
    if not found:
        return []
    side = "Team" if aim.outcome.teams else "Seat"
    sides = range(aim.sides if aim.has_rivals else 0)
    rows = [
        row | {"name": _name(row)} | {f"seat_{s}": row["seat_gains"][s] for s in sides}
        for row in found
    ]
    columns = [
        Column("name", "Challenger"),
        Column("gain", "Gain", aim.change),
        *(Column(f"seat_{s}", f"{side} {s}", aim.change) for s in sides),
        Column("games", "Games", COUNT),
    ]
    marks = [Mark(row["name"], row["gain"]) for row in rows]
    caption = (
        "What each challenger gains over the player, in the same seat and on the same deals. "
        "Best play would gain at least as much."
    )
    chart = Intervals("challengers", f"Gain in {aim.change_title}", aim.change, marks, span=(0,))
    return [Section("Challenge", caption, [chart], [Table("challengers", "Gains", columns, rows)])]


def certainty(summary: Summary) -> Story:
    if not (level := level_of(summary)):
        return Story()
    found = summary["certainty"]
    story = Story([found["why"]])
    if level == "unsettled":
        story.findings += [] if is_proved(summary) else [_open_range(summary)]
        story.verbatim.append(("To go on", found["go_on"]))
    if is_proved(summary):
        story.findings += _beside_the_proof(summary)
    return story


def by_player(summary: Summary) -> Story:
    """For whom the seats are unfair; and the challenge, which says how good the best of them is."""
    if not level_of(summary):
        return Story()
    aim, story = aim_of(summary), Story(sections=_challengers(summary))
    if not aim.has_rivals:
        return story
    key, unit = ("seat_gap", SHARE_GAP) if aim.has_winner else ("unevenness", SHARE)
    measure = "seat gap" if aim.has_winner else "gap in scores, over twice their spread,"
    names = {
        "random": "players who move at random",
        "half trained": "half-trained ones",
        "trained": "trained ones",
        "given": f"copies of {summary['strategies'][0]['name']}",
    }
    figures = listed(
        f"{unit.phrase(row[key])} among {names[row['player']]}" for row in summary["by_player"]
    )
    story.findings.append(f"The {measure} is {figures}.")
    return story
