"""A position's inputs as one plain array, and actions numbered without gaps, for other learners."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.addresses import address_of_array, reader, row_reader
from simulate.core.failures import failing
from simulate.core.game import GameSpec, Setup
from simulate.core.kinds import FLOAT32, Repeated
from simulate.learning.inputs import inputs_of
from simulate.learning.tape import Room, Tape, lay_out

_tape_at, _floats_at = reader(Tape, True), row_reader(Repeated(FLOAT32, 0))
_no_number = failing(IndexError, "the dense number {0} is out of range 0 to {1}")
_no_action = failing(ValueError, "{0} is not one of this game's actions")


@dataclass(frozen=True)
class Observer:
    """All of its functions compile."""

    names: tuple[str, ...]
    scratch_words: int
    # (address of so many 64-bit words, view, address of float32 zeros to add the observation to)
    write: Callable[[int, Any, int], None]
    observe: Callable[[Any], NDArray[np.float32]]  # this and the next two are the kit's
    to_dense: Callable[[Any, int], int]
    from_dense: Callable[[Any, int], int]
    write_fields: Callable[[int, Any, int], None]  # as `write`, without the game's own features


def action_names(setup: Setup) -> tuple[str, ...]:
    """By dense number."""
    return tuple(setup.action_name(action) for action in setup.game.actions.every)


def entries_only(entries: int) -> Room:
    return Room(entries, runs=0, options=0, decisions=0, actions=0)


def _writer(
    note_position: Callable[[Tape, Any], None], offsets: tuple[int, ...]
) -> Callable[[int, Any, int], None]:
    def write(scratch: int, view: Any, target: int) -> None:
        tape, values = _tape_at(scratch), _floats_at(target)
        lay_out(tape, scratch, offsets, 0)
        note_position(tape, view)
        for place in range(tape.entry_count):
            values[tape.entries[place].index] += tape.entries[place].value

    return write


@cache
def observer_of(game: GameSpec) -> Observer:
    inputs = inputs_of(game)
    width, offsets = inputs.observed, entries_only(inputs.room.entries).offsets
    write, write_fields = _writer(inputs.observe, offsets), _writer(inputs.observe_fields, offsets)
    words, actions = offsets[-1] // 8, np.array(game.actions.every, np.int64)
    numbers = np.full(game.actions.size, -1, np.int64)
    numbers[actions] = np.arange(len(actions))

    def observe_with(scratch: NDArray[np.int64], view: Any) -> NDArray[np.float32]:
        """Compiled code frees an array after its last use, but not while a call has it."""
        values = np.zeros(width, np.float32)
        write(address_of_array(scratch), view, address_of_array(values))
        return values

    def observe(view: Any) -> NDArray[np.float32]:
        return observe_with(np.empty(words, np.int64), view)

    def to_dense(view: Any, action: int) -> int:
        if not 0 <= action < len(numbers) or numbers[action] < 0:
            _no_action(action)
        return int(numbers[action])

    def from_dense(view: Any, number: int) -> int:
        if not 0 <= number < len(actions):
            _no_number(number, len(actions) - 1)
        return int(actions[number])

    names = inputs.position[:width]
    return Observer(names, words, write, observe, to_dense, from_dense, write_fields)
