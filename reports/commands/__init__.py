"""One module a command, whose `tell(summary)` gives its story."""

from importlib import import_module

from reports.story import Story, Summary


def story_of(summary: Summary) -> Story:
    if summary["partial"] and not summary["deals"]:
        nothing = "No deal was finished, so there is nothing to report yet."
        return Story([nothing], topic=f"an unfinished {summary['command']}")
    story: Story = import_module(f"reports.commands.{summary['command']}").tell(summary)
    return story
