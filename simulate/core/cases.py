"""How a game poses a question for `whatif`: which alternatives to compare, and where to file it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulate.core.kinds import INT64, array
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import Rng

MAX_ALTERNATIVES = 128
NO_ALTERNATIVE = -(2**62)
Force = Callable[[Any, int, Rng], None]  # (state, alternative, rng)


class Cases(Record):
    """The comparisons open at one decision. An alternative is whatever `force` takes."""

    size: int
    chosen: int  # the action that the strategy is about to play
    as_chosen: int  # an alternative that just plays that action, and so needs no fork
    key: int  # a random number of this decision's own
    cell: Row[int] = array(INT64, MAX_ALTERNATIVES)
    alternative: Row[int] = array(INT64, MAX_ALTERNATIVES)
    reference: Row[int] = array(INT64, MAX_ALTERNATIVES)


def add_case(cases: Cases, cell: int, alternative: int, reference: int) -> None:
    index = cases.size
    cases.cell[index], cases.alternative[index], cases.reference[index] = (
        cell,
        alternative,
        reference,
    )
    cases.size += 1


def forcing(play: Callable[[Any, int], None]) -> Force:
    """For alternatives that are actions."""

    @inline
    def force(state: Any, action: int, rng: Rng) -> None:
        play(state, action)

    return force


@dataclass(frozen=True, eq=False)
class Question:
    help: str
    contrast: str  # what the difference is between, in words
    cells: int
    cases: Callable[[Any, Cases], None]  # (state, cases); must compile
    force: Force  # must compile
    label: Callable[[dict[str, Any], int], dict[str, Any]]  # (layout, cell) -> its coordinates
    pooled_over: str | None = None  # the coordinate to sum over for the headline table
    ordered_by: str | None = None  # the coordinate along which to look for a break-even point
    default_games: int = 100_000
    notes_actions: bool = False  # its alternatives are actions, which the answer is to name
