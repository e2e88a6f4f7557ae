"""A learner's inputs for what its seat knows of the zones that it cannot see.

For a zone that it does see, and others do not, it gets what everybody knows of it instead.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from simulate.core.addresses import address_of, longs_at, reader, shorts_at
from simulate.core.bits import each
from simulate.core.game import GameSpec
from simulate.core.header import ViewHeader
from simulate.core.kinds import INT64, Repeated
from simulate.core.marks import apart, inline
from simulate.core.records import ConstantRow, from_bytes
from simulate.kit.fields import Array
from simulate.kit.ledgers import ledger as book
from simulate.kit.ledgers import queries
from simulate.kit.ledgers.decks import lengths_of
from simulate.kit.names import names_of
from simulate.learning.encoding import NO_SEAT
from simulate.learning.tape import Tape, note

_PLACES = 5  # the lowest of a zone, which have inputs of their own in a game that tells of them
_MOST_INPUTS = 50_000  # with all others; zones beyond these are left out
# A row for each zone. SEAT counts from the one that decides, and STRIDE is the zones of one seat.
_DECK, _ZONE, _SEAT, _STRIDE, _IS_SEEN, _HAS_PLACES, _FIRST, _ROW_SIZE = range(8)
# Each card has an input for each of these, and then one for each of the places.
_WAYS = " is known to have ", " has about ", " lacks ", " is known to be topped by "
_KNOWN, _EXPECTED, _LACKING, _TOP, _FIRST_PLACE = range(5)
_tape_at, _header_at = reader(Tape, True), reader(ViewHeader)


def _rows(game: GameSpec, names: list[str]) -> Iterator[tuple[int, ...]]:
    """Their inputs are added to `names`."""
    records = game.records
    places = [f"[{place}] may be " for place in range(_PLACES * game.knowledge.tells_places)]
    for number, deck in enumerate(records.decks):
        for name, first in deck.first_zones.items():
            field, lengths = records.fields[name], lengths_of(records.fields[name], records.seats)
            is_by_seat = isinstance(field.shape, Array) and field.shape.length is None
            stride = int(np.prod(lengths[1:])) if is_by_seat else 0
            for zone, (place, _) in enumerate(
                records.zones(name) if field.visibility != "public" else []
            ):
                if len(names) > _MOST_INPUTS:
                    return
                seat = place.indexes[0] if is_by_seat else NO_SEAT
                is_seen = field.is_seen_by(0, place.seats)
                yield (
                    number,
                    first + zone - seat * stride,
                    seat,
                    stride,
                    is_seen,
                    bool(places),
                    len(names),
                )
                indexes = "".join(
                    f"[{'+' * (is_by_seat and not n)}{i}]" for n, i in enumerate(place.indexes)
                )
                ways = (*_WAYS, *places)
                names += [
                    f"{name}{indexes}{way}{card}" for way in ways for card in names_of(deck.cards)
                ]


def known_inputs(game: GameSpec, names: list[str]) -> tuple[Callable[[Tape, Any], None], int]:
    """A function that notes them, and the most entries that it makes. `names` gets their names."""
    before = len(names)
    rows = list(_rows(game, names))
    if not rows:
        return _note_nothing, 0
    numbers = np.array([len(rows), *(number for row in rows for number in row)], np.int64)
    table = from_bytes(Repeated(INT64, len(numbers), methods=ConstantRow), numbers.tobytes())

    @inline
    def note_known(tape: Tape, view: Any) -> None:
        own, common = address_of(view._known), address_of(view._known_to_all)
        _note_zones(address_of(tape), address_of(view), own, common, address_of(table))

    return note_known, len(names) - before + sum(deck.places for deck in game.records.decks)


@inline
def _note_nothing(tape: Tape, view: Any) -> None:
    pass


@apart
def _note_zones(tape: int, view: int, own: int, common: int, table: int) -> int:
    seat, players = _header_at(view).seat, _header_at(view).players
    for index in range(longs_at(table)[0]):
        row = longs_at(table + 8 * (1 + index * _ROW_SIZE))
        ledger = queries.ledger_for(common if row[_IS_SEEN] else own, row[_DECK])
        if row[_SEAT] < players and shorts_at(ledger)[book.IS_KEPT]:
            zone = row[_ZONE] + row[_STRIDE] * ((seat + row[_SEAT]) % players)
            if book.size_of_zone(ledger, zone):
                _note_zone(_tape_at(tape), ledger, zone, row[_FIRST], row[_HAS_PLACES])
    return 0


def _note_each(tape: Tape, first: int, values: Any) -> None:
    for card in range(len(values)):
        if values[card]:
            note(tape, first + card, values[card])


def _note_zone(tape: Tape, ledger: int, zone: int, first: int, has_places: int) -> None:
    head, labels, mixed = shorts_at(ledger), book.labels_of(ledger), book.mixed_of(ledger)[zone]
    kinds, start, end = (
        head[book.KINDS],
        book.starts_of(ledger)[zone],
        book.starts_of(ledger)[zone + 1],
    )
    has_pool = False
    for place in range(start, end):
        has_pool |= labels[place] < 0
        if labels[place] >= 0:
            note(tape, first + _KNOWN * kinds + labels[place], 1.0)
    if labels[end - 1] >= 0 and mixed < end - start:
        note(tape, first + _TOP * kinds + labels[end - 1], 1.0)
    # With one pool, and no card outside, the cards in sight tell all that can be in this zone.
    if has_pool and (head[book.LAST_POOL] > 1 or book.size_of_zone(ledger, book.OUTSIDE)):
        _note_each(tape, first + _EXPECTED * kinds, queries.expected_copies(ledger, start, end))
    if not (has_pool and head[book.HAS_LIMITS]):
        return
    for word in range(head[book.WORDS]):
        for bit in each(queries.lacking_cards(ledger, zone, word)):
            card = word * book.CARDS_A_WORD + bit
            if card < kinds and book.is_unseen(ledger, card):
                note(tape, first + _LACKING * kinds + card, 1.0)
    for index in range(mixed, min(end - start, _PLACES * has_places)):
        if queries.has_limits(ledger, start + index):
            chances = queries.chances_at(ledger, zone, index)
            _note_each(tape, first + (_FIRST_PLACE + index) * kinds, chances)
