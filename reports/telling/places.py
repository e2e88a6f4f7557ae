"""The single zones and values of a scene, and what each is called."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from reports.wording import spaced
from simulate.core.game import HIDDEN

Scene = Mapping[str, Any]
Shape = Mapping[str, Any]  # as the layout describes it
# Zones are often called by what has happened to their cards, as `played` is.
_PARTICIPLE = re.compile(
    r".*ed|aside|dealt|drawn|held|hung|kept|laid|lost|shut|sold|spent|taken|won"
)


def whose(seat: int, you: int | None) -> str:
    return "your" if seat == you else f"seat {seat}’s"


@dataclass(frozen=True, eq=False)
class Place:
    field: Shape
    shape: Shape
    indexes: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()  # of the indexes, but for the owner's

    @property
    def key(self) -> str:
        """As in "hand 2", which is also how a scene says what is known of it."""
        return " ".join([self.field["name"], *map(str, self.indexes)])

    @property
    def owner(self) -> int | None:
        return self.indexes[0] if self.field["type"] == "per_seat" else None

    @property
    def holds_cards(self) -> bool:
        return "cards" in self.shape

    def value(self, scene: Scene) -> Any:
        value = scene[self.field["key"]]
        for index in self.indexes:
            value = value[index]
        return value

    def cards(self, scene: Scene) -> list[str]:
        value = self.value(scene)
        return value if isinstance(value, list) else [] if value is None else [value]

    def count(self, card: str, scene: Scene) -> int:
        """Of a card in a zone, or in a pile that is kept as a number under the card's name."""
        if self.holds_cards:
            return self.cards(scene).count(card)
        value = self.value(scene)
        return value if self.labels[-1:] == (spaced(card),) and type(value) is int else 0

    def is_concealed(self, *scenes: Scene) -> bool:
        is_public = self.field["visibility"] == "public"
        return not is_public and any(HIDDEN in self.cards(scene) for scene in scenes)

    def words(self, you: int | None) -> str:
        """As in "your hand", "the trick" or "board (row 2, column 3)"."""
        name = self.field["label"]
        if self.holds_cards and _PARTICIPLE.fullmatch(name):
            name += " cards"
        if self.labels:
            name += f" ({', '.join(self.labels)})"
        if self.owner is not None:
            return f"{whose(self.owner, you)} {name}"
        return f"the {name}" if self.holds_cards else name


def places_of(field: Shape, value: Any) -> list[Place]:
    """`value` is the field's in any scene of the game, and gives the lengths of its arrays."""
    return list(_within(Place(field, field), value, ""))


def _within(place: Place, value: Any, axis: str) -> Iterator[Place]:
    shape = place.shape
    if "item" not in shape:
        yield place
        return
    is_grid, is_by_seat = shape["type"] == "grid", shape["type"] == "per_seat"
    axis = "row " if is_grid else "seat " if is_by_seat else axis
    for index, item in enumerate(value):
        label = spaced(shape["labels"][index]) if shape["labels"] else index
        labels = () if is_by_seat and not place.indexes else (*place.labels, f"{axis}{label}")
        inner = replace(place, shape=shape["item"], indexes=(*place.indexes, index), labels=labels)
        yield from _within(inner, item, "column " if is_grid else "")
