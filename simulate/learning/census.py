"""Counting the cards of a view by suit and rank, to say how one card stands among them.

The zones of a field make a *group*, or two if they are by seat: our own and the others'. The first
group is of the cards out of sight.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from simulate.core.addresses import address_of, shorts_at
from simulate.core.game import GameSpec
from simulate.core.kinds import INT32
from simulate.core.marks import inline
from simulate.core.records import Record
from simulate.kit.cards import Cards, copies_of
from simulate.kit.fields import CardZone, Number, Shape
from simulate.kit.names import EMPTY
from simulate.learning.encoding import address_for_seat, constant_row, whole_at
from simulate.learning.input_layout import InputLayout, Spot
from simulate.learning.rankings import UNRANKED, Ranking, ranking_of
from simulate.learning.tape import Tape, note

_MOST = 3  # more cards count as so many
_COUNTS, _NEIGHBOURS = _MOST + 1, 3  # how many values each has
_ORDERS = [
    f"{above} higher and {below} lower in its suit"
    for above, below in product(range(_COUNTS), repeat=2)
]
_MATCHES = [
    f"{same} of its rank and {near} next to it"
    for same, near in product(range(_COUNTS), range(_NEIGHBOURS))
]
_FIRST_MATCH, _RELATIONS = len(_ORDERS), len(_ORDERS) + len(_MATCHES)
_MOST_GROUPS = 12  # beside the first; later fields are left out


class Source(Record):
    """A zone of the view, or a field that holds a card or a suit."""

    offset: int
    seat: int
    seat_stride: int
    size: int  # of a field, in bytes; 0 for a zone
    group: int


@dataclass(frozen=True)
class Census:
    cards: Cards
    sources: dict[Spot, Source]  # where they lie
    labels: list[str]  # of all that can be said of a card
    most_entries: int  # for one card
    count: Callable[[Any], Any]  # from a view to its counts
    describe: Callable[[Tape, Any, Any, int, int], None]  # (tape, view, counts, card, first label)


def whole_numbers(numbers: Any) -> Any:
    return constant_row(INT32, np.array(numbers, np.int32).tobytes())


def source_table(sources: list[Source]) -> Any:
    return constant_row(Source, b"".join(map(bytes, sources)))


@inline
def top_card(address: int, source: Source) -> int:
    """That of a zone, or the card in a field. EMPTY if there is none."""
    if source.size:
        return whole_at(address, source.size)
    size = shorts_at(address)[0]
    return int(shorts_at(address + 2)[size - 1]) if size else EMPTY


def field_of(spot: Spot) -> str:
    return re.sub(r"\[.*", "", spot.name)


def _source(spot: Spot, shape: Shape, group: int = 0) -> Source:
    size = shape.kind.dtype.itemsize if isinstance(shape, Number) else 0
    where = {"offset": spot.offset, "seat": spot.seat, "seat_stride": spot.seat_stride}
    return Source(size=size, group=group, **where)


def _deck_in(shape: Shape) -> Cards | None:
    names = shape.cards if isinstance(shape, CardZone) else getattr(shape, "names", None)
    return names if isinstance(names, Cards) and isinstance(shape, CardZone | Number) else None


def _cells(ranking: Ranking) -> tuple[list[int], int, int]:
    """Each card's own, and how many a suit and a group have. A suit has a spare one at each end."""
    of_suit = max(ranking.ranks) + 3
    own = [
        UNRANKED if rank == UNRANKED else suit * of_suit + rank + 1
        for suit, rank in zip(ranking.suits, ranking.ranks, strict=True)
    ]
    return own, of_suit, (max(ranking.suits) + 1) * of_suit


