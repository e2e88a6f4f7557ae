"""Pom Pom's part of a report."""

from reports.games.pompom.format1 import upgrade_run
from reports.games.pompom.insuring import insure
from reports.games.pompom.selling import sell
from reports.games.pompom.statistics import run
from reports.story import Story, Summary

__all__ = ["LEADER", "run", "upgrade_run", "whatif"]

LEADER = (
    "The leader here is whoever has sold most, less the cost of any insurance. That ignores the "
    "cards in hand, and so every basket that is being kept for a later market."
)


def whatif(summary: Summary) -> Story | None:
    build = {"sell": sell, "insure": insure}.get(summary["question"])
    return build(summary) if build else None
