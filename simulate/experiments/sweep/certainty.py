"""Whether what a sweep with learned players shows is proven, settled or unsettled, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simulate.core.game import Outcome
from simulate.core.wording import listed
from simulate.experiments.studies.certainty import WHY_PROVEN, Evidence
from simulate.experiments.studies.challenge import Found
from simulate.experiments.sweep.changes import effects
from simulate.stats.bars import SLIGHT_CHANGE
from simulate.stats.comparisons import clear_side

_SHARES = "win_rate", "seat_gap", "tie_rate"
_SUBJECTS = {
    "win_rate": "the chance of winning",
    "seat_gap": "the gap between seats",
    "score": "the score",
    "score_spread": "the spread of scores",
    "turns": "the length",
    "tie_rate": "ties",
    "margin": "the winning margin",
}


def _yardstick(found: Found, measure: str) -> float:
    """What a change in the measure is large or slight beside."""
    first = found["settings"][0]
    if measure in _SHARES:
        return 1.0
    if measure in first:
        return float(abs(first["score_spread" if measure == "score" else measure]["mean"]))
    rows = [row for row in found["metrics"] if f"metric_{row['metric']}" == measure]
    return max((abs(row["value"]["mean"]) for row in rows if row["value"]), default=0.0)


def lost_changes(each: Sequence[Found], found: Found, outcome: Outcome) -> Iterator[str]:
    """The measures in which one of these results shows more than a slight change, and `found` none.

    A measure is named once for each such setting.
    """
    final = {tuple(which.values()): change for which, change in effects(found, outcome)}
    for one in each:
        for which, change in effects(one, outcome):
            slight, among = SLIGHT_CHANGE * _yardstick(found, which["measure"]), len(final)
            left = final.get(tuple(which.values()))
            if change and left and not clear_side(left):
                sides = (sign * clear_side(change, sign * slight, among) for sign in (1, -1))
                yield from [which["measure"]] * (1 in sides)


def _subjects(measures: Sequence[str]) -> str:
    return listed([_SUBJECTS.get(name) or f"“{name.removeprefix('metric_')}”" for name in measures])


@dataclass(frozen=True)
class Certainty:
    evidence: dict[str, Evidence]  # by setting, at every table
    disputed: Sequence[str]  # measures whose change the learners' spread hides
    overturned: Sequence[str]  # measures whose change the open ranges hide

    def as_json(self) -> dict[str, Any]:
        """Its figures are those of the setting that is most in doubt."""
        unproved = {n: one for n, one in self.evidence.items() if not one.table.get("proved")}
        among = unproved or self.evidence
        name = max(among, key=lambda n: (bool(among[n].why_unsettled), among[n].challenge.gain))
        weakest, doubts = among[name], list(dict.fromkeys([*self.disputed, *self.overturned]))
        in_doubt = [setting for setting, one in unproved.items() if one.why_unsettled]
        anywhere = replace(weakest, where=" at any setting")
        if not unproved:
            level, why, doubts = "proven", f"{WHY_PROVEN.removesuffix('.')}, at every setting.", []
        elif cause := weakest.why_unsettled:
            others = len(in_doubt) - 1
            also = f" In all, {others + 1} settings are in doubt." if others else ""
            level, why = "unsettled", f"At {name}, {cause[0].lower()}{cause[1:]}{also}"
        elif self.disputed:
            subjects = _subjects(list(dict.fromkeys(self.disputed)))
            level, why = "unsettled", f"The learners differ too much to be sure of {subjects}."
        elif doubts:
            level, why = "unsettled", anywhere.why_open(_subjects(doubts))
        else:
            level, why = "settled", anywhere.why_settled("a change")
        return weakest.as_json(level, why, in_doubt + doubts) | {"setting": name}
