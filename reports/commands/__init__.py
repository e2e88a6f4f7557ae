"""One module a command, whose `tell(summary)` gives its story."""

from dataclasses import replace
from importlib import import_module

from reports.claims import without_scarce
from reports.format1 import upgraded
from reports.story import Story, Summary, played_by


def story_of(summary: Summary) -> Story:
    """Every story passes through here, so none claims on too few cases or omits who played."""
    if summary["partial"] and not summary["deals"]:
        nothing = "No deal was finished, so there is nothing to report yet."
        return Story([nothing], topic=f"an unfinished {summary['command']}")
    summary = without_scarce(upgraded(summary))
    command = import_module(f"{__name__}.{summary['command']}")
    story: Story = command.tell(summary)
    if "strategies" not in summary:
        return story
    who = played_by(summary)
    sections = [
        replace(section, charts=[replace(chart, footnote=who) for chart in section.charts])
        for section in story.sections
    ]
    return replace(story, sections=sections, played_by=who)
