"""Summaries from run folders of format 1, filled in with what reports now expect.

A summary holds no tallies, so each new estimate is made from the old ones, and its interval errs on
the wide side. `pomsim resume` on the folder gives the exact ones.
"""

from copy import deepcopy
from dataclasses import asdict
from itertools import permutations
from typing import Any

from reports.games import game_hook
from reports.story import Summary
from reports.tables import Row
from simulate.core.game import Outcome
from simulate.stats.comparisons import widened
from simulate.stats.intervals import Estimate, unpaired_change


def upgraded(summary: Summary) -> dict[str, Any]:
    filled = _defaults(summary) | deepcopy(dict(summary))
    if upgrade := _UPGRADES.get(summary["command"]):
        upgrade(filled)
    return filled


def _defaults(summary: Summary) -> dict[str, Any]:
    """The keys that format 1 lacks, as it knew only Pom Pom and Pompeji: the highest score wins."""
    tables = ("teams", "metrics", "strategy_metrics", "seat_metrics")
    return {"family": summary["game"], "outcome": asdict(Outcome())} | {key: [] for key in tables}


def _seat_gap(seats: list[Row]) -> Estimate:
    shares = [row["win_share"] for row in seats]
    ends = [widened(share, len(shares)) for share in shares]
    means = [share["mean"] for share in shares]
    return {
        "mean": max(means) - min(means),
        "low": max(max(low for low, _ in ends) - min(high for _, high in ends), 0),
        "high": max(one["high"] - other["low"] for one, other in permutations(shares, 2)),
    }


def _upgrade_run(summary: dict[str, Any]) -> None:
    if "seat_gap" in summary:
        return
    summary["seat_gap"] = _seat_gap(summary["seats"])
    followed = summary["followed_deals"] * summary["rotations"]
    for row in summary["leader"]:
        row["leader_wins_cases"] = round(row["sole_leader"]["mean"] * followed)
    if upgrade := game_hook(summary, "upgrade_run"):
        upgrade(summary)


def _upgrade_sweep(summary: dict[str, Any]) -> None:
    first, *others = summary["settings"]
    if "seat_gap" in first:
        return
    for row in summary["settings"]:
        row["seat_gap"] = _seat_gap([s for s in summary["seats"] if s["values"] == row["values"]])
    for row in others:
        row["seat_gap_difference"] = unpaired_change(first["seat_gap"], row["seat_gap"])
    first["seat_gap_difference"] = None


def _upgrade_whatif(summary: dict[str, Any]) -> None:
    for row in summary["pooled"] + summary["cells"]:
        if "reference_over_played" not in row:
            effect, over_played = row["win_share"], row["win_share_over_played"]
            row["reference_over_played"] = effect and unpaired_change(effect, over_played)


def _upgrade_tune(summary: dict[str, Any]) -> None:
    if summary["trials"]:
        summary.setdefault("start", summary["trials"][0]["values"])


_UPGRADES = {
    "run": _upgrade_run,
    "sweep": _upgrade_sweep,
    "whatif": _upgrade_whatif,
    "tune": _upgrade_tune,
}
