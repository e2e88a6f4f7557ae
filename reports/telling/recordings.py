"""The words for each step of a recorded game."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from operator import or_
from typing import Any

from reports.telling.places import Scene
from reports.telling.teller import Teller
from simulate.core.wording import YOU

Recording = Mapping[str, Any]


def scenes_of(opening: Scene, changes: Sequence[Scene]) -> list[Scene]:
    return list(accumulate(changes, or_, initial=opening))


def teller_for(family: str | None, layout: Mapping[str, Any], recording: Recording) -> Teller:
    """It speaks to the person who has played the game, if one has, and it is their view."""
    seat = recording.get("seen_by")
    you = seat if seat is not None and recording["seats"][seat] == YOU else None
    return Teller(family, layout, recording.get("glossary", {}), you)


def told_steps(
    family: str | None,
    layout: Mapping[str, Any],
    recording: Recording,
    view: Mapping[str, Any] | None = None,
) -> list[dict[str, Any]]:
    """A `Told` for the opening and for each step, as JSON. `view` is one of its `views`."""
    teller, steps = teller_for(family, layout, recording), recording["steps"]
    scenes = scenes_of(recording["scene"], [step["changes"] for step in steps])
    if view:
        scenes = list(map(or_, scenes, scenes_of(view["scene"], view["changes"])))
    actions = view["actions"] if view else {}
    opening = vars(teller.opening(scenes[0]))
    told = [
        vars(teller.tell(*pair, step["seat"], actions.get(str(number), step["action"])))
        for number, (step, pair) in enumerate(zip(steps, pairwise(scenes), strict=True))
    ]
    return [opening, *told]
