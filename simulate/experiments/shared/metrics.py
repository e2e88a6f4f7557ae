"""Tallies and estimates of an author's metrics."""

import math
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from simulate.core.card_numbers import with_numbers_in_force
from simulate.core.errors import GameError
from simulate.core.game import Measure, Ratio, Tables, Tallies
from simulate.engine import loop
from simulate.engine.match import Played

UNITS = 10_000  # values are added up in whole ten-thousandths, so that the sums are exact
MAX_METRIC = 10**6
_SIZES = MAX_METRIC.bit_length() + 1
_gives_flags = WeakKeyDictionary[Measure, bool]()


def metric_tallies(
    played: Played, measures: Sequence[Measure], slots: Sequence[Sequence[int]]
) -> Tallies:
    """By [group, metric, seat], and by [group, metric, strategy]."""
    if not measures:
        return {}
    applies = ~np.isnan(played.measured)
    values = played.measured if applies.all() else np.where(applies, played.measured, 0)
    sizes = list(map(_sizes, measures, values))
    flags = [_has_raised_flag(played, *each) for each in zip(measures, values, sizes, strict=True)]
    tallies = {"metric_sizes": np.array(sizes), "metric_flags": np.array(flags, np.int64)}
    units = np.rint(values * UNITS).astype(np.int64)
    for name, cells in (("sums", units), ("cases", applies)):
        by_seat = played.by_group(cells[:, 0] if cells.shape[1] == 1 else cells.sum(axis=1))
        tallies[f"seat_metric_{name}"] = by_seat
        tallies[f"strategy_metric_{name}"] = (
            by_seat.sum(axis=2, keepdims=True)
            if len(slots) == 1
            else played.by_group(_by_strategy(cells, played, slots))
        )
    return tallies


def _has_raised_flag(played: Played, measure: Measure, values: Any, sizes: list[int]) -> bool:
    """Whether the metric was True in some game, as against a count of 1.

    A kernel stores both as 1.0, so one such game is played again and the author's function asked.
    """
    _, has_ones, has_others, *_ = sizes
    if has_others or not has_ones:
        return False
    if measure not in _gives_flags:
        rotation, seat, place = np.argwhere(values == 1)[0].tolist()
        deal = played.first_deal + place
        state = played.match.play(deal, deal + 1, rotation=rotation).last_state
        _gives_flags[measure] = gives_flag(measure, state, seat)
    return _gives_flags[measure]


def gives_flag(measure: Measure, state: Any, seat: int) -> bool:
    """Whether the author's function gives True or False here, and not a number."""
    written = with_numbers_in_force(measure.written)
    return isinstance(written(state, seat) if measure.by_seat else written(state), bool | np.bool_)


def _by_strategy(cells: Any, played: Played, slots: Sequence[Sequence[int]]) -> Any:
    held = [np.isin(played.planes[loop.SEAT_SLOT], own) for own in slots]
    return np.stack([(cells * own).sum(axis=(1, 2)) for own in held], axis=1)


def _sizes(measure: Measure, values: Any) -> list[int]:
    """Flags for a value that is negative, 1, or neither 0 nor 1, and for the largest power of 2.

    No metric declares its range, and a largest value cannot be added up over chunks. Flags can.
    """
    least, most = values.min(initial=0), values.max(initial=0)
    largest = max(-least, most)
    if largest > MAX_METRIC:
        raise GameError(f"The metric {measure.name} is {largest:g}; the limit is {MAX_METRIC:,}.")
    ones, power = np.count_nonzero(values == 1), math.ceil(math.log2(max(largest, 1)))
    flags = least < 0, ones > 0, np.count_nonzero(values != 0) > ones
    return [*map(int, flags), *(int(size == power) for size in range(_SIZES))]


def _ratio(tallies: Tallies, index: int, kind: str = "seat", which: Any = slice(None)) -> Ratio:
    """A metric's mean: over all seats, or for one seat or one strategy."""
    negative, ones, not_flags, *powers = tallies["metric_sizes"][index].tolist()
    reach = 2.0 ** max((power for power, met in enumerate(powers) if met), default=0)
    bounds = (-reach if negative else 0.0, reach) if not_flags or not ones else None
    sums, cases = (
        tallies[f"{kind}_metric_{name}"][:, index, which].reshape(len(tallies["deals"]), -1).sum(1)
        for name in ("sums", "cases")
    )
    return Ratio(sums, cases, bounds, UNITS, conditional=True)


def whole_game_rows(tallies: Tallies, measures: Sequence[Measure]) -> list[dict[str, Any]]:
    """With ratios still to be estimated, as in `metric_rows`."""
    rows = []
    for index, measure in enumerate(measures):
        # A metric of the game has the same value at every seat, and counts once.
        ratio = _ratio(tallies, index, which=slice(None) if measure.by_seat else 0)
        is_share = ratio.bounds is None
        # Older runs did not note it.
        is_flag = is_share and "metric_flags" in tallies and bool(tallies["metric_flags"][index])
        kind = {"by_seat": measure.by_seat, "is_share": is_share, "is_flag": is_flag}
        head = {"metric": measure.name, "description": measure.description}
        rows.append(head | kind | {"value": ratio})
    return rows


def metric_rows(
    tallies: Tallies, measures: Sequence[Measure], names: Sequence[str], seats: int
) -> Tables:
    tables = {"metrics": whole_game_rows(tallies, measures)}
    for kind, labels in (("strategy", names), ("seat", range(seats))):
        tables[f"{kind}_metrics"] = [
            {"metric": measure.name, kind: label, "value": _ratio(tallies, index, kind, place)}
            for index, measure in enumerate(measures)
            if measure.by_seat
            for place, label in enumerate(labels)
        ]
    return tables
