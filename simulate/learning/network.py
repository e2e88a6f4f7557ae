"""The network: from its inputs to each seat's prospects and a logit for each legal action.

    inputs -> first layer (128) -> summary (64) -> each seat's chance of winning, and its points
    an action's traits + the summary -> a hidden layer (64) -> its logit
    the summary, weighed for that very action -> added to its logit

Each layer is a *matrix* with a row for each of its inputs, and sums the rows of those that are not
0. Only the four basic operations are used, in a fixed order, so every processor plays alike.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.addresses import address_of, row_reader
from simulate.core.bits import each
from simulate.core.curves import falling_exp
from simulate.core.header import MAX_SEATS
from simulate.core.kinds import Repeated, pointer
from simulate.core.lanes import Vector, positive_lanes, total, where_positive, zeros_of
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import Rng
from simulate.learning.tape import (
    NARROW,
    NARROW_FLOATS,
    NO_RUN,
    WIDE,
    WIDE_FLOATS,
    Decision,
    Option,
    Tape,
    note,
)

MATRICES = "first", "second", "prospects", "scorer", "traits", "direct"
Weights = NDArray[np.float32]
_WIDE_ROWS, _NARROW_ROWS = Repeated(WIDE_FLOATS, 0), Repeated(NARROW_FLOATS, 0)
wide_rows_at, narrow_rows_at = row_reader(_WIDE_ROWS), row_reader(_NARROW_ROWS)
no_wide, no_narrow = zeros_of(WIDE_FLOATS), zeros_of(NARROW_FLOATS)


@dataclass(frozen=True)
class Shape:
    """The matrices lie one after another in one flat array."""

    inputs: int
    traits: int
    actions: int

    @cached_property
    def rows(self) -> tuple[int, ...]:
        """Of each matrix. The first hidden layer has a last unit that is always 1."""
        return self.inputs, WIDE + 1, 2 * MAX_SEATS, 1, self.traits, self.actions

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Of each matrix in the flat array, and then its size."""
        sizes = WIDE * self.inputs, *(NARROW * rows for rows in self.rows[1:])
        return tuple(accumulate(sizes, initial=0))

    @cached_property
    def row_ranges(self) -> dict[str, slice]:
        """Of each matrix, in an array with a number for every row of them all."""
        ends = pairwise(accumulate(self.rows, initial=0))
        return {name: slice(*pair) for name, pair in zip(MATRICES, ends, strict=True)}

    @property
    def size(self) -> int:
        return self.starts[-1]

    def matrices(self, flat: NDArray[Any]) -> dict[str, NDArray[Any]]:
        parts = zip(MATRICES, np.split(flat, self.starts[1:-1]), self.rows, strict=True)
        return {name: part.reshape(rows, -1) for name, part, rows in parts}


class Network(Record):
    _alias_group = "network"
    first: Row[Vector] = pointer(_WIDE_ROWS)
    second: Row[Vector] = pointer(_NARROW_ROWS)
    prospects: Row[Vector] = pointer(_NARROW_ROWS)  # the wins by seat, and then the points
    scorer: Row[Vector] = pointer(_NARROW_ROWS)
    traits: Row[Vector] = pointer(_NARROW_ROWS)
    direct: Row[Vector] = pointer(_NARROW_ROWS)


@inline
def point_at(network: Network, address: int, starts: tuple[int, ...]) -> None:
    """Point each matrix into the flat array at `address`, which has these `Shape.starts`."""
    network.first = wide_rows_at(address)
    network.second = narrow_rows_at(address + 4 * starts[1])
    network.prospects = narrow_rows_at(address + 4 * starts[2])
    network.scorer = narrow_rows_at(address + 4 * starts[3])
    network.traits = narrow_rows_at(address + 4 * starts[4])
    network.direct = narrow_rows_at(address + 4 * starts[5])


@inline
def _with_rows(sums: Vector, matrix: Row[Vector], tape: Tape, start: int, stop: int) -> Vector:
    entries = tape.entries
    for place in range(start, stop):
        sums = sums + matrix[entries[place].index] * entries[place].value
    return sums


@inline
def _activate(tape: Tape, layer: Vector) -> None:
    """Note the units that are above 0, and the one that is always 1."""
    wide_rows_at(address_of(tape.units))[0] = layer
    entries, count = tape.entries, tape.entry_count
    for unit in each(positive_lanes(layer)):
        entries[count].index, entries[count].value = unit, tape.units[unit]
        count += 1
    tape.entry_count = count
    note(tape, WIDE, 1.0)


@inline
def _logistic(odds: float) -> float:
    against = falling_exp(-abs(odds))
    return (1 if odds >= 0 else against) / (1 + against)


def summarise(network: Network, tape: Tape, decision: Decision) -> None:
    """The decision must be the last thing on the tape."""
    decision.first = tape.entry_count
    _activate(tape, _with_rows(no_wide(), network.first, tape, decision.inputs, decision.first))
    decision.end = tape.entry_count
    decision.context = _with_rows(no_narrow(), network.second, tape, decision.first, decision.end)
    decision.summary = where_positive(decision.context, decision.context)


def fill_outcomes(network: Network, decision: Decision, players: int) -> None:
    """Fill in the wins and the points of a decision that has been summarised."""
    for seat in range(players):
        decision.wins[seat] = _logistic(total(decision.summary * network.prospects[seat]))
        decision.points[seat] = total(decision.summary * network.prospects[MAX_SEATS + seat])


@inline
def hidden_layer(network: Network, tape: Tape, decision: Decision, option: Option) -> Vector:
    layer, run = decision.context, option.last_run
    while run != NO_RUN:
        layer = _with_rows(layer, network.traits, tape, tape.runs[run].start, tape.runs[run].stop)
        run = tape.runs[run].earlier
    return where_positive(layer, layer)


def fill_logits(network: Network, tape: Tape, decision: Decision) -> None:
    """Give each option of a summarised decision its logit, less that of the favourite."""
    most = -np.inf
    for place in range(decision.options, decision.options + decision.option_count):
        option = tape.options[place]
        by_traits = hidden_layer(network, tape, decision, option) * network.scorer[0]
        option.logit = total(by_traits + decision.summary * network.direct[option.number])
        most = max(most, option.logit)
    for place in range(decision.options, decision.options + decision.option_count):
        tape.options[place].logit -= most


def softmax(tape: Tape, decision: Decision, temperature: float) -> None:
    """Turn logits into chances. At a temperature of 0 the favourites have them all."""
    sharpness, whole = 1 / max(temperature, 1e-12), 0.0
    for place in range(decision.options, decision.options + decision.option_count):
        option = tape.options[place]
        option.chance = falling_exp(option.logit * sharpness)
        whole += option.chance
    for place in range(decision.options, decision.options + decision.option_count):
        tape.options[place].chance /= max(whole, 1.0)


def draw_option(tape: Tape, decision: Decision, rng: Rng) -> int:
    """Choose by the chances, and give the action. An only option needs no chance."""
    left, decision.chosen = rng.random(), decision.options
    for place in range(decision.options, decision.options + decision.option_count):
        if left >= 0 and tape.options[place].chance > 0:
            decision.chosen = place
        left -= tape.options[place].chance
    return tape.options[decision.chosen].action
