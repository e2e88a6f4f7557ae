"""`run`: who won, from which seat, and how the games went."""

from functools import partial

from reports.aims import aim_of
from reports.commands.run.lead import visible_lead
from reports.commands.run.metrics import metrics
from reports.commands.run.scores import scores
from reports.commands.run.standings import seats, strategies
from reports.commands.run.variance import variance
from reports.games import game_story
from reports.precision import precision
from reports.story import Story, Summary
from reports.wording import counted, listed
from simulate.stats.intervals import FEWEST_UNITS

COMPARES_STRATEGIES = True
_LONGEST_TOPIC = 40


def build_story(summary: Summary) -> Story:
    reached = partial(precision, has_one_figure=not aim_of(summary).has_rivals)
    parts = (strategies, seats, reached, metrics, scores, visible_lead, variance)
    opening = Story(topic=_topic(summary))
    story = sum((part(summary) for part in parts), opening)
    if "position" not in summary:
        story += game_story(summary) or Story()
    if summary["deals"] < FEWEST_UNITS:
        story.findings, story.page_findings = [_too_few(summary["deals"])], []
    return story


def _too_few(deals: int) -> str:
    return (
        f"Nothing can be concluded from {counted(deals, 'deal')}. The figures below say what "
        "happened, not what to expect."
    )


def _topic(summary: Summary) -> str:
    names = [row["name"] for row in summary["strategies"]]
    if sum(map(len, names)) > _LONGEST_TOPIC:
        return f"{len(names)} strategies at one table" if len(names) > 1 else "self-play"
    if len(names) > 1 or summary["players"] == 1:
        return listed(names)
    return f"{names[0]} {'against itself' if aim_of(summary).has_rivals else 'in every seat'}"
