"""Which inputs a game's declared fields give, and where to read each."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from simulate.core.kinds import BOOL, FLOAT, Repeated, Scalar
from simulate.kit.fields import Array, CardZone, Field, Number, Shape
from simulate.kit.layout import Records, sizes_of
from simulate.kit.names import SEATS, names_of
from simulate.learning.encoding import (
    AMOUNT,
    CHOICE,
    FLOAT_KNOTS,
    KNOTS,
    LINE,
    LINE_CELLS,
    NO_SEAT,
    PLACES,
    PLAIN,
    ZONE,
    InputField,
    knot_position,
)

_FEW_VALUES = 24  # a number with no more has an input for each
_MOST_LINE_INPUTS = 20_000  # for one grid


@dataclass(frozen=True)
class Spot:
    name: str
    offset: int
    seat: int = NO_SEAT
    seat_stride: int = 0


@dataclass(frozen=True)
class _Size(Number):
    """Of a zone. It is read as with the copies that are written, so a player knows it in any."""

    is_few: bool = False


@dataclass
class InputLayout:
    """`names` has one for each input, and may begin with others'."""

    records: Records
    names: list[str]
    rows: list[InputField] = field(default_factory=list)
    most_entries: int = 0

    def __bytes__(self) -> bytes:
        return b"".join(map(bytes, self.rows))

    def _add(self, spot: Spot, labels: list[str], entries: int, **details: int) -> None:
        where = {"offset": spot.offset, "seat": spot.seat, "seat_stride": spot.seat_stride}
        self.rows.append(InputField(first=len(self.names), **where, **details))
        self.names += [spot.name + label for label in labels]
        self.most_entries += entries

    def add_common(self) -> None:
        """What every view has."""
        offsets, seats = (
            {n: at for n, (_, at) in self.records.view._fields.items()},
            self.records.seats,
        )
        for name, low, high in (("seat", 0, seats - 1), ("players", 1, seats), ("turn", 0, 2**20)):
            self._number(Spot(name, offsets[name]), Number(Scalar("i8", (low, high)), low))
        self._number(Spot("together", offsets["together"]), Number(BOOL))
        for seat in range(seats):
            spot = Spot(f"start_points[+{seat}]", offsets["_half_points"], seat, 2)
            # With no input for 0, a player that has never met a head start is not thrown by one.
            self._add(spot, [""], 1, how=PLAIN, size=2)

    def add_fields(self, fields: Mapping[str, Field]) -> None:
        for spot, shape in self.spots(fields):
            if isinstance(shape, Number):
                self._number(spot, shape)
            elif isinstance(shape, CardZone):
                self._zone(spot, shape)

    def add_lines(self, fields: Mapping[str, Field]) -> None:
        """Each way to fill four cells in a line, on a grid whose cells have few values."""
        for spot, grid in self.spots(fields):
            if isinstance(grid, Array) and grid.is_grid and isinstance(grid.item, Array):
                cell, shape = grid.item.item, (grid.length or 0, grid.item.length or 0)
                if isinstance(cell, Number) and cell.kind != FLOAT:
                    self._lines(spot, cell, *shape)

    def spots(self, fields: Mapping[str, Field]) -> Iterator[tuple[Spot, Shape]]:
        """All that the view has of these fields."""
        for name, declared in fields.items():
            seen: dict[str, Shape] = {}
            if declared.visibility in ("public", "blind"):
                seen[name] = declared.shape
            elif isinstance(declared.shape, Array) and declared.visibility == "private":
                seen[declared.mine or name] = declared.shape.item
            if declared.zone and declared.visibility != "public":
                seen[f"{name}_size"] = _with_size(
                    sizes_of(declared.shape), self._size(declared.zone)
                )
            for label, shape in seen.items():
                yield from self._within(Spot(label, self.records.view._fields[label][1]), shape)

    def _within(self, spot: Spot, shape: Shape) -> Iterator[tuple[Spot, Shape]]:
        yield spot, shape
        if not isinstance(shape, Array):
            return
        kind = self.records.kind_of(shape)
        assert isinstance(kind, Repeated)
        stride, start = kind.item.dtype.itemsize, spot.offset + kind.start
        for index in range(kind.length):
            if shape.length is None and spot.seat == NO_SEAT:
                inner = Spot(f"{spot.name}[+{index}]", start, index, stride)
            else:
                name = f"{spot.name}[{names_of(shape.names)[index] if shape.names else index}]"
                inner = Spot(name, start + index * stride, spot.seat, spot.seat_stride)
            yield from self._within(inner, shape.item)

    def _size(self, zone: CardZone) -> _Size:
        is_few = self.records.room_for(zone.cards, as_written=True) < _FEW_VALUES
        return _Size(Scalar("i2", (0, self.records.room_for(zone.cards))), is_few=is_few)

    def _choice(self, number: Number) -> tuple[list[str], dict[str, int]]:
        """The name of each value, and how to read it."""
        low, high = number.kind.bounds or (0, 1)
        holds_seat = number.names is SEATS
        high = self.records.seats - 1 if holds_seat else high
        words = names_of(number.names) if number.names else ()
        words = tuple(f"+{seat}" for seat in range(high + 1)) if holds_seat else words
        labels = [
            ("EMPTY" if value < 0 else words[value]) if words else str(value)
            for value in range(low, high + 1)
        ]
        return labels, {
            "size": number.kind.dtype.itemsize,
            "low": low,
            "values": len(labels),
            "usual": int(number.start) - low,
            "holds_seat": holds_seat,
        }

    def _number(self, spot: Spot, number: Number) -> None:
        is_float = number.kind == FLOAT
        low, high = (-math.inf, math.inf) if is_float else number.kind.bounds or (0, 1)
        if number.names or (
            number.is_few if isinstance(number, _Size) else high - low < _FEW_VALUES
        ):
            labels, details = self._choice(number)
            weighed = not number.names and len(labels) > 2
            labels = [f"={label}" for label in labels] + ([""] if weighed else [])
            self._add(spot, labels, 2, how=CHOICE, weighed=weighed, **details)
            return
        places = range(math.floor(knot_position(low)), math.ceil(knot_position(high)) + 1)
        unit = FLOAT_KNOTS if is_float else 1
        labels = [f"~{np.sign(place) * KNOTS[abs(place)] / unit:g}" for place in places]
        size = 0 if is_float else number.kind.dtype.itemsize
        self._add(spot, [*labels, ""], 3, how=AMOUNT, size=size, low=places[0], values=len(places))

    def _zone(self, spot: Spot, zone: CardZone) -> None:
        cards, room = names_of(zone.cards), self.records.room_for(zone.cards)
        ways = " has ", " top=", *(f"[{place}]=" for place in range(PLACES))
        labels = [way + card for way in ways for card in cards]
        self._add(spot, labels, room + len(ways), how=ZONE, values=len(cards))
        size = Spot(f"len({spot.name})", spot.offset, spot.seat, spot.seat_stride)
        self._number(size, self._size(zone))

    def _lines(self, spot: Spot, cell: Number, rows: int, columns: int) -> None:
        low, high = cell.kind.bounds or (0, 1)
        lines = [
            (row, column, down, right)
            for row, column in product(range(rows), range(columns))
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
            if row + (LINE_CELLS - 1) * down < rows
            and 0 <= column + (LINE_CELLS - 1) * right < columns
        ]
        values = self.records.seats - low if cell.names is SEATS else high - low + 1
        if not lines or len(lines) * values**LINE_CELLS > _MOST_LINE_INPUTS:
            return
        words, details = self._choice(cell)
        labels = [f"={','.join(filling)}" for filling in product(words, repeat=LINE_CELLS)]
        details["usual"] *= sum(values**place for place in range(LINE_CELLS))
        for row, column, down, right in lines:
            name = f"{spot.name}[{row}][{column}] towards {down},{right}"
            offset = spot.offset + (row * columns + column) * details["size"]
            line = Spot(name, offset, spot.seat, spot.seat_stride)
            stride = (down * columns + right) * details["size"]
            self._add(line, labels, 1, how=LINE, cell_stride=stride, **details)


def _with_size(sizes: Any, size: _Size) -> Shape:
    """The sizes of concealed zones, with the range that they keep to."""
    if isinstance(sizes, Array):
        return Array(_with_size(sizes.item, size), sizes.length)
    return size
