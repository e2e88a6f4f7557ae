"""Back-propagation for one decision, into sums of whole numbers.

Whole numbers add up alike in any order, so the step that they lead to does not depend on which
thread played which game.
"""

from typing import Any

from simulate.core.addresses import address_of
from simulate.core.bits import each
from simulate.core.header import MAX_SEATS
from simulate.core.kinds import FLOAT, FLOAT32, Lanes, Repeated, array, pointer
from simulate.core.lanes import Vector, positive_lanes, truncated, where_positive
from simulate.core.marks import inline
from simulate.core.records import Record, Row, record_class
from simulate.learning.network import (
    Network,
    hidden_layer,
    narrow_rows_at,
    no_narrow,
    no_wide,
    wide_rows_at,
)
from simulate.learning.tape import NARROW, NO_RUN, WIDE, WIDE_FLOATS, Decision, Tape

_FINEST_UNIT = 2.0**16
_LARGEST_MEAN = 16  # of a weight's gradient over the decisions of a batch; the usual is below 0.1
# An input counts as no larger than this, however its game measures it: one that has been larger
# is scaled down by its peak.
USUAL_PEAK = 3.0
_NEGLIGIBLE = 1e-3  # of a logit's gradient
# A unit above this is pulled back. Left alone, the units of a long run grow a hundredfold, and then
# each step changes the choices so much that the player unlearns the game.
_HIGHEST_UNIT, _PENALTY = 3.0, 0.01
_FLOATS = Repeated(FLOAT32, 0)


class _Matrix(Record):
    scales: Row[float] = pointer(_FLOATS)  # by row
    peaks: Row[float] = pointer(_FLOATS)  # the largest input of each row; 0 for one not used


def _matrix_of(width: int) -> type[_Matrix]:
    return record_class("Matrix", _Matrix, {"sums": pointer(Repeated(Lanes("i4", width), 0))})


WideSums, NarrowSums = _matrix_of(WIDE), _matrix_of(NARROW)


class Sums(Record):
    """One thread's gradients, matrix by matrix."""

    first: Any = WideSums
    second: Any = NarrowSums
    prospects: Any = NarrowSums
    scorer: Any = NarrowSums
    traits: Any = NarrowSums
    direct: Any = NarrowSums
    unit: float  # a gradient of 1, in the sums
    second_back: Any = pointer(Repeated(WIDE_FLOATS, 0))  # that matrix, with rows as columns
    # How much the loss grows with each of a decision's outputs, from the deciding seat on:
    wins: Row[float] = array(FLOAT, MAX_SEATS)
    points: Row[float] = array(FLOAT, MAX_SEATS)


def whole_unit(decisions: float) -> float:
    """A large batch is summed more coarsely. A sum that overflowed would ruin the player."""
    return min(_FINEST_UNIT, 2.0**31 / (_LARGEST_MEAN * max(decisions, 1)))


@inline
def _add(matrix: Any, row: int, gradient: Vector) -> None:
    """Here and below, gradients are in whole units already."""
    matrix.sums[row] = matrix.sums[row] + truncated(gradient)
    matrix.peaks[row] = 1.0


@inline
def _add_inputs(matrix: Any, tape: Tape, start: int, stop: int, gradient: Vector) -> None:
    entries, sums, peaks, scales = tape.entries, matrix.sums, matrix.peaks, matrix.scales
    for place in range(start, stop):
        row, value = entries[place].index, entries[place].value
        peaks[row] = max(peaks[row], abs(value))
        scaled = min(max(value * scales[row], -2 * USUAL_PEAK), 2 * USUAL_PEAK)
        sums[row] = sums[row] + truncated(gradient * scaled)


@inline
def _activity_penalty(layer: Vector, unit: float) -> Vector:
    excess = layer + -_HIGHEST_UNIT
    return where_positive(excess, excess * (_PENALTY * unit))


def _through_options(
    network: Network, sums: Sums, tape: Tape, decision: Decision
) -> tuple[Vector, Vector]:
    """Each option's `logit` holds its gradient. Gives those of the context and of the summary."""
    context_gradient, scorer_gradient, summary_gradient = no_narrow(), no_narrow(), no_narrow()
    for place in range(decision.options, decision.options + decision.option_count):
        option = tape.options[place]
        if abs(option.logit) < _NEGLIGIBLE:
            continue
        hidden, gradient = hidden_layer(network, tape, decision, option), option.logit * sums.unit
        hidden_gradient = where_positive(hidden, network.scorer[0] * gradient)
        context_gradient, scorer_gradient = (
            context_gradient + hidden_gradient,
            scorer_gradient + hidden * gradient,
        )
        summary_gradient = summary_gradient + network.direct[option.number] * gradient
        _add(sums.direct, option.number, decision.summary * gradient)
        run = option.last_run
        while run != NO_RUN:
            _add_inputs(
                sums.traits, tape, tape.runs[run].start, tape.runs[run].stop, hidden_gradient
            )
            run = tape.runs[run].earlier
    _add(sums.scorer, 0, scorer_gradient)
    return context_gradient, summary_gradient


def _through_second(sums: Sums, tape: Tape, decision: Decision, context_gradient: Vector) -> Vector:
    """Gives the gradient of the first hidden layer."""
    entries, rows, peaks = tape.entries, sums.second.sums, sums.second.peaks
    wide_units, narrow_units = (
        wide_rows_at(address_of(tape.units)),
        narrow_rows_at(address_of(tape.units)),
    )
    narrow_units[0], first_gradient = context_gradient, no_wide()
    for unit in each(positive_lanes(context_gradient * context_gradient)):
        first_gradient = first_gradient + sums.second_back[unit] * tape.units[unit]
    wide_units[0] = no_wide()
    for place in range(decision.first, decision.end):
        unit, value = entries[place].index, entries[place].value
        rows[unit] = rows[unit] + truncated(context_gradient * value)
        peaks[unit], tape.units[unit] = 1.0, value
    return where_positive(wide_units[0], first_gradient) + _activity_penalty(
        wide_units[0], sums.unit
    )


def add_gradient(
    network: Network, sums: Sums, tape: Tape, decision: Decision, players: int
) -> None:
    """From the gradients in `sums.wins`, `sums.points` and each option's `logit`."""
    context_gradient, summary_gradient = no_narrow(), no_narrow()
    if decision.option_count > 1:
        context_gradient, summary_gradient = _through_options(network, sums, tape, decision)
    for seat in range(players):
        for row, gradient in ((seat, sums.wins[seat]), (MAX_SEATS + seat, sums.points[seat])):
            summary_gradient = summary_gradient + network.prospects[row] * (gradient * sums.unit)
            _add(sums.prospects, row, decision.summary * (gradient * sums.unit))
    context_gradient = context_gradient + where_positive(decision.summary, summary_gradient)
    context_gradient = context_gradient + _activity_penalty(decision.summary, sums.unit)
    first_gradient = _through_second(sums, tape, decision, context_gradient)
    _add_inputs(sums.first, tape, decision.inputs, decision.first, first_gradient)
