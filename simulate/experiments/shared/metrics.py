"""Tallies and estimates of an author's metrics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulate.core.errors import GameError
from simulate.core.game import Measure, Ratio, Tallies
from simulate.engine import loop
from simulate.engine.match import Played

UNITS = 10_000  # values are added up in whole ten-thousandths, so that the sums are exact
MAX_METRIC = 10**6
_SIZES = MAX_METRIC.bit_length() + 1


def metric_tallies(
    played: Played, measures: Sequence[Measure], slots: Sequence[Sequence[int]]
) -> Tallies:
    """By [group, metric, seat], and by [group, metric, strategy]."""
    if not measures:
        return {}
    applies = ~np.isnan(played.measured)
    values = np.where(applies, played.measured, 0)
    for measure, largest in zip(measures, np.abs(values).max((1, 2, 3), initial=0), strict=True):
        if largest > MAX_METRIC:
            raise GameError(
                f"The metric {measure.name} is {largest:g}; the limit is {MAX_METRIC:,}."
            )
    units = np.rint(values * UNITS).astype(np.int64)
    held = [np.isin(played.planes[loop.SEAT_SLOT], own) for own in slots]
    tallies = {"metric_sizes": np.array([_sizes(own) for own in values])}
    for name, cells in (("sums", units), ("cases", applies)):
        tallies[f"seat_metric_{name}"] = played.by_group(cells.sum(axis=1))
        by_strategy = np.stack([(cells * own).sum(axis=(1, 2)) for own in held], axis=1)
        tallies[f"strategy_metric_{name}"] = played.by_group(by_strategy)
    return tallies


def padded(tallies: Tallies, seats: int) -> Tallies:
    """With room for so many seats or strategies, so that tables of several sizes can be stacked."""
    return {
        name: np.pad(tally, [(0, 0), (0, 0), (0, seats - tally.shape[2])])
        if tally.ndim == 3
        else tally
        for name, tally in tallies.items()
    }


def _sizes(values: Any) -> Any:
    """Counts of the values that are negative, 1, and neither 0 nor 1, and of each power of 2.

    No metric declares its range, and a largest value cannot be added up over chunks. Counts can.
    """
    powers = np.ceil(np.log2(np.maximum(np.abs(values), 1))).astype(np.int64)
    flags = (values < 0).sum(), (values == 1).sum(), ((values != 0) & (values != 1)).sum()
    return np.concatenate([flags, np.bincount(powers.ravel(), minlength=_SIZES)])


def metric_ratio(
    tallies: Tallies, index: int, kind: str = "seat", which: Any = slice(None)
) -> Ratio:
    """A metric's mean: over all seats, or for one seat or one strategy."""
    negative, ones, not_flags, *powers = tallies["metric_sizes"][index].tolist()
    reach = 2.0 ** max((power for power, met in enumerate(powers) if met), default=0)
    bounds = (-reach if negative else 0.0, reach) if not_flags or not ones else None
    sums, cases = (
        tallies[f"{kind}_metric_{name}"][:, index, which].reshape(len(tallies["deals"]), -1).sum(1)
        for name in ("sums", "cases")
    )
    return Ratio(sums, cases, bounds, UNITS, conditional=True)


def whole_game_ratio(tallies: Tallies, index: int, measure: Measure) -> Ratio:
    """A metric of the game has the same value at every seat, and counts once."""
    return (
        metric_ratio(tallies, index) if measure.by_seat else metric_ratio(tallies, index, which=0)
    )


def metric_head(measure: Measure, ratio: Ratio) -> dict[str, Any]:
    kind = {"by_seat": measure.by_seat, "is_share": ratio.bounds is None}
    return {"metric": measure.name, "description": measure.description} | kind


def metric_rows(
    tallies: Tallies, measures: Sequence[Measure], names: Sequence[str], seats: int
) -> dict[str, list[dict[str, Any]]]:
    """With ratios still to be estimated."""
    tables: dict[str, list[dict[str, Any]]] = {
        "metrics": [],
        "strategy_metrics": [],
        "seat_metrics": [],
    }
    for index, measure in enumerate(measures):
        ratio = whole_game_ratio(tallies, index, measure)
        tables["metrics"].append(metric_head(measure, ratio) | {"value": ratio})
        for kind, labels in (
            (("strategy", names), ("seat", range(seats))) if measure.by_seat else ()
        ):
            tables[f"{kind}_metrics"] += [
                {
                    "metric": measure.name,
                    kind: label,
                    "value": metric_ratio(tallies, index, kind, place),
                }
                for place, label in enumerate(labels)
            ]
    return tables
