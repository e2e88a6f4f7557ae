"""How the numbers, flags and choices of a scene have changed."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from reports.telling.places import Place, Scene, Shape
from reports.wording import capitalised, spaced
from simulate.core.game import HIDDEN

_MOST_OF_A_FIELD = 6  # changes that are told one by one


def value_in_words(value: Any, shape: Shape) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if shape["type"] == "seat":
        return f"seat {value}"
    if isinstance(value, str):
        return spaced(value)
    return (f"{value:.4g}" if isinstance(value, float) else str(value)).replace("-", "−")


def _is_short_row(field: Shape, value: Any) -> bool:
    """As dice are. One that has come up the same again has not changed, but belongs to the roll."""
    is_plain_row = field["type"] == "array" and not field["labels"] and "item" not in field["item"]
    return is_plain_row and len(value) <= _MOST_OF_A_FIELD


def changes_in_words(
    changed: Iterable[Place],
    before: Scene,
    after: Scene,
    card: str | None,
    you: int | None,
    is_handed_over: bool = False,
) -> Iterator[str]:
    """Those of the seats come first, as they are mostly what is played for.

    Where the table `is_handed_over`, a number in the middle was one player's and is now another's.
    """

    def is_news(place: Place) -> bool:
        """That the pile of the `card` which a move names has one more or less goes unsaid."""
        if place.holds_cards or HIDDEN in (place.value(before), place.value(after)):
            return False
        return not card or abs(place.count(card, after) - place.count(card, before)) != 1

    in_order = sorted(filter(is_news, changed), key=lambda place: place.owner is None)
    for field, group in groupby(in_order, lambda place: place.field):
        places, name, whole = list(group), capitalised(field["label"]), after[field["key"]]
        if len(places) > _MOST_OF_A_FIELD:
            yield f"{name}: {len(places)} changes."
        elif _is_short_row(field, whole):
            yield f"{name}: {', '.join(value_in_words(item, field['item']) for item in whole)}."
        else:
            yield from (_change(place, before, after, you, is_handed_over) for place in places)


def _change(
    place: Place, before: Scene, after: Scene, you: int | None, is_handed_over: bool
) -> str:
    was, now = (value_in_words(place.value(scene), place.shape) for scene in (before, after))
    is_afresh = is_handed_over and place.owner is None
    change = f"{was} → {now}" if place.shape["type"] == "number" and not is_afresh else now
    return f"{capitalised(place.words(you))}: {change}."