def _counter(
    cards: Cards, ranking: Ranking, groups: int, sources: list[Source]
) -> Callable[[Any], Any]:
    """Each cell gets the sum of all up to it, so any run of ranks is counted by one difference."""
    own_cells, _, group_cells = _cells(ranking)
    in_deck = np.zeros(group_cells + 1, np.int32)  # the unranked go to the last
    np.add.at(in_deck, own_cells, copies_of(cards))
    cell_of, copies = whole_numbers(own_cells), whole_numbers(in_deck)
    table, source_count = source_table(sources), len(sources)

    def count(view: Any) -> Any:
        sums = np.zeros(groups * group_cells, np.int32)
        for cell in range(group_cells):
            sums[cell] = copies[cell]
        for index in range(source_count):
            source = table[index]
            if source.seat >= view.players:
                continue
            address = address_for_seat(address_of(view), source, view.seat, view.players)
            first = source.group * group_cells
            if source.size:  # a field may only name a card that lies elsewhere
                card = whole_at(address, source.size)
                if card != EMPTY and cell_of[card] != UNRANKED:
                    sums[first + cell_of[card]] += 1
                continue
            for place in range(shorts_at(address)[0]):
                cell = cell_of[shorts_at(address + 2)[place]]
                if cell != UNRANKED:
                    sums[first + cell] += 1
                    sums[cell] = max(sums[cell] - 1, 0)
        so_far = 0
        for cell in range(len(sums)):
            so_far += sums[cell]
            sums[cell] = so_far
        return sums

    return count


def _describer(
    ranking: Ranking, groups: int, suit_fields: list[Source]
) -> Callable[[Tape, Any, Any, int, int], None]:
    _, suit_cells, group_cells = _cells(ranking)
    suits, ranks = whole_numbers(ranking.suits), whole_numbers(ranking.ranks)
    fields, field_count = source_table(suit_fields), len(suit_fields)

    @inline
    def note_group(tape: Tape, sums: Any, first: int, suit: int, rank: int, label: int) -> None:
        lowest = first + suit * suit_cells
        cell = lowest + rank + 1
        above, below = sums[lowest + suit_cells - 1] - sums[cell], sums[cell - 1] - sums[lowest]
        note(tape, label + min(above, _MOST) * _COUNTS + min(below, _MOST), 1.0)
        same = 0
        for other in range(first + rank + 1, first + group_cells, suit_cells):
            same += sums[other] - sums[other - 1]
        near = int(sums[cell + 1] > sums[cell]) + int(sums[cell - 1] > sums[max(cell - 2, 0)])
        match = min(same, _MOST) * _NEIGHBOURS + near
        note(tape, label + _FIRST_MATCH + match, float(match > 0))

    def describe(tape: Tape, view: Any, sums: Any, card: int, first_label: int) -> None:
        suit, rank = suits[card], ranks[card]
        if rank == UNRANKED:
            return
        for group in range(groups):
            first = group * group_cells
            if sums[first + group_cells - 1] > sums[first]:
                note_group(tape, sums, first, suit, rank, first_label + group * _RELATIONS)
        for index in range(field_count):
            named = whole_at(address_of(view) + fields[index].offset, fields[index].size)
            note(tape, first_label + groups * _RELATIONS + index, float(named == suit))

    return describe


def _census(cards: Cards, ranking: Ranking, spots: list[tuple[Spot, Shape]]) -> Census:
    groups, sources, suit_fields = {"out of sight": 0}, {}, {}
    for spot, shape in spots:
        name = field_of(spot) + " of others" * (spot.seat > 0)
        if _deck_in(shape) is cards and (name in groups or len(groups) <= _MOST_GROUPS):
            sources[spot] = _source(spot, shape, groups.setdefault(name, len(groups)))
        is_suit = isinstance(shape, Number) and shape.names and shape.names is ranking.suit_names
        if is_suit and spot.name == field_of(spot):
            suit_fields[spot.name] = _source(spot, shape)
    labels = [f"{group} has {relation}" for group in groups for relation in _ORDERS + _MATCHES]
    return Census(
        cards,
        sources,
        labels + [f"its suit is {name}" for name in suit_fields],
        2 * len(groups) + len(suit_fields),
        _counter(cards, ranking, len(groups), list(sources.values())),
        _describer(ranking, len(groups), list(suit_fields.values())),
    )


def censuses_of(game: GameSpec) -> list[Census]:
    """One for each deck that has ranks, and that a view can show."""
    spots = list(InputLayout(game.records, []).spots(game.records.readable))
    decks = {id(cards): cards for _, shape in spots if (cards := _deck_in(shape))}
    rankings = ((cards, ranking_of(cards)) for cards in decks.values())
    return [_census(cards, ranking, spots) for cards, ranking in rankings if ranking]
