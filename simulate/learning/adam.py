"""One step of Adam with weight decay, on the rows that a batch has used."""

from simulate.core.addresses import reader
from simulate.core.kinds import FLOAT32, Lanes, Repeated, pointer
from simulate.core.lanes import Vector, as_floats, root, zeros_of
from simulate.core.records import Record, Row
from simulate.learning.gradients import USUAL_PEAK
from simulate.learning.tape import NARROW, NARROW_FLOATS, WIDE

_WHOLES = Lanes("i4", NARROW)
_no_wholes = zeros_of(_WHOLES)
_FLOATS, _ROWS = Repeated(FLOAT32, 0), Repeated(NARROW_FLOATS, 0)
_PIECES = WIDE // NARROW
# With these two, the first steps are of the usual size without Adam's correction for its start.
BETA_1, BETA_2 = 0.9, 0.99
# Without decay, noise makes the weights of a long run grow, until most units are never active.
DECAY = 0.1


class Step(Record):
    """Weights come in narrow *pieces*. A row of the first matrix has several, and any other one."""

    first_row: int
    end_row: int
    wide_rows: int
    rows: int
    pieces: int
    threads: int
    unit: float  # of the sums
    rate: float
    damping: float  # a gradient well below this moves its weight little
    weights: Row[Vector] = pointer(_ROWS)
    means: Row[Vector] = pointer(_ROWS)
    squares: Row[Vector] = pointer(_ROWS)
    scales: Row[float] = pointer(_FLOATS)  # by row
    sums: Row[Vector] = pointer(Repeated(_WHOLES, 0))  # [thread, piece]
    peaks: Row[float] = pointer(_FLOATS)  # [thread, row]


_step_at = reader(Step, writable=True)


def _improve(step: Step, piece: int, scale: float) -> None:
    whole = _no_wholes()
    for thread in range(step.threads):
        whole = whole + step.sums[thread * step.pieces + piece]
        step.sums[thread * step.pieces + piece] = _no_wholes()
    # The tiny addition keeps idle weights' averages away from the slow numbers nearest to 0.
    gradient = as_floats(whole) * (1 / step.unit) + 1e-12
    mean = step.means[piece] * BETA_1 + gradient * (1 - BETA_1)
    square = step.squares[piece] * BETA_2 + gradient * gradient * (1 - BETA_2)
    step.means[piece], step.squares[piece] = mean, square
    change = mean / (root(square) + step.damping) * (step.rate * scale)
    step.weights[piece] = step.weights[piece] * (1 - DECAY * step.rate) - change


def take_step(address: int) -> int:
    """The kernel. It leaves the sums and the peaks of its rows at 0."""
    step = _step_at(address)
    for row in range(step.first_row, step.end_row):
        peak = 0.0
        for thread in range(step.threads):
            peak = max(peak, step.peaks[thread * step.rows + row])
        if peak == 0:
            continue
        for thread in range(step.threads):
            step.peaks[thread * step.rows + row] = 0.0
        step.scales[row] = min(step.scales[row], USUAL_PEAK / peak)
        first_piece = row + (_PIECES - 1) * min(row, step.wide_rows)
        for piece in range(first_piece, first_piece + (_PIECES if row < step.wide_rows else 1)):
            _improve(step, piece, step.scales[row])
    return 0
