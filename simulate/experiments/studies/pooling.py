"""The self-play of several learners as one result, whose intervals allow for their spread."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part
from simulate.stats.intervals import SHARE_BOUNDS, Bounds
from simulate.stats.learners import ANYWHERE, training_reach, with_reach

Found = Mapping[str, Any]
_GAPS = "seat_gap", "unevenness"
_ALIKE_FOR_ALL = "turns", "score", "tie_rate", "win_rate", "margin", "seats", "metrics"


def pooled_self_play(context: StudyContext, parts: Sequence[Part]) -> dict[str, Any]:
    """Each part is the `SelfPlay` of one learner at the same table, on deals of its own."""
    each = [context.results(part) for part in parts]
    if len(parts) == 1:
        return each[0]
    played, experiment = [context.finish(part) for part in parts], context.build(parts[0])
    tallies = {name: np.sum([one.tallies[name] for one in played], 0) for name in played[0].tallies}
    found = experiment.results(sum(one.deals for one in played), tallies)
    outcome = experiment.matches[0].setup.outcome
    reaches = dict.fromkeys(_GAPS, _gap_reach(found, each, "win_share"))
    if outcome.aim == "score" and outcome.competitive:
        unit = 2 * found["score_spread"]["mean"] or 1
        reaches["unevenness"] = _gap_reach(found, each, "score") / unit
    gaps = {key: with_reach(found[key], reaches[key], _bounds([found[key]])) for key in _GAPS}
    others = {
        key: _with_spread(found[key], [one[key] for one in each])
        for key in _ALIKE_FOR_ALL
        if key in found
    }
    return found | gaps | others


def _gap_reach(found: Found, each: Sequence[Found], key: str) -> float:
    """By the best and the worst seat, as two learners with one gap may favour opposite seats."""
    if len(found["seats"]) < 2:
        return 0.0
    worst, *_, best = sorted(found["seats"], key=lambda row: row[key]["mean"])
    return sum(
        training_reach([one["seats"][row["seat"]][key] for one in each]) for row in (worst, best)
    )


def _bounds(estimates: Sequence[Found]) -> Bounds:
    """What was never negative, or never over 1, is taken to stay so."""
    lowest, highest = min(e["low"] for e in estimates), max(e["high"] for e in estimates)
    if lowest < 0:
        return ANYWHERE
    return SHARE_BOUNDS if highest <= 1 else (0.0, ANYWHERE[1])


def _with_spread(pooled: Any, each: Sequence[Any]) -> Any:
    """Every estimate within it. One that a learner had no case of is left to the others."""
    if isinstance(pooled, list):
        return [_with_spread(row, rows) for row, *rows in zip(pooled, *each, strict=True)]
    if not isinstance(pooled, dict):
        return pooled
    if pooled.keys() == {"mean", "low", "high"}:
        estimate: Any = pooled
        known = [one for one in each if one]
        return with_reach(estimate, training_reach(known), _bounds([pooled, *known]))
    return {key: _with_spread(item, [one[key] for one in each]) for key, item in pooled.items()}
