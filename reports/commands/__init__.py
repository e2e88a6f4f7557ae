"""One module a command, whose `build_story(summary)` gives its story."""

from dataclasses import replace
from importlib import import_module

from reports.claims import without_scarce
from reports.commands.across import across_tables
from reports.format1 import upgraded
from reports.story import Story, Summary, played_by


def story_of(summary: Summary) -> Story:
    """The story of any command's summary.

    Every story is made here, so that none rests on too few cases or fails to say who played.
    """
    if summary["partial"] and not summary["deals"]:
        nothing = "No deal was finished, so there is nothing to report yet."
        return Story([nothing], topic=f"an unfinished {summary['command']}")
    if "pending" in summary:
        stopped = "It was stopped before its last step, so there is nothing to report yet."
        return Story([stopped], topic=f"an unfinished {summary['command']}")
    summary = without_scarce(upgraded(summary))
    command = import_module(f"{__name__}.{summary['command']}")
    story: Story
    if "by_table" in summary:
        story = across_tables(summary, command.build_story)
    else:
        story = command.build_story(summary)
    if "smaller_count" in summary:
        story.findings.append(summary["smaller_count"])
    if "adapted" in summary:
        story.findings.append(
            "Each setting trained a player of its own, and no interval allows for the luck of "
            "that. So a change may come from the training, and not from the setting."
        )
    if "position" in summary:
        story.verbatim.append(
            (f"The position, as seat {summary['seat']} sees it", summary["position"])
        )
    if "strategies" not in summary:
        return story
    who = played_by(summary)
    sections = [
        replace(
            section,
            charts=[replace(chart, footnote=chart.footnote or who) for chart in section.charts],
        )
        for section in story.sections
    ]
    return replace(story, sections=sections, played_by=who)
