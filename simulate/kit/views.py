"""Keeping the view true to the state, and making a whole state from a view."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from simulate.core.addresses import ByteCopy, address_of, clear_bytes, copier, shorts_at
from simulate.core.kinds import INT16, Repeated
from simulate.core.marks import inline
from simulate.kit.fields import Array, CardZone, Field
from simulate.kit.layout import Records
from simulate.kit.ledgers.journal import TAG_SIZE


def _stretches(records: Records, field: Field) -> Iterator[tuple[int, int]]:
    """The offset and size of the bytes in one seat's part. A zone's tag belongs to its place."""
    assert isinstance(field.shape, Array)
    if not field.zone:
        yield 0, records.kind_of(field.shape.item).dtype.itemsize
        return
    for place in records.places(field.shape.item, 0):
        if isinstance(place.shape, CardZone):
            yield place.offset, records.kind_of(place.shape).dtype.itemsize - 2 * TAG_SIZE
        elif isinstance(place.shape, Array) and place.shape.length is None:
            yield place.offset, INT16.dtype.itemsize


def _parts(records: Records, visibility: str) -> Iterator[tuple[int, int, int, int]]:
    """Of each such field: a stretch's offset in the view and in seat 0's part, size and stride."""
    for name, field in records.fields.items():
        if field.visibility == visibility:
            kind, offset = records.state._fields[name]
            assert isinstance(kind, Repeated)
            seen = records.view._fields[field.mine or name][1]
            seen += kind.start if visibility == "blind" else 0
            for start, size in _stretches(records, field):
                yield seen + start, offset + kind.start + start, size, kind.item.dtype.itemsize


def _own_fields(records: Records) -> list[ByteCopy]:
    """From the deciding seat's part of each private field, to its place in the view."""
    parts = _parts(records, "private")
    return [ByteCopy(seen, held, size, source_stride=stride) for seen, held, size, stride in parts]


def _blind_fields(records: Records) -> list[ByteCopy]:
    """From every seat's part of each blind field, to its place in the view."""
    return [
        ByteCopy(seen + seat * stride, held + seat * stride, size)
        for seen, held, size, stride in _parts(records, "blind")
        for seat in range(records.seats)
    ]


def _backwards(moves: list[ByteCopy]) -> tuple[ByteCopy, ...]:
    return tuple(ByteCopy(m.source, m.target, m.size, m.source_stride) for m in moves)


def publisher(records: Records) -> Callable[[Any, int], None]:
    """A function `(state, seat)` that fills in what the view has of the concealed fields."""
    sizes = [
        ByteCopy(size, place.offset, INT16.dtype.itemsize)
        for name, field in records.fields.items()
        if field.zone
        for place, size in records.zones(name)
        if size is not None
    ]
    publish: Callable[[Any, int], None] = copier(
        (*_own_fields(records), *_blind_fields(records), *sizes)
    )
    for seen, _, size, stride in _parts(records, "blind"):
        publish = _blanking(publish, seen, size, stride)
    return _with_ledgers(publish, records) if records.decks else publish


def _blanking(publish: Any, offset: int, size: int, stride: int) -> Callable[[Any, int], None]:
    @inline
    def blank_own_part(state: Any, seat: int) -> None:
        publish(state, seat)
        clear_bytes(address_of(state) + offset + seat * stride, size)

    return blank_own_part


def _with_ledgers(publish: Any, records: Records) -> Callable[[Any, int], None]:
    (kind, own), (_, by_seat) = (records.state._fields[name] for name in ("_known", "_ledgers"))
    size = kind.dtype.itemsize
    copy_ledgers = copier((ByteCopy(own, by_seat, size, source_stride=size),))

    @inline
    def publish_with_ledgers(state: Any, seat: int) -> None:
        publish(state, seat)
        if state._is_followed:
            copy_ledgers(state, seat)

    return publish_with_ledgers


def restorer(records: Records) -> Callable[[Any], None]:
    """A function that puts back what the seat sees, in a state that has only its view."""
    copy_back = copier(_backwards([*_own_fields(records), *_blind_fields(records)]))
    counts, tags = np.array(records.seat_counts()), np.array([*records.tags()], np.int64)
    tags = tags.reshape(-1, 2)

    def restore(state: Any) -> None:
        copy_back(state, state.seat)
        for offset in counts:
            shorts_at(address_of(state) + int(offset))[0] = state.players
        for index in range(len(tags)):
            shorts_at(address_of(state) + int(tags[index, 0]))[0] = tags[index, 1]

    return restore


def secret_numbers(records: Records) -> list[str]:
    """The fields that a seat may not see, and that the kit cannot guess, as they are not cards."""
    concealed = ("hidden", "blind", "private") if records.seats > 1 else ("hidden", "blind")
    return [n for n, f in records.readable.items() if f.visibility in concealed and not f.zone]
