"""All that the network is told in one game: of the position, and of each legal action."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from simulate.core.addresses import address_of, alias, inside, row_reader
from simulate.core.card_numbers import unwrapped
from simulate.core.errors import InputError
from simulate.core.game import GameSpec, game_of
from simulate.core.kinds import FLOAT32, INT32, Repeated
from simulate.core.marks import inline, primitive, rule
from simulate.core.origins import is_trusted
from simulate.core.records import Record
from simulate.core.worlds import count_legal, nth_legal
from simulate.kit.actions import Stretch
from simulate.kit.cards import Cards, descriptions_of
from simulate.kit.features import Offer
from simulate.kit.names import SEATS
from simulate.learning.briefing import MAX_FACTS, note_briefing
from simulate.learning.encoding import InputField, constant_row, read
from simulate.learning.input_layout import InputLayout
from simulate.learning.known_inputs import known_inputs
from simulate.learning.relations import relations_of
from simulate.learning.tape import (
    MAX_OFFERED,
    NO_RUN,
    WIDE,
    Decision,
    Room,
    SeeAction,
    SeePosition,
    Tape,
    TrustAction,
    TrustPosition,
    begin_run,
    end_run,
    note,
)

MAX_INPUTS = 100_000
_readings_at = row_reader(Repeated(InputField, 0))


@dataclass(frozen=True)
class Inputs:
    """A player's file knows its weights by these names, and so survives a change of the rules."""

    position: tuple[str, ...]
    observed: int  # how many of those an environment shows: all but the lines of a grid
    traits: tuple[str, ...]  # what may be said of an action
    relations: int  # how many of those, the last, set a card beside others
    actions: tuple[str, ...]
    room: Room  # for one decision
    # Each takes (tape, view). The first notes the position's entries. The second starts a decision
    # with those, and with the legal actions.
    observe: Callable[[Tape, Any], None]
    encode_decision: Callable[[Tape, Any], Decision]
    observe_fields: Callable[[Tape, Any], None]  # as `observe`, without the game's own features


class _Trait(Record):
    """What always holds of an action."""

    index: int = INT32  # type: ignore[assignment]
    value: float = FLOAT32  # type: ignore[assignment]
    seat: int  # if it names one, the index is that of the deciding seat; or else -1


def _traits_of(stretch: Stretch, action: int) -> Iterator[tuple[str, float, int]]:
    """The name, value and seat of each. Actions that share a trait share what is learned."""
    yield f"a {stretch.name}", 1, -1
    for name, (values, word) in zip(
        stretch.declared.arguments, stretch.arguments(action), strict=True
    ):
        if values is SEATS:
            yield f"{stretch.name} {name}=+0", 1, int(word)
            continue
        yield f"{stretch.name} {name}={word}", 1, -1
        if isinstance(values, range):
            yield f"{stretch.name} {name}", int(word), -1
        elif isinstance(values, Cards):
            for attribute, value in _attributes_of(values)[values[word]].items():
                yield f"{stretch.name} {name}.{attribute}={value}", 1, -1
                if isinstance(value, int | float) and value:
                    yield f"{stretch.name} {name}.{attribute}", value, -1


@cache
def _attributes_of(cards: Cards) -> list[dict[str, Any]]:
    rows = descriptions_of(cards)
    return [{k: v for k, v in row.items() if k not in ("name", "copies")} for row in rows]


def _fixed_traits(game: GameSpec, actions: Sequence[str]) -> tuple[list[str], list[list[_Trait]]]:
    """Their names, and those of each action."""
    space, indexes, by_action = game.actions, dict[str, int](), []
    for action, label in zip(game.actions.every, actions, strict=True):
        stretch, traits = space.stretch_of(action), []
        for name, value, seat in (
            (f"is {label}", 1, -1),
            *(_traits_of(stretch, action) if stretch else ()),
        ):
            index = indexes.setdefault(name, len(indexes))
            for other in range(1, len(SEATS) if seat >= 0 else 0):
                indexes.setdefault(f"{name.removesuffix('0')}{other}", len(indexes))
            traits.append(_Trait(index=index, value=value, seat=seat))
        by_action.append(traits)
    return list(indexes), by_action


@inline
def _nothing_offered(tape: Tape, view: Any) -> None:
    pass


def _asking(
    offers: Sequence[Offer], names: list[str], see: type[Tape], trust: type[Tape], place: int = 0
) -> Callable[[Tape, Any], None]:
    """A function that calls each of the game's own. Their features are added to `names`."""
    if not offers:
        return _nothing_offered
    function, first = offers[0].function, len(names)
    see_at = inside(trust if is_trusted(unwrapped(function)) else see)
    names += [f"feature {name}" for name in offers[0].names]
    features, ask_others = len(names) - first, _asking(offers[1:], names, see, trust, place + 1)

    @rule
    def features_of(tape: Tape, view: Any) -> None:
        tape.first_feature, tape.features, tape.described = first, features, -1
        tape.offer = place
        function(view, see_at(tape, 0))
        ask_others(tape, view)

    return features_of


