"""What a learner is told of a card that an action names: how it ranks among the other cards.

Left to itself, a network would have to learn for each pair of cards that one beats the other.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from simulate.core.addresses import address_of, shorts_at
from simulate.core.game import GameSpec
from simulate.core.kinds import INT32
from simulate.core.marks import inline
from simulate.core.records import Record
from simulate.kit.cards import Cards, copies_of
from simulate.kit.fields import CardZone, Number
from simulate.learning.encoding import address_for_seat, constant_row, whole_at
from simulate.learning.input_layout import InputLayout, Spot
from simulate.learning.rankings import UNRANKED, Ranking, ranking_of
from simulate.learning.tape import Tape, begin_run, end_run, note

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
_MOST_GROUPS = 12  # beside the cards out of sight; later fields are left out

Relate = Callable[[Tape, Any], None]


class _Source(Record):
    """A zone of the view, or a field that holds a card or a suit."""

    offset: int
    seat: int
    seat_stride: int
    size: int  # of a field, in bytes; 0 for a zone
    group: int


class _Named(Record):
    """A card that an action names."""

    suit: int = INT32  # type: ignore[assignment]
    rank: int = INT32  # type: ignore[assignment]
    first_trait: int = INT32  # type: ignore[assignment]


def _source(spot: Spot, size: int, group: int = 0) -> _Source:
    where = {"offset": spot.offset, "seat": spot.seat, "seat_stride": spot.seat_stride}
    return _Source(size=size, group=group, **where)


def _groups(game: GameSpec, cards: Cards) -> tuple[list[str], list[_Source]]:
    """The zones of one field make a group, or two if they are by seat: our own and the others'."""
    groups, sources = {"out of sight": 0}, []
    for spot, shape in InputLayout(game.records, []).spots(game.records.readable):
        is_zone = isinstance(shape, CardZone) and shape.cards is cards
        if is_zone or (isinstance(shape, Number) and shape.names is cards):
            name = re.sub(r"\[.*", "", spot.name) + " of others" * (spot.seat > 0)
            if name in groups or len(groups) <= _MOST_GROUPS:
                size = shape.kind.dtype.itemsize if isinstance(shape, Number) else 0
                sources.append(_source(spot, size, groups.setdefault(name, len(groups))))
    return list(groups), sources


def _suit_fields(game: GameSpec, ranking: Ranking) -> dict[str, _Source]:
    """Single fields that name a suit, such as trumps."""
    return {
        spot.name: _source(spot, shape.kind.dtype.itemsize)
        for spot, shape in InputLayout(game.records, []).spots(game.records.readable)
        if isinstance(shape, Number) and shape.names is not None and "[" not in spot.name
        if shape.names is ranking.suit_names
    }


def _card_arguments(game: GameSpec, action: int) -> Iterator[tuple[str, Cards, int]]:
    """The name of each argument that is a card, its deck and the card."""
    if stretch := game.actions.stretch_of(action):
        arguments = zip(stretch.declared.arguments, stretch.arguments(action), strict=True)
        for name, (values, word) in arguments:
            if isinstance(values, Cards):
                yield f"{stretch.name} {name}", values, values[word]


def _named_cards(
    game: GameSpec, cards: Cards, ranking: Ranking, labels: list[str], traits: list[str]
) -> tuple[list[_Named], list[int]]:
    """Those of all actions, and where each action's begin. `traits` gets each argument's labels."""
    first_traits, named, starts = dict[str, int](), list[_Named](), [0]
    for action in game.actions.every:
        for argument, deck, card in _card_arguments(game, action):
            if deck is cards and ranking.ranks[card] != UNRANKED:
                if argument not in first_traits:
                    first_traits[argument] = len(traits)
                    traits += [f"{argument}: {label}" for label in labels]
                suit, rank = ranking.suits[card], ranking.ranks[card]
                named.append(_Named(suit=suit, rank=rank, first_trait=first_traits[argument]))
        starts.append(len(named))
    return named, starts


def _cells(ranking: Ranking) -> tuple[int, int]:
    """Of a suit, which has a spare one at each end, and of a group."""
    of_suit = max(ranking.ranks) + 3
    return of_suit, (max(ranking.suits) + 1) * of_suit


