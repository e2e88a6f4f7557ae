"""Keeping the view true to the state, and making a whole state from a view."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simulate.core.addresses import ByteCopy, copier, inside
from simulate.core.failures import failing
from simulate.core.kinds import INT16, Repeated
from simulate.core.marks import inline
from simulate.core.records import Record
from simulate.kit.cards import Cards, copies_of
from simulate.kit.chance import Chance
from simulate.kit.layout import Records, full_sets

_NOBODY, _EVERYBODY = -1, -2  # who sees a zone, if not one seat
_OFFSET, _SIZE_OFFSET, _VIEWER = range(3)  # the columns of a table of zones
_too_few = failing(
    ValueError, "the unseen zones hold {0} cards, but only {1} are unseen: some were duplicated"
)


class _Count(Record):
    value: int = INT16  # type: ignore[assignment]


_count_at = inside(_Count)


def _own_fields(records: Records) -> list[ByteCopy]:
    """From the deciding seat's part of each private field, to its place in the view."""
    moves = []
    for name, field in records.fields.items():
        if field.visibility == "private":
            kind, offset = records.state._fields[name]
            assert isinstance(kind, Repeated)
            size, target = kind.item.dtype.itemsize, records.view._fields[field.mine or name][1]
            moves.append(ByteCopy(target, offset + kind.start, size, source_stride=size))
    return moves


def publisher(records: Records) -> Callable[[Any, int], None]:
    """A function `(state, seat)` that fills in what the view has of the concealed fields."""
    sizes = [
        ByteCopy(size, place.offset, INT16.dtype.itemsize)
        for name, field in records.fields.items()
        if field.zone
        for place, size in records.zones(name)
        if size is not None
    ]
    return copier((*_own_fields(records), *sizes))


def restorer(records: Records) -> Callable[[Any], None]:
    """A function that puts back what the seat knows, in a state that has only its view."""
    own = (ByteCopy(m.source, m.target, m.size, target_stride=m.size) for m in _own_fields(records))
    copy_own, counts = copier(tuple(own)), np.array(records.seat_counts())

    def restore(state: Any) -> None:
        for offset in counts:
            _count_at(state, offset).value = state.players
        copy_own(state, state.seat)

    return restore


def card_dealer(records: Records) -> Callable[[Any, Chance], None]:
    """A function that fills each zone that the deciding seat cannot see from the unseen cards."""
    unseen = (f.zone for f in records.fields.values() if f.visibility != "public")
    deal: Callable[[Any, Chance], None] = _deal_nothing
    for cards in dict.fromkeys(zone.cards for zone in unseen if zone):
        deal = _in_turn(deal, _dealer_of(records, cards))
    return deal


@inline
def _deal_nothing(state: Any, chance: Chance) -> None:
    pass


def _in_turn(first: Any, second: Any) -> Callable[[Any, Chance], None]:
    @inline
    def both(state: Any, chance: Chance) -> None:
        first(state, chance)
        second(state, chance)

    return both


def _dealer_of(records: Records, cards: Cards) -> Callable[[Any, Chance], None]:
    rows = []
    for name, field in records.fields.items():
        if field.zone and field.zone.cards is cards:
            shape = field.zone
            for place, size in records.zones(name):
                viewer = {"public": _EVERYBODY, "hidden": _NOBODY}.get(field.visibility)
                rows.append((place.offset, size or 0, place.seats[0] if viewer is None else viewer))
    zones, zone_at, copies = (
        np.array(rows),
        inside(records.kind_of(shape)),
        np.array(copies_of(cards)),
    )
    sets = np.array([full_sets(records.fields, cards, n) for n in range(records.seats + 1)])

    def deal(state: Any, chance: Chance) -> None:
        left, needed = copies * sets[state.players], 0
        for index in range(len(zones)):
            if zones[index, _VIEWER] in (_EVERYBODY, state.seat):
                for card in zone_at(state, zones[index, _OFFSET]):
                    left[card] -= 1
            else:
                needed += _count_at(state, zones[index, _SIZE_OFFSET]).value
        pool, size = np.empty(copies.sum() * sets[state.players], np.int16), 0
        for card in range(len(left)):
            for _ in range(left[card]):
                pool[size] = card
                size += 1
        if needed > size:
            _too_few(needed, size)
        for index in range(len(zones)):
            if zones[index, _VIEWER] not in (_EVERYBODY, state.seat):
                for _ in range(_count_at(state, zones[index, _SIZE_OFFSET]).value):
                    drawn = chance.below(size)
                    size -= 1
                    zone_at(state, zones[index, _OFFSET]).add(pool[drawn])
                    pool[drawn] = pool[size]

    return deal


def unsampled(records: Records) -> list[str]:
    """This game's own concealed fields that the kit cannot guess, as they are not cards."""
    return [name for name, f in records.own.items() if f.visibility != "public" and not f.zone]