@cache
def _inherited_counter(game: GameSpec) -> Callable[[Any], int]:
    offers = len(game.base.learning.action_features) if game.base else 0

    def count_inherited(position: Any) -> int:
        return offers

    return count_inherited


@primitive("by game", _inherited_counter)
def _count_inherited(position: Any) -> int:
    """How many functions for features of actions the game being played has from its base."""
    return _inherited_counter(game_of(type(position)))(position)


@cache
def inputs_of(game: GameSpec) -> Inputs:
    fields, learning = game.records.readable, game.learning
    readings = InputLayout(game.records, ["always"])
    readings.add_common()
    readings.add_fields(fields)
    offer_position = _asking(learning.features, readings.names, SeePosition, TrustPosition)
    observed, plain_count = len(readings.names), len(readings.rows)
    readings.add_lines(fields)
    note_known, known_entries = known_inputs(game, readings.names)
    actions = [
        game.actions.name({}, a) if game.actions.stretches else str(a) for a in game.actions.every
    ]
    traits, by_action = _fixed_traits(game, actions)
    offer_actions = _asking(learning.action_features, traits, SeeAction, TrustAction)
    unrelated = len(traits)
    related = relations_of(game, readings.names, traits)
    relate_options, relate_position = related.of_options, related.of_position
    if max(len(readings.names), len(traits)) > MAX_INPUTS:
        raise InputError(
            f"{game.title} gives a learner {max(len(readings.names), len(traits)):,} inputs, and "
            f"the limit is {MAX_INPUTS:,}. Narrower ranges and fewer zones give fewer."
        )
    offered = MAX_OFFERED if learning.features or learning.action_features else 0
    entries = readings.most_entries + known_entries + 2 * offered + MAX_FACTS
    entries += sum(map(len, by_action)) + related.entries + WIDE + 4
    runs = len(actions) + related.runs + (offered if learning.action_features else 0)
    room = Room(entries, runs, len(actions), 1, game.actions.size)
    table, line_count = constant_row(InputField, bytes(readings)), len(readings.rows) - plain_count
    lines_offset, as_view = (
        plain_count * InputField.dtype.itemsize,
        alias(game.view, "a view", False),
    )
    list_options = _option_lister(game, by_action)

    @inline
    def observe_fields(tape: Tape, view: Any) -> None:
        note(tape, 0, 1.0)
        rows = _readings_at(address_of(table))
        read(tape, rows, plain_count, address_of(view), view.seat, view.players)

    def observe(tape: Tape, position: Any) -> None:
        view = as_view(position)
        tape.allowance = MAX_OFFERED
        observe_fields(tape, view)
        offer_position(tape, view)

    def encode_decision(tape: Tape, position: Any) -> Decision:
        view, decision = as_view(position), tape.decisions[tape.decision_count]
        tape.decision_count += 1
        decision.seat, decision.options = view.seat, tape.option_count
        tape.first_option, tape.allowance = tape.option_count, MAX_OFFERED
        tape.has_workings = False
        list_options(tape, position)
        decision.option_count = tape.option_count - decision.options
        if decision.option_count > 1:
            tape.inherited = _count_inherited(position)
            offer_actions(tape, view)
            relate_options(tape, view)
        decision.inputs = tape.entry_count
        observe(tape, view)
        if line_count:
            rows = _readings_at(address_of(table) + lines_offset)
            read(tape, rows, line_count, address_of(view), view.seat, view.players)
        note_known(tape, position)
        relate_position(tape, view)
        if tape.briefing:
            note_briefing(tape, view.seat, view.players)
        return decision

    return Inputs(
        tuple(readings.names),
        observed,
        tuple(traits),
        len(traits) - unrelated,
        tuple(actions),
        room,
        observe,
        encode_decision,
        observe_fields,
    )


def _option_lister(game: GameSpec, by_action: list[list[_Trait]]) -> Callable[[Tape, Any], None]:
    traits = constant_row(_Trait, b"".join(bytes(trait) for own in by_action for trait in own))
    starts = constant_row(INT32, np.cumsum([0, *map(len, by_action)], dtype=np.int32).tobytes())
    places = np.searchsorted(game.actions.every, range(game.actions.size)).astype(np.int32)
    numbers, action_count = constant_row(INT32, places.tobytes()), game.actions.size

    def list_options(tape: Tape, view: Any) -> None:
        for index in range(count_legal(view)):
            action = nth_legal(view, index)
            if action >= action_count:  # a variant has added it, and this player has never met it
                break
            option = tape.options[tape.option_count]
            option.action, option.number, option.last_run = action, numbers[action], NO_RUN
            tape.option_of[action] = tape.option_count
            tape.option_count += 1
            begin_run(tape, option)
            for place in range(starts[option.number], starts[option.number + 1]):
                trait = traits[place]
                shift = (trait.seat - view.seat) % view.players if trait.seat >= 0 else 0
                note(tape, trait.index + shift, trait.value)
            end_run(tape)

    return list_options
