"""Pompeji's part of a report."""

from reports.games.pompeji.format1 import upgrade_run
from reports.games.pompeji.questions import building, omen, place
from reports.games.pompeji.statistics import maps, run
from reports.story import Story, Summary

__all__ = ["LEADER", "maps", "run", "upgrade_run", "whatif"]

LEADER = (
    "The leader here is whoever has most pieces, with a saved one counting double. That ignores "
    "where in the city the pieces stand."
)


def whatif(summary: Summary) -> Story | None:
    build = {"place": place, "building": building, "omen": omen}.get(summary["question"])
    return build(summary) if build else None
