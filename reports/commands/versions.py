"""`report BEFORE AFTER`: two results of one command, side by side."""

import math
from collections.abc import Iterator
from typing import Any

from reports.aims import aim_of
from reports.claims import judged, side, without_scarce
from reports.commands import story_of
from reports.format1 import upgraded
from reports.side_by_side import side_by_side
from reports.story import Section, Story, Summary
from reports.tables import OWN_UNIT, Column, Row, Table
from reports.units import AMOUNT, FINE_AMOUNT, SHARE, SHARE_GAP, Unit, metric_unit
from reports.wording import heading, listed
from simulate.core.boards import numbers_of
from simulate.core.parsing import as_text
from simulate.stats.intervals import Estimate

LABELS = "before", "after"
_MOST_CHANGES = 12


def _headlines(summary: Summary) -> Iterator[tuple[str, Unit, Any]]:
    aim = aim_of(summary)
    # Each command keeps these measures in a place of its own, so gather them all in one.
    found = {**summary, **summary.get("after", {})}
    if summary.get("overview"):
        found |= summary["overview"][0]
    found |= summary.get("drama") or {}
    found |= summary.get("choices", {})
    usual = {
        "seat_gap": ("Seat gap, % points", SHARE_GAP, aim.has_winner),
        "win_rate": ("Chance of winning", SHARE, True),
        "skill": ("Skill", FINE_AMOUNT, True),
        "turns": ("Turns", AMOUNT, True),
        "tie_rate": ("Ties", SHARE, aim.has_winner),
        "score": ("Mean score", FINE_AMOUNT, aim.outcome.scored),
        "decided_at": ("Moves until it is decided", SHARE, True),
        "lead_changes": ("Lead changes", FINE_AMOUNT, True),
        "comebacks": ("Comebacks", SHARE, True),
        "forced": ("Forced decisions", SHARE, True),
    }
    for key, (title, unit, applies) in usual.items():
        if applies:
            yield title, unit, found.get(key)
    if summary["command"] in ("run", "playtest", "balance"):
        for row in found["metrics"]:
            yield heading(row["metric"]), metric_unit(row), row["value"]
    if summary["command"] in ("run", "tournament", "compare") and len(summary["strategies"]) > 1:
        for row in summary["strategies"]:
            yield f"{aim.title} of {row['name']}", aim.unit, row[aim.key]


def _change(before: Estimate, after: Estimate) -> Estimate:
    """After minus before, taking the two as independent. On the same deals, that is too wide."""
    mean = after["mean"] - before["mean"]
    below = math.hypot(after["mean"] - after["low"], before["high"] - before["mean"])
    above = math.hypot(after["high"] - after["mean"], before["mean"] - before["low"])
    return {"mean": mean, "low": mean - below, "high": mean + above}


def _compared(before: Summary, after: Summary) -> list[Row]:
    then = {title: found for title, _, found in _headlines(before)}
    rows = [
        {
            "measure": title,
            OWN_UNIT: unit,
            "before": then[title],
            "after": now,
            "change": _change(then[title], now),
        }
        for title, unit, now in _headlines(after)
        if now and then.get(title)
    ]
    return judged(rows, "change")


def _settings(summary: Summary) -> dict[str, Any]:
    board = numbers_of(summary["layout"]) if "board" in summary["rules"] else {}
    names = listed(row["name"] for row in summary["strategies"])
    settings: dict[str, Any] = (
        {"the game": summary["title"], "players": summary["players"], "the line-up": names}
        | summary["rules"]
        | board
    )
    return settings


def _differences(before: Summary, after: Summary) -> str:
    then, now = _settings(before), _settings(after)
    changes = [
        f"{name} goes from {as_text(then.get(name, 'none'))} to {as_text(now.get(name, 'none'))}"
        for name in then | now
        if then.get(name) != now.get(name)
    ]
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = [f"{len(changes) - _MOST_CHANGES} more settings change"]
    return (
        f"Between the two, {listed(changes)}."
        if changes
        else "Both have the same options and players."
    )


def _findings(rows: list[Row]) -> list[str]:
    clear = [
        f"{row['measure']}: from {row[OWN_UNIT].phrase(row['before'])} to "
        f"{row[OWN_UNIT].phrase(row['after'])}."
        for row in rows
        if side(row["change"])
    ]
    if not rows:
        return ["The two results are set side by side below."]
    if not clear:
        return ["None of the main measures is shown to have changed."]
    verb = "have" if len(clear) > 1 else "has"
    return [f"{len(clear)} of the {len(rows)} main measures {verb} clearly changed.", *clear]


def versions(before: Summary, after: Summary) -> Story:
    stories = story_of(before), story_of(after)
    before, after = (without_scarce(upgraded(summary)) for summary in (before, after))
    rows = _compared(before, after)
    answer, *details = _findings(rows)
    verdicts = [
        f"{label.capitalize()}: {story.findings[0]}"
        for label, story in zip(LABELS, stories, strict=True)
    ]
    story = Story(
        [answer, _differences(before, after), *details, *verdicts], topic="before and after"
    )
    if rows:
        columns = [
            Column("measure", "Measure"),
            *(Column(key, key.capitalize(), FINE_AMOUNT) for key in (*LABELS, "change")),
        ]
        table = Table("versions", "The main measures", columns, rows, show_all_rows=True)
        story.sections.append(
            Section("What changed", "The change is after minus before.", [], [table])
        )
    first, second = ({section.title: section for section in one.sections} for one in stories)
    story.sections += [
        side_by_side(first.get(title), second.get(title), LABELS) for title in first | second
    ]
    return story
