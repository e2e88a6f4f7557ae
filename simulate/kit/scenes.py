"""A game in words and JSON, from its fields alone."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simulate.core.game import HIDDEN, Layout, Moment, Notation
from simulate.kit.cards import Cards, as_played, descriptions_of
from simulate.kit.fields import Array, CardZone, Number, Shape
from simulate.kit.knowledge.wording import known_to
from simulate.kit.layout import Records
from simulate.kit.names import EMPTY, SEATS, names_of
from simulate.kit.secrecy.findings import Argument
from simulate.kit.spaces import ActionSpace

Scene = dict[str, Any]
KNOWN = "_known"  # the part of a scene that has what a seat knows of the zones that it cannot see


def shown_value(shape: Shape, value: Any) -> Any:
    """A name in place of each number that has one, None for EMPTY, and lists for the rest."""
    if isinstance(shape, Array):
        return [shown_value(shape.item, item) for item in value]
    if isinstance(shape, CardZone):
        return [names_of(shape.cards)[card] for card in value]
    if isinstance(shape, Number) and shape.names:
        if value == EMPTY:
            return None
        return value if shape.names is SEATS else names_of(shape.names)[value]
    return value if math.isfinite(value) else None


def _masked(shape: Shape, value: Any) -> Any:
    """HIDDEN for each card and each number."""
    if isinstance(shape, Array):
        return [_masked(shape.item, item) for item in value]
    return [HIDDEN] * len(value) if isinstance(shape, CardZone) else HIDDEN


class Scenes:
    """Shows some fields. In a scene each stands under its name, after `prefix`."""

    def __init__(self, records: Records, prefix: str = "") -> None:
        self.records, self.prefix, self.fields = records, prefix, records.shown

    def layout(self, card_numbers: int) -> Layout:
        """What the viewer needs to draw a scene."""
        decks: list[Cards] = []

        def deck(cards: Cards) -> int:
            if cards not in decks:
                decks.append(cards)
            return decks.index(cards)

        def described(shape: Shape) -> dict[str, Any]:
            if isinstance(shape, CardZone):
                return {"type": "zone", "cards": deck(shape.cards)}
            if isinstance(shape, Array):
                kind = "grid" if shape.is_grid else "array" if shape.length else "per_seat"
                labels = list(names_of(shape.names)) if shape.names else None
                return {"type": kind, "labels": labels, "item": described(shape.item)}
            assert isinstance(shape, Number)
            if isinstance(shape.names, Cards):
                return {"type": "card", "cards": deck(shape.names)}
            if shape.names is SEATS:
                return {"type": "seat"}
            if shape.names:
                return {"type": "choice", "names": list(names_of(shape.names))}
            return {"type": "flag" if shape.kind.dtype.kind == "b" else "number"}

        fields = [
            {"key": self.prefix + name, "name": name, "visibility": field.visibility}
            | described(field.shape)
            for name, field in self.fields.items()
        ]
        return (
            {
                "fields": fields,
                "cards": [descriptions_of(as_played(cards, card_numbers)) for cards in decks],
            }
            if fields
            else {}
        )

    def scene(self, state: Any) -> Scene:
        values = ((name, field.shape, getattr(state, name)) for name, field in self.fields.items())
        return {self.prefix + name: shown_value(shape, value) for name, shape, value in values}

    @property
    def unknowing(self) -> Scene:
        """A seat's scene has a part for what it knows, so the whole one has it too."""
        return {KNOWN: {}} if self.records.decks else {}

    def seen_by(self, scene: Scene, state: Any, seat: int) -> Scene:
        seen = dict(scene)
        for name, field in self.fields.items():
            key = self.prefix + name
            if field.visibility == "hidden":
                seen[key] = _masked(field.shape, scene[key])
            elif field.visibility != "public":
                masked = _masked(field.shape, scene[key])
                seen[key] = [
                    part if field.is_seen_by(seat, (owner,)) else masked[owner]
                    for owner, part in enumerate(scene[key])
                ]
        if self.records.decks:
            seen[KNOWN] = known_to(self.records, state, seat)
        return seen

    def narrate(self, before: Scene | None, after: Scene) -> list[str]:
        """Every field at first, and then what has changed."""
        lines: list[str] = []
        for name, field in self.fields.items():
            key = self.prefix + name
            was = _NOT_YET if before is None else before[key]
            lines += _told(name, field.shape, was, after[key])
        earlier = (before or {}).get(KNOWN, {})
        for zone, known in after.get(KNOWN, {}).items():
            if known != earlier.get(zone) and len({*known["has"]}) <= _MOST_CARDS_TOLD:
                lines.append(f"{known['zone']} is known to have {known['text']}")
        return lines


