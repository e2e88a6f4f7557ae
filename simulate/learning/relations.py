"""Telling a learner how a card ranks among the others: one that an action names, or that lies open.

Left to itself, a network would have to learn for each pair of cards that one beats the other.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from simulate.core.addresses import address_of
from simulate.core.game import GameSpec
from simulate.core.marks import inline
from simulate.kit.cards import Cards
from simulate.kit.names import EMPTY
from simulate.learning.census import (
    Census,
    censuses_of,
    field_of,
    source_table,
    top_card,
    whole_numbers,
)
from simulate.learning.encoding import NO_SEAT
from simulate.learning.tape import Tape, begin_run, end_run

_MOST_OPEN_CARDS = 6  # of a deck; later fields are left out

Relate = Callable[[Tape, Any], None]


@inline
def _relate_nothing(tape: Tape, view: Any) -> None:
    pass


@dataclass
class Relations:
    """Each function takes (tape, view). The numbers are the most that they put on the tape."""

    of_options: Relate = _relate_nothing
    of_position: Relate = _relate_nothing
    entries: int = 0
    runs: int = 0


def _cards_named(game: GameSpec, action: int, cards: Cards) -> Iterator[tuple[str, int]]:
    """The name of each argument that is one of these cards, and the card."""
    if stretch := game.actions.stretch_of(action):
        arguments = zip(stretch.declared.arguments, stretch.arguments(action), strict=True)
        for name, (values, word) in arguments:
            if values is cards:
                yield f"{stretch.name} {name}", cards[word]


def _add_options(found: Relations, game: GameSpec, census: Census, traits: list[str]) -> None:
    by_argument, named, ends = dict[str, int](), list[tuple[int, int]](), [0]
    for action in game.actions.every:
        for argument, card in _cards_named(game, action, census.cards):
            if argument not in by_argument:
                by_argument[argument] = len(traits)
                traits += [f"{argument}: {label}" for label in census.labels]
            named.append((card, by_argument[argument]))
        ends.append(len(named))
    if not named:
        return
    cards, first_traits = map(whole_numbers, zip(*named, strict=True))
    starts, count, describe = whole_numbers(ends), census.count, census.describe
    of_other_decks = found.of_options

    def relate_options(tape: Tape, view: Any) -> None:
        counts = count(view)
        for place in range(tape.first_option, tape.option_count):
            option = tape.options[place]
            begin_run(tape, option)
            for index in range(starts[option.number], starts[option.number + 1]):
                describe(tape, view, counts, cards[index], first_traits[index])
            end_run(tape)
        of_other_decks(tape, view)

    found.of_options = relate_options
    found.entries += len(named) * census.most_entries
    found.runs += len(game.actions.every)


def _add_open_cards(found: Relations, game: GameSpec, census: Census, inputs: list[str]) -> None:
    """The top cards of zones that belong to nobody, which an action such as `take` may be about."""
    fields = game.records.fields
    in_common = (
        (spot.name, source)
        for spot, source in census.sources.items()
        if spot.seat == NO_SEAT and field_of(spot) in fields
        if fields[field_of(spot)].visibility == "public"
    )
    sources = dict(islice(in_common, _MOST_OPEN_CARDS))
    if not sources:
        return
    first, labels, open_count = len(inputs), len(census.labels), len(sources)
    inputs += [f"top of {name}: {label}" for name in sources for label in census.labels]
    table, count, describe = source_table(list(sources.values())), census.count, census.describe
    of_other_decks = found.of_position

    def relate_open_cards(tape: Tape, view: Any) -> None:
        counts = count(view)
        for index in range(open_count):
            card = top_card(address_of(view) + table[index].offset, table[index])
            if card != EMPTY:
                describe(tape, view, counts, card, first + index * labels)
        of_other_decks(tape, view)

    found.of_position = relate_open_cards
    found.entries += open_count * census.most_entries


def relations_of(game: GameSpec, inputs: list[str], traits: list[str]) -> Relations:
    """Their names are added to `inputs` and `traits`."""
    found = Relations()
    for census in censuses_of(game):
        _add_options(found, game, census, traits)
        kinds = (stretch.declared.arguments.values() for stretch in game.actions.stretches)
        if not all(any(values is census.cards for values in own) for own in kinds):
            _add_open_cards(found, game, census, inputs)
    return found
