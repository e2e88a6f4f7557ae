"""Each game's own part of a report.

A summary's `family` names the module here: "pompom" or "pompeji", for the game and its variants
alike, and None for any other game. A module may offer any of these hooks:

- `run(summary)`: the story of its statistics.
- `whatif(summary)`: the story of one of its own questions, or None for any other question.
- `answer_label(summary, answer)`: its own words for a case of a `whatif`, or None.
- `maps(summary)`: the story of those statistics that lie on its board.
- `guide_map(summary)`: the chart of a guide's map.
- `upgrade_run(summary)`: fills in, in place, the statistics that a folder of format 1 lacks.
- `describe_option(name)`: what an option means that has no description of its own, or None.
- `LEADER`: a sentence that says who counts as leading.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from reports.story import Story, Summary


def game_hook(summary: Summary, name: str) -> Any:
    """What the game's module has under this name. None if there is no module, or no such name."""
    module = f"{__name__}.{summary['family']}"
    if not summary["family"] or not find_spec(module):
        return None
    return getattr(import_module(module), name, None)


def game_story(summary: Summary) -> Story | None:
    """The game's own story for the summary's command, if it has one."""
    build = game_hook(summary, summary["command"])
    return build(summary) if build else None
