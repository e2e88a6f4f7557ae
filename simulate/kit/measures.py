"""An author's metrics, and the statistics of a game that keeps no tallies of its own."""

import inspect
import math
from typing import Any

from simulate.core.game import Measure, Statistics
from simulate.core.marks import inline, primitive, rule
from simulate.core.records import Record
from simulate.kit.hooks import with_arguments


@primitive("as number")
def _as_number(value: Any) -> float:
    """None, which says that a metric does not apply to this game, becomes NaN."""
    return math.nan if value is None else float(value)


def measure_of(function: Any) -> Measure:
    value_of = with_arguments(function, "metric", ("state", "seat"))

    @rule
    @inline
    def value(state: Any, seat: int) -> float:
        return _as_number(value_of(state, seat))

    return Measure(function.__name__, summary_of(function), value_of is function, value, function)


def summary_of(function: Any) -> str:
    """The first paragraph of its docstring."""
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())


class _Nothing(Record):
    _unused: int


@primitive("nothing")
def _ignore(first: Any, second: Any, third: Any, fourth: Any = 0) -> Any:
    return 0


NO_TALLIES = Statistics(
    notes=_Nothing,
    observe=_ignore,
    game_tally=_Nothing,
    tally_game=_ignore,
    game_tables=lambda setup, tallies: {},
    seat_tally=_Nothing,
    tally_seat=_ignore,
    strategy_tables=lambda setup, tallies: {},
    columns=(),
    column=_ignore,
)
