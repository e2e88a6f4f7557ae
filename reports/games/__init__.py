"""Each game's own part of a report, in the module of its name.

A module offers `run(summary)` for its statistics, and `whatif(summary)` for its questions.
"""

from importlib import import_module
from importlib.util import find_spec

from reports.story import Story, Summary


def own_story(summary: Summary) -> Story | None:
    """None for a game that has no module here."""
    module = f"{__name__}.{summary['game']}"
    if not find_spec(module):
        return None
    story: Story = getattr(import_module(module), summary["command"])(summary)
    return story
