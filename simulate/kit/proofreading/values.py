"""What an expression is known to be without running it. None stands for anything."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from simulate.core.kinds import BOOL, Kind, Repeated, Scalar
from simulate.core.records import ConstantRow
from simulate.kit import fields
from simulate.kit.actions import Stretch, Values
from simulate.kit.cards import Attribute, Cards
from simulate.kit.layout import Records, sizes_of
from simulate.kit.names import EMPTY, SEATS, Names
from simulate.kit.rewriting import Same
from simulate.kit.tags import Tags


@dataclass(frozen=True)
class Number:
    sort: Literal["plain", "flag", "name", "word", "action"] = "plain"
    names: Names | None = None  # a name is one of these, and a word is from these Cards
    may_be_empty: bool = False
    value: int | None = None  # of a constant
    is_stored: bool = False  # it comes straight from a field or a card's attribute
    tags: Tags | None = None  # of the attribute that it comes from


Place = tuple[str, ...]  # a field, and each index as it is written


@dataclass(frozen=True)
class Array:
    """An array or a zone."""

    item: Value
    names: Names | None = None  # of its indexes
    is_zone: bool = False
    is_grid: bool = False
    place: Place = ()
    overwritten: tuple[Place, ...] = ()  # the arrays that had been set anew before it was taken
    namesake: Number | None = None  # the card that is spelt as this attribute is


@dataclass(frozen=True)
class Items:
    """A list, a set or an iterator."""

    item: Value


@dataclass(frozen=True)
class Several:
    """A tuple."""

    items: tuple[Value, ...]


class Constant(Same):
    """Any other object that is known."""


@dataclass(frozen=True)
class Given:
    """One of the objects that the kit hands to an author's function."""

    role: str  # "state", "view", "chance", "allow" or "compare"


@dataclass(frozen=True)
class Method:
    owner: Value
    name: str


@dataclass(frozen=True)
class Nothing:
    """What an empty list holds, and what a function gives before any `return` has been seen."""


Value = Number | Array | Items | Several | Constant | Given | Method | Nothing | None
PLAIN, FLAG, ACTION, NOTHING = Number(), Number("flag"), Number("action"), Nothing()


def named(values: Values | None, may_be_empty: bool = False) -> Number:
    """Seats count as plain numbers, since they are added, and are often given Names."""
    if isinstance(values, Names) and values is not SEATS:
        return Number("name", values, may_be_empty)
    return Number(may_be_empty=may_be_empty)


def known(value: Any) -> Value:
    if isinstance(value, bool):
        return FLAG
    if isinstance(value, int | float):
        return Number(value=value if isinstance(value, int) else None)
    if isinstance(value, Attribute) and hasattr(value, "cards"):
        return _attribute(value)
    if isinstance(value, ConstantRow):
        return None
    if type(value) is tuple and len(value) <= 100:
        return Several(tuple(map(known, value)))
    return Constant(value)


def member(names: Names, number: int) -> Number:
    """The value of `Phase.bid` or `CARDS.coin`."""
    if isinstance(names, Cards) and number >= len(names):
        return Number("word", names, value=number)
    return replace(named(names), value=number)


def _attribute(table: Attribute) -> Array:
    cards, item = table.cards, _raw(table._kind.item)
    if table.is_words:
        item = Number("word" if max(table) >= len(cards) else "name", cards, EMPTY in table)
    elif table.names:
        item = named(table.names, EMPTY in table)
    item = replace(item, tags=table.tags) if isinstance(item, Number) else item
    namesake = None if table.namesake is None else member(cards, table.namesake)
    return Array(item, cards, namesake=namesake)


def either(first: Value, second: Value) -> Value:
    """What is known of a value that is one of these two."""
    if first == second or second == NOTHING:
        return first
    if first == NOTHING:
        return second
    if isinstance(first, Number) and isinstance(second, Number):
        return _either_number(first, second)
    if isinstance(first, Items) and isinstance(second, Items):
        return Items(either(first.item, second.item))
    if isinstance(first, Several) and isinstance(second, Several):
        is_alike = len(first.items) == len(second.items)
        return Several(tuple(map(either, first.items, second.items))) if is_alike else None
    if isinstance(first, Array) and isinstance(second, Array):
        unplaced = [replace(array, place=(), overwritten=()) for array in (first, second)]
        if first.place == second.place:
            return second
        return unplaced[0] if unplaced[0] == unplaced[1] else None
    return None


def _either_number(first: Number, second: Number) -> Number:
    """A number as it is written, such as the EMPTY before a search, takes on the other's sort."""
    sorts = {(n.sort, n.names) for n in (first, second) if n.sort != "plain" or n.value is None}
    if len(sorts) != 1:
        return PLAIN
    sort, names = sorts.pop()
    starts_empty = sort != "plain" and EMPTY in (first.value, second.value)
    may_be_empty = first.may_be_empty or second.may_be_empty or starts_empty
    return Number(sort, names, may_be_empty, tags=first.tags if first.tags is second.tags else None)


def item_of(holder: Value) -> Value:
    """What a loop over it gives."""
    if isinstance(holder, Array | Items):
        return holder.item
    if isinstance(holder, Several):
        item: Value = NOTHING
        for other in holder.items:
            item = either(item, other)
        return item
    if isinstance(holder, Constant) and isinstance(holder.value, Names | range):
        return named(holder.value)
    return None


def _raw(kind: Kind) -> Value:
    if isinstance(kind, Scalar):
        return FLAG if kind == BOOL else PLAIN
    return Array(_raw(kind.item)) if isinstance(kind, Repeated) else None


def _shaped(shape: fields.Shape) -> Value:
    if isinstance(shape, fields.Number):
        bounds = shape.kind.bounds
        return named(shape.names, bounds[0] < 0) if shape.names and bounds else _raw(shape.kind)
    if isinstance(shape, fields.CardZone):
        return Array(named(shape.cards), is_zone=True)
    if isinstance(shape, fields.Array):
        return Array(_shaped(shape.item), shape.names, is_grid=shape.is_grid)
    return _raw(shape.kind)


@dataclass(frozen=True)
class Declarations:
    """What a game has declared."""

    records: Records
    stretches: tuple[Stretch, ...]

    def argument(self, name: str) -> Value:
        action = ACTION if self.stretches else PLAIN
        if name in ("state", "view", "chance", "allow", "compare"):
            return Given(name)
        if name == "actions":
            return Array(replace(action, may_be_empty=True))
        return {"action": action, "seat": PLAIN, "points": PLAIN}.get(name)

    def record(self, role: str) -> Any:
        return self.records.state if role == "state" else self.records.view

    def field(self, role: str, name: str) -> Value:
        """Of the state or the view."""
        laid_out = self.record(role)._fields
        if name not in laid_out:
            return None
        shapes = self._shapes(role)
        return _shaped(shapes[name]) if name in shapes else _raw(laid_out[name][0])

    def _shapes(self, role: str) -> Mapping[str, fields.Shape]:
        shapes: dict[str, fields.Shape] = {}
        for name, field in self.records.fields.items():
            if field.visibility == "private":
                assert isinstance(field.shape, fields.Array)
                shapes[field.mine or name] = field.shape.item
            if field.zone and field.visibility != "public":
                shapes[f"{name}_size"] = sizes_of(field.shape)
            if role == "state" or field.visibility in ("public", "blind"):
                shapes[name] = field.shape
        return shapes
