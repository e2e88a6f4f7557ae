"""Each game's own part of a report, in the module of its family, which its variants share.

A module offers `run(summary)` for its statistics, `whatif(summary)` for its questions,
`maps(summary)` for those statistics that lie on its board, and `LEADER`, a sentence that says who
counts as leading. Each may be left out, and `whatif` gives
None for a question that is not the game's own.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from reports.story import Story, Summary


def own_part(summary: Summary, name: str) -> Any:
    """None if the game has no module here, or the module has no such part."""
    module = f"{__name__}.{summary['family']}"
    if not summary["family"] or not find_spec(module):
        return None
    return getattr(import_module(module), name, None)


def own_story(summary: Summary) -> Story | None:
    tell = own_part(summary, summary["command"])
    return tell(summary) if tell else None