_NOT_YET: Any = object()
_MOST_CARDS_TOLD = 16


def _text(value: Any) -> str:
    if isinstance(value, list):
        if value and all(item == HIDDEN for item in value):
            return f"{len(value)} hidden"
        return (
            ", ".join(f"[{_text(v)}]" if isinstance(v, list) else _text(v) for v in value) or "none"
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _cell_text(value: Any) -> str:
    """Short, so that a board keeps its shape."""
    if value is None or value is False or value == []:
        return "."
    return "x" if value is True else "?" if value == HIDDEN else _text(value)


def _counts_cards(shape: Array, values: list[Any]) -> bool:
    """As a supply does, with a number for each card."""
    is_count = isinstance(shape.item, Number) and not shape.item.names
    return isinstance(shape.names, Cards) and is_count and all(type(v) is int for v in values)


def _told(label: str, shape: Shape, was: Any, now: Any) -> Iterator[str]:
    if was == now:
        return
    if isinstance(shape, Array) and shape.is_grid:
        cells = [[_cell_text(cell) for cell in line] for line in now]
        width = max(len(cell) for line in cells for cell in line)
        yield f"{label}:"
        yield from ("  " + " ".join(cell.rjust(width) for cell in line) for line in cells)
    elif was is _NOT_YET and isinstance(shape, Array) and _counts_cards(shape, now):
        piles = zip(names_of(shape.names or SEATS), now, strict=True)
        yield f"{label}: {_text([f'{count} × {card}' for card, count in piles if count])}"
    elif isinstance(shape, Array) and (shape.names or not isinstance(shape.item, Number)):
        for index, item in enumerate(now):
            place = names_of(shape.names)[index] if shape.names else index
            inner = f"{label} {place}" if shape.length else f"{label} of seat {index}"
            yield from _told(inner, shape.item, was if was is _NOT_YET else was[index], item)
    elif isinstance(shape, Number) and shape.names is SEATS and isinstance(now, int):
        yield f"{label}: seat {now}"
    elif isinstance(shape, CardZone) and was is not _NOT_YET and len(now) > _MOST_CARDS_TOLD:
        yield f"{label}: {len(now)} cards" + ("" if now[-1] == HIDDEN else f", {now[-1]} on top")
    else:
        yield f"{label}: {_text(now)}"


def notation_of(records: Records, space: ActionSpace, secret: frozenset[Argument]) -> Notation:
    """`secret` has the arguments of actions that rivals do not learn."""
    scenes = Scenes(records)

    def scene(_: Layout, state: Any) -> Scene:
        sealed = state.together and any(action != EMPTY for action in state._sealed)
        head = {"seat": state.seat, "over": state.over, "together": state.together}
        head |= {"_sealed": sealed, "_unfinished": state._unfinished}
        return head | scenes.unknowing | scenes.scene(state)

    def narrate(_: Layout, before: Scene | None, after: Scene) -> list[str]:
        has_ended = after["over"] and not after["_unfinished"]
        return scenes.narrate(before, after) + (["The game ends"] if has_ended else [])

    def seen_by(layout: Layout, moment: Moment, seat: int) -> Moment:
        seen = replace(moment, scene=scenes.seen_by(moment.scene, moment.state, seat))
        if moment.mover in (None, seat):
            return seen
        return replace(seen, action=_seen_action(space, secret, seen))

    return Notation(space.name, lambda _, state: scenes.scene(state), scene, narrate, seen_by)


def _seen_action(space: ActionSpace, secret: frozenset[Argument], moment: Moment) -> str:
    """A rival's action. A choice made under seal shows only in what comes of it."""
    stretch = space.stretch_of(moment.number)
    if moment.was_sealed or not stretch:
        return HIDDEN
    arguments = zip(stretch.declared.arguments, stretch.arguments(moment.number), strict=True)
    words = (HIDDEN if (stretch.name, name) in secret else word for name, (_, word) in arguments)
    return " ".join([stretch.name, *words])


def with_fields(base: Notation, scenes: Scenes) -> Notation:
    """A game's own notation, with a variant's further fields."""

    def seen_by(layout: Layout, moment: Moment, seat: int) -> Moment:
        seen = base.seen_by(layout, moment, seat)
        return replace(seen, scene=scenes.seen_by(moment.scene | seen.scene, moment.state, seat))

    return replace(
        base,
        scene=lambda layout, state: (
            base.scene(layout, state) | scenes.unknowing | scenes.scene(state)
        ),
        narrate=lambda layout, was, now: base.narrate(layout, was, now) + scenes.narrate(was, now),
        seen_by=seen_by,
    )
