"""Where a game's fields lie: a view with what one seat sees, and a state that starts with it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from simulate.core import card_numbers
from simulate.core.errors import InputError
from simulate.core.header import MAX_SEATS, ViewHeader
from simulate.core.kinds import BOOL, INT16, INT64, Kind, Repeated, Scalar
from simulate.core.records import record_class
from simulate.kit.card_descriptions import MAX_CARDS
from simulate.kit.cards import Cards, as_played, copies_of
from simulate.kit.chance import Chance
from simulate.kit.fields import Array, CardZone, Field, Number, RawField, Shape, full_sets
from simulate.kit.ledgers import decks
from simulate.kit.ledgers.journal import TAG_SIZE, note_secret_branch, tag_for
from simulate.kit.ledgers.noting import Zone
from simulate.kit.names import EMPTY
from simulate.kit.state import State
from simulate.kit.zones import Grid

MAX_STATE_BYTES = 1_000_000
_ACTION = Scalar("i2", (EMPTY, 2**15 - 1))
_EVERY_VIEW: dict[str, Kind] = {
    "together": BOOL,
    "_steps": INT64,
    "_first_seat": INT64,  # whose turn it was when a choice by all began
    "_half_points": Repeated(INT16, MAX_SEATS),  # each seat's head start
}
_EVERY_STATE: dict[str, Kind] = {
    "_chance": Repeated(Chance, MAX_SEATS),
    "_sealed": Repeated(_ACTION, MAX_SEATS, counted=True),
}


@dataclass(frozen=True)
class Place:
    """Where one number, zone or array by seat lies in the state."""

    shape: Shape
    offset: int
    indexes: tuple[int, ...]  # in the arrays that hold it, from the outermost
    seats: tuple[int, ...]  # those of the indexes that are seats


class Records:
    """The two classes of one game. A variant's view is a subclass of its base's."""

    def __init__(
        self,
        declared: type[State],
        mask: Mapping[str, Kind],
        seats: int,
        base: "Records | None" = None,
        checked: bool = True,
        totals: Mapping[Cards, int] = {},
    ) -> None:
        """`totals` has the number of cards in each set that needs more room than is written."""
        self.declared, self.totals = declared, totals
        inherited = base.fields if base else {}
        self.own = {n: f for n, f in declared._declared.items() if inherited.get(n) is not f}  # noqa: SLF001
        if twice := sorted(self.own.keys() & inherited.keys()):
            raise InputError(f"The base game has {twice[0]} already. Give yours another name.")
        self.fields: dict[str, Field] = {**inherited, **self.own}
        # Those that the kit shows, types and feeds to a learner: all but a packed game's own.
        self.readable: dict[str, Field] = {
            **(base.readable if base else {}),
            **(self.own if checked else {}),
        }
        self.options = {name: f.setting for name, f in self.fields.items() if f.setting}
        self.seats = seats
        self.kinds: dict[str, Kind] = dict(base.kinds) if base else {}
        self.kinds |= {name: self.kind_of(field.shape) for name, field in self.own.items()}
        _require_room(sum(map(_size_of, self.kinds.values())))
        seen = {} if base else dict(_EVERY_VIEW)
        seen |= card_numbers.VIEW_FIELDS if checked and not (base and base.view._checked) else {}
        self.decks = decks.decks_of(self.fields, seats, self.room_for)
        knowledge = decks.view_fields(self.decks)
        usual = {name: kind for name, (kind, _) in base.view._fields.items()} if base else {}
        seen |= {n: kind for n, kind in {**mask, **knowledge}.items() if usual.get(n) != kind}
        for name, field in self.own.items():
            seen |= self._seen(name, field)
        options = frozenset(self.options)
        self.readers = decks.view_methods(self.decks, self.fields, seats)
        methods = {"end_turn": State.end_turn, "note_secret_branch": note_secret_branch}
        methods |= self.readers
        self.view: type[Any] = record_class(
            "View",
            base.view if base else ViewHeader,
            _widest_first(seen),
            **(methods | declared._methods),  # noqa: SLF001
            _checked=checked,
            _fixed=options | {"players"} if checked else options,
            _hints=self._hints("hidden", "It is hidden, so the view does not have it."),
        )
        unseen = {n: self.kinds[n] for n, f in self.fields.items() if f.visibility != "public"}
        sizes = [f"{name}_size" for name in unseen if self.fields[name].zone]
        self.state: type[Any] = record_class(
            "State",
            self.view,
            _widest_first(_EVERY_STATE | unseen) | decks.state_fields(self.decks, seats),
            _dropped=sizes,
            _hints={size: f"Write len(state.{size.removesuffix('_size')})." for size in sizes},
        )
        tail = self.state._fields.get("_ledgers")
        self.unfollowed_size: int = tail[1] if tail else self.state.dtype.itemsize
        _require_room(self.unfollowed_size - sum(map(_size_of, knowledge.values())))

    @property
    def shown(self) -> dict[str, Field]:
        """The fields that scenes and typed positions have."""
        return {
            name: field
            for name, field in self.readable.items()
            if not field.setting and not any(isinstance(part, RawField) for part in field.parts())
        }

    @property
    def ledgers_in_view(self) -> tuple[int, int]:
        """The offsets at which they begin and end."""
        if not self.decks:
            return 0, 0
        (kind, own), (_, common) = (self.view._fields[name] for name in ("_known", "_known_to_all"))
        assert common == own + kind.dtype.itemsize
        return own, common + kind.dtype.itemsize

    def room_for(self, cards: Cards, as_written: bool = False) -> int:
        """The most of these cards that a zone can hold."""
        total = None if as_written else self.totals.get(cards)
        return (total or sum(copies_of(cards))) * full_sets(self.fields, cards, self.seats)

    def copies_in_play(self, cards: Cards, start: Any) -> list[int]:
        """By card, at the table and under the rules that this start has."""
        sets = full_sets(self.fields, cards, start.players)
        return [sets * n for n in copies_of(as_played(cards, card_numbers.table_address(start)))]

    def kind_of(self, shape: Shape) -> Kind:
        if isinstance(shape, Number | RawField):
            return shape.kind
        if isinstance(shape, Array):
            methods = Grid if shape.is_grid else None
            by_seat = shape.length is None
            return Repeated(self.kind_of(shape.item), shape.length or self.seats, by_seat, methods)
        room = self.room_for(shape.cards)
        if room > 8 * MAX_CARDS:
            raise InputError(f"The full zones hold {room:,} cards; the limit is {8 * MAX_CARDS:,}.")
        card = Scalar("i2", (0, len(shape.cards) - 1))
        return Repeated(card, room, counted=True, methods=Zone, spare=TAG_SIZE)

    def _seen(self, name: str, field: Field) -> dict[str, Kind]:
        """What the view has of a field."""
        if field.visibility == "public":
            return {name: self.kinds[name]}
        seen = {}
        if field.visibility == "private":
            assert isinstance(field.shape, Array)
            seen[field.mine or name] = self.kind_of(field.shape.item)
        elif field.visibility == "blind":
            seen[name] = self.kinds[name]
        if field.zone:
            if f"{name}_size" in self.fields:
                raise InputError(f"The view has {name}_size by itself. Leave your field out.")
            seen[f"{name}_size"] = self.kind_of(sizes_of(field.shape))
        return seen

    def _hints(self, visibility: str, text: str) -> dict[str, str]:
        return {
            name: f"{text} Its number of cards is view.{name}_size." if field.zone else text
            for name, field in self.fields.items()
            if field.visibility == visibility
        }

    def places(self, shape: Shape, offset: int) -> Iterator[Place]:
        """A shape at an offset, and all that lies within it."""

        def walk(place: Place) -> Iterator[Place]:
            yield place
            if isinstance(place.shape, Array) and not isinstance(
                place.shape.item, Number | RawField
            ):
                yield from (inner for item in self.items(place) for inner in walk(item))

        return walk(Place(shape, offset, (), ()))

    def items(self, place: Place) -> Iterator[Place]:
        shape, kind = place.shape, self.kind_of(place.shape)
        assert isinstance(shape, Array)
        assert isinstance(kind, Repeated)
        for index in range(kind.length):
            offset = place.offset + kind.start + index * kind.item.dtype.itemsize
            seats = (*place.seats, index) if shape.length is None else place.seats
            yield Place(shape.item, offset, (*place.indexes, index), seats)

    def zones(self, name: str) -> list[tuple[Place, int | None]]:
        """Each zone of a field, and where the view has its size if it cannot see the cards."""
        field = self.fields[name]
        found = self.places(field.shape, self.state._fields[name][1])
        zones = [place for place in found if isinstance(place.shape, CardZone)]
        if field.visibility == "public":
            return [(place, None) for place in zones]
        sizes = [Place(sizes_of(field.shape), self.view._fields[f"{name}_size"][1], (), ())]
        while isinstance(sizes[0].shape, Array):
            sizes = [item for place in sizes for item in self.items(place)]
        return [(place, size.offset) for place, size in zip(zones, sizes, strict=True)]

    def tags(self) -> list[tuple[int, int]]:
        """The offset and the value of each 16-bit number by which a zone finds its journal."""
        found: list[tuple[int, int]] = []
        for number, deck in enumerate(self.decks):
            for name, first in deck.first_zones.items():
                for zone, (place, _) in enumerate(self.zones(name), first):
                    start = place.offset + self.kind_of(place.shape).dtype.itemsize - 2 * TAG_SIZE
                    tag = enumerate(tag_for(place.offset, number, zone))
                    found += [(start + 2 * index, value) for index, value in tag]
        return found

    def seat_counts(self) -> list[int]:
        """The offsets of all that must hold the number of players: each array by seat's length."""
        arrays = [(f.shape, self.state._fields[name][1]) for name, f in self.fields.items()]
        for name, field in self.fields.items():
            if field.visibility == "blind":
                arrays.append((field.shape, self.view._fields[name][1]))
            if field.zone and field.visibility != "public":
                arrays.append((sizes_of(field.shape), self.view._fields[f"{name}_size"][1]))
        places = (place for shape, offset in arrays for place in self.places(shape, offset))
        by_seat = [p.offset for p in places if isinstance(p.shape, Array) and not p.shape.length]
        return [*by_seat, self.state._fields["_sealed"][1]]


def _size_of(kind: Kind) -> int:
    """About so many bytes. NumPy would refuse the dtype of a kind that is far too large."""
    return kind.length * _size_of(kind.item) if isinstance(kind, Repeated) else kind.dtype.itemsize


def _require_room(size: int) -> None:
    if size > MAX_STATE_BYTES:
        raise InputError(f"The state takes {size:,} bytes, and the limit is {MAX_STATE_BYTES:,}.")


def sizes_of(shape: Shape) -> Shape:
    """The same arrays, with a number in place of each zone."""
    return Array(sizes_of(shape.item), shape.length) if isinstance(shape, Array) else Number(INT16)


def _widest_first(kinds: Mapping[str, Kind]) -> dict[str, Kind]:
    return dict(sorted(kinds.items(), key=lambda item: -item[1].dtype.alignment))
