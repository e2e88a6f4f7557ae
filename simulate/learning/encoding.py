"""Reading the network's inputs off a view, by a list that says where each field lies.

Seats are counted from the one that decides, so that what is learned in one seat holds in all.
"""

import math
from typing import Any

from simulate.core.addresses import row_reader
from simulate.core.bits import highest
from simulate.core.kinds import FLOAT, INT8, INT16, INT32, INT64, Repeated
from simulate.core.marks import inline
from simulate.core.records import ConstantRow, Record, Row, from_bytes
from simulate.learning.tape import Tape, note, note_unless

CHOICE, AMOUNT, ZONE, LINE, PLAIN = range(5)
# An amount is spread over the two nearest of these knots: 0 to 8, then 10, 12, 14, 16, 20, and
# so on, four to each doubling.
KNOTS = (*range(8), *(step * 2**power // 4 for power in range(3, 12) for step in range(4, 8)), 4096)
FLOAT_KNOTS = 8  # in each unit of a float
_SMALL_ZONE, PLACES = 8, 3  # in a zone of up to 8 cards, the order of the lowest 3 is seen
LINE_CELLS = 4
NO_SEAT = -1


class InputField(Record):
    how: int
    offset: int
    size: int  # of the number, in bytes; 0 for a float
    seat: int  # whose it is, counted from the one that decides, or NO_SEAT
    seat_stride: int
    first: int  # its first input
    low: int  # the value, or for an amount the knot, that this input stands for
    values: int  # how many there are; of a zone, the kinds of card
    usual: int  # a value that needs no input, so that most of a board costs nothing
    holds_seat: int  # whether its value is a seat
    weighed: int  # whether the value itself is an input too, after the others
    cell_stride: int  # along a line


_READERS = [row_reader(Repeated(kind, 0)) for kind in (INT8, INT16, INT32, INT64, FLOAT)]
_bytes_at, _shorts_at, _ints_at, _longs_at, _floats_at = _READERS


@inline
def whole_at(address: int, size: int) -> int:
    if size <= 2:
        return int(_bytes_at(address)[0] if size == 1 else _shorts_at(address)[0])
    return int(_ints_at(address)[0] if size == 4 else _longs_at(address)[0])


def constant_row(kind: Any, content: bytes) -> Any:
    """A constant of compiled code, which the cache can hold at any size."""
    length = max(len(content) // kind.dtype.itemsize, 1)
    return from_bytes(Repeated(kind, length, methods=ConstantRow), content)


@inline
def address_for_seat(view: int, place: Any, seat: int, players: int) -> int:
    """`place` has an offset, and may belong to a seat that counts from the one that decides."""
    address: int = view + place.offset
    if place.seat != NO_SEAT:
        owner = seat + place.seat
        address += place.seat_stride * (owner if owner < players else owner - players)
    return address


def knot_position(amount: float) -> float:
    """Where an amount lies among the knots, which are mirrored below 0."""
    size = min(abs(amount), KNOTS[-1])
    if size > 8:
        power = highest(int(size))
        size = 4 * (power - 2) + 4 * size / (1 << power)
    return size if amount >= 0 else -size


@inline
def _code(reading: InputField, address: int, seat: int, players: int) -> int:
    value = whole_at(address, reading.size)
    if reading.holds_seat and 0 <= value < players:
        value += (players if value < seat else 0) - seat  # so many places to the left
    return min(max(value - reading.low, 0), reading.values - 1)


@inline
def _read_count(tape: Tape, reading: InputField, count: int) -> bool:
    """As `_read_amount`, but far quicker in whole numbers. False if it lies outside the knots."""
    if not 0 <= count < KNOTS[-1]:
        return False
    shift = max(highest(count) - 2, 0)  # its knots lie 2**shift apart
    below, beyond = 4 * shift + (count >> shift) - reading.low, count & ((1 << shift) - 1)
    if not 0 <= below < reading.values - 1:
        return False
    part = beyond / (1 << shift)
    note_unless(tape, False, reading.first + below, 1 - part)
    note_unless(tape, beyond == 0, reading.first + below + 1, part)
    note_unless(tape, count == 0, reading.first + reading.values, float(count))
    return True


def _read_amount(tape: Tape, reading: InputField, address: int) -> None:
    if reading.size and _read_count(tape, reading, whole_at(address, reading.size)):
        return
    amount = float(whole_at(address, reading.size)) if reading.size else _floats_at(address)[0]
    amount = max(min(amount, 1e9), -1e9) if not math.isnan(amount) else 0.0
    place = knot_position(amount if reading.size else amount * FLOAT_KNOTS) - reading.low
    place = min(max(place, 0.0), reading.values - 1.0)
    below = int(place)
    note(tape, reading.first + below, below + 1 - place)
    note(tape, reading.first + below + 1, place - below)
    note(tape, reading.first + reading.values, amount)


def _read_zone(tape: Tape, reading: InputField, address: int) -> None:
    cards, kinds = _shorts_at(address + 2), reading.values
    size = _shorts_at(address)[0]
    for place in range(size):
        note(tape, reading.first + cards[place], 1.0)
    if size:
        note(tape, reading.first + kinds + cards[size - 1], 1.0)
    if size <= _SMALL_ZONE:
        for place in range(min(size - 1, PLACES)):
            note(tape, reading.first + (2 + place) * kinds + cards[place], 1.0)


def read(
    tape: Tape, readings: Row[InputField], count: int, view: int, seat: int, players: int
) -> None:
    """Note the inputs of the view at an address."""
    for index in range(count):
        reading = readings[index]
        if reading.seat >= players:
            continue
        address = address_for_seat(view, reading, seat, players)
        if reading.how == CHOICE:
            code = _code(reading, address, seat, players)
            note(tape, reading.first + code, float(code != reading.usual))
            if reading.weighed:
                note(tape, reading.first + reading.values, float(code + reading.low))
        elif reading.how == LINE:
            code = 0
            for cell in range(LINE_CELLS):
                place = address + cell * reading.cell_stride
                code = code * reading.values + _code(reading, place, seat, players)
            note(tape, reading.first + code, float(code != reading.usual))
        elif reading.how == AMOUNT:
            _read_amount(tape, reading, address)
        elif reading.how == PLAIN:
            note(tape, reading.first, float(whole_at(address, reading.size)))
        else:
            _read_zone(tape, reading, address)
