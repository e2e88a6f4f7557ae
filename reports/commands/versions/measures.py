"""The main measures that two results of one command share, and whether each has changed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from reports.aims import aim_of
from reports.claims import judged
from reports.commands import offered
from reports.commands.playtest.suspense import has_drama
from reports.story import Summary, table_sizes
from reports.tables import OWN_UNIT, Row
from reports.units import AMOUNT, FINE_AMOUNT, SHARE, SHARE_GAP, Unit, metric_unit
from reports.wording import counted, heading
from simulate.stats.intervals import Estimate

# In a row: the deals cannot explain the change, but the luck of training may.
TRAINED = "trained apart"
_USUAL = (
    ("seat_gap", "Seat gap", SHARE_GAP),
    ("unevenness", "Seat gap over twice the spread", SHARE),
    ("win_rate", "Chance of winning", SHARE),
    ("turns", "Turns", AMOUNT),
    ("tie_rate", "Ties", SHARE),
    ("score", "Mean score", FINE_AMOUNT),
)


class _Figure(NamedTuple):
    title: str
    unit: Unit
    estimate: Estimate | None
    players: int | None = None  # it compares only with a figure for as many
    is_trained: bool = False  # it rests on a network that the command trained for itself


def _of_a_table(summary: Summary, table: Row) -> list[_Figure]:
    aim = aim_of(summary)
    return [_Figure(title, unit, table.get(key)) for key, title, unit in _USUAL if aim.has(key)]


def _metrics(found: Summary) -> list[_Figure]:
    return [
        _Figure(f"{heading(row['metric'])} (metric)", metric_unit(row), row["value"])
        for row in found["metrics"]
    ]


def _of_a_playtest(summary: Summary) -> Iterator[_Figure]:
    is_trained = bool(summary["training"])
    for table in summary["fairness"]:
        for figure in _of_a_table(summary, table):
            yield figure._replace(players=table["players"], is_trained=is_trained)
    usual = [
        _Figure("Skill", FINE_AMOUNT, summary["skill"]),
        _Figure("Forced decisions", SHARE, summary["choices"]["forced"]),
        *_metrics(summary),
    ]
    yield from (one._replace(players=summary["players"], is_trained=is_trained) for one in usual)
    if has_drama(summary):
        for key, title, unit in (
            ("decided_at", "Moves until it is decided or over", SHARE),
            ("lead_changes", "Lead changes", FINE_AMOUNT),
            ("comebacks", "Comebacks", SHARE),
        ):
            # Whoever plays, the judge of the chances has been trained.
            yield _Figure(title, unit, summary["drama"][key], summary["players"], is_trained=True)


def _figures(summary: Summary) -> Iterator[_Figure]:
    aim = aim_of(summary)
    if "fairness" in summary:
        yield from _of_a_playtest(summary)
    if found := summary.get("after"):
        skill = _Figure("Skill", FINE_AMOUNT, found["skill"])
        for figure in (*_of_a_table(summary, found), skill, *_metrics(found)):
            yield figure._replace(is_trained=bool(summary["adapted_games"]))
    if "overview" in summary:
        yield from _of_a_table(summary, {**summary, **summary["overview"][0]})
        yield from _metrics(summary)
    if offered(summary, "COMPARES_STRATEGIES") and len(summary["strategies"]) > 1:
        for row in summary["strategies"]:
            yield _Figure(f"{aim.title} of {row['name']}", aim.unit, row[aim.key])


def _change(before: Estimate, after: Estimate) -> Estimate:
    """After minus before, taking the two as independent. On the same deals, that is too wide."""
    mean = after["mean"] - before["mean"]
    below = math.hypot(after["mean"] - after["low"], before["high"] - before["mean"])
    above = math.hypot(after["high"] - after["mean"], before["mean"] - before["low"])
    return {"mean": mean, "low": mean - below, "high": mean + above}


def compared(before: Summary, after: Summary) -> list[Row]:
    """A row for each shared measure. Its `change` is `judged`, among all of them."""
    earlier = {(figure.title, figure.players): figure for figure in _figures(before)}
    names_players = len({*table_sizes(before), *table_sizes(after)}) > 1
    rows = []
    for now in _figures(after):
        then = earlier.get((now.title, now.players))
        if not (then and then.estimate and now.estimate):
            continue
        where = f", {counted(now.players, 'player')}" if now.players and names_players else ""
        rows.append(
            {
                "measure": now.title + where,
                # A flag that is never true, or an older summary's, is not known to be one.
                OWN_UNIT: now.unit if now.unit == then.unit else FINE_AMOUNT,
                "before": then.estimate,
                "after": now.estimate,
                "change": _change(then.estimate, now.estimate),
                TRAINED: then.is_trained or now.is_trained,
            }
        )
    return [_allowing_for_training(row) for row in judged(rows, "change")]


def _allowing_for_training(row: Row) -> Row:
    """One training on each side says nothing of how far two may differ, so no change is clear."""
    if not row[TRAINED]:
        return row
    return {**row, TRAINED: bool(row["change"]["side"]), "change": {**row["change"], "side": 0}}