def _counter(
    cards: Cards, ranking: Ranking, groups: int, sources: list[_Source]
) -> Callable[[Any], Any]:
    """A function that counts a view's cards into cells, by group, suit and rank.

    Each cell then holds the sum of all up to it, so any run of ranks is counted by one difference.
    """
    suit_cells, group_cells = _cells(ranking)
    own_cells = [
        UNRANKED if rank == UNRANKED else suit * suit_cells + rank + 1
        for suit, rank in zip(ranking.suits, ranking.ranks, strict=True)
    ]
    in_deck = np.zeros(group_cells + 1, np.int32)  # the unranked go to the last
    np.add.at(in_deck, own_cells, copies_of(cards))
    cell_of = constant_row(INT32, np.array(own_cells, np.int32).tobytes())
    copies = constant_row(INT32, in_deck.tobytes())
    table, count = constant_row(_Source, b"".join(map(bytes, sources))), len(sources)

    def count_cards(view: Any) -> Any:
        sums = np.zeros(groups * group_cells, np.int32)
        for cell in range(group_cells):
            sums[cell] = copies[cell]  # the first group is of those out of sight
        for index in range(count):
            source = table[index]
            if source.seat >= view.players:
                continue
            address = address_for_seat(address_of(view), source, view.seat, view.players)
            first = source.group * group_cells
            if source.size:
                card = whole_at(address, source.size)
                if card >= 0 and cell_of[card] != UNRANKED:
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

    return count_cards


def _relater(
    game: GameSpec, cards: Cards, ranking: Ranking, traits: list[str], then: Relate
) -> tuple[Relate, int]:
    group_names, sources = _groups(game, cards)
    suit_fields = _suit_fields(game, ranking)
    labels = [f"{group} has {relation}" for group in group_names for relation in _ORDERS + _MATCHES]
    labels += [f"its suit is {name}" for name in suit_fields]
    named, first_named = _named_cards(game, cards, ranking, labels, traits)
    groups, field_count = len(group_names), len(suit_fields)
    count_cards = _counter(cards, ranking, groups, sources)
    suit_cells, group_cells = _cells(ranking)
    named_cards = constant_row(_Named, b"".join(map(bytes, named)))
    starts = constant_row(INT32, np.array(first_named, np.int32).tobytes())
    fields = constant_row(_Source, b"".join(map(bytes, suit_fields.values())))

    @inline
    def note_group(tape: Tape, sums: Any, card: _Named, group: int) -> None:
        first, trait = group * group_cells, card.first_trait + group * _RELATIONS
        if sums[first + group_cells - 1] == sums[first]:
            return
        lowest = first + card.suit * suit_cells
        cell = lowest + card.rank + 1
        above, below = sums[lowest + suit_cells - 1] - sums[cell], sums[cell - 1] - sums[lowest]
        note(tape, trait + min(above, _MOST) * _COUNTS + min(below, _MOST), 1.0)
        same = 0
        for other in range(first + card.rank + 1, first + group_cells, suit_cells):
            same += sums[other] - sums[other - 1]
        near = int(sums[cell + 1] > sums[cell]) + int(sums[cell - 1] > sums[max(cell - 2, 0)])
        match = min(same, _MOST) * _NEIGHBOURS + near
        note(tape, trait + _FIRST_MATCH + match, float(match > 0))

    def relate(tape: Tape, view: Any) -> None:
        sums = count_cards(view)
        for place in range(tape.first_option, tape.option_count):
            option = tape.options[place]
            begin_run(tape, option)
            for index in range(starts[option.number], starts[option.number + 1]):
                card = named_cards[index]
                for group in range(groups):
                    note_group(tape, sums, card, group)
                for number in range(field_count):
                    suit = whole_at(address_of(view) + fields[number].offset, fields[number].size)
                    trait = card.first_trait + groups * _RELATIONS + number
                    note(tape, trait, float(suit == card.suit))
            end_run(tape)
        then(tape, view)

    return relate, len(named) * (2 * groups + field_count) + 1


@inline
def _relate_nothing(tape: Tape, view: Any) -> None:
    pass


def relations_of(game: GameSpec, traits: list[str]) -> tuple[Relate, int, int]:
    """A function that notes them for each option, and the most entries and runs that it makes.

    `traits` gets their names.
    """
    relate: Relate = _relate_nothing
    entries = runs = 0
    arguments = (v for kind in game.actions.stretches for v in kind.declared.arguments.values())
    for cards in {id(values): values for values in arguments if isinstance(values, Cards)}.values():
        if _groups(game, cards)[1] and (ranking := ranking_of(cards)):
            relate, more = _relater(game, cards, ranking, traits, relate)
            entries, runs = entries + more, runs + len(game.actions.every)
    return relate, entries, runs
