"""How sure the verdicts on cards are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulate.core.wording import listed
from simulate.experiments.cards.appraisal import Appraisal
from simulate.experiments.cards.verdicts import Verdict
from simulate.experiments.studies.certainty import Evidence
from simulate.experiments.studies.open_ranges import LARGE_GAIN

_MOST_NAMED = 4


def _named(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return listed(names)


@dataclass(frozen=True)
class Certainty:
    evidence: Evidence
    appraisal: Appraisal
    verdicts: Sequence[Verdict]
    unadapted: str | None  # the strategy that played, if it could not learn

    @cached_property
    def _doubt(self) -> float:
        """What the best challenger gains, in the units of a card's worth."""
        best = self.evidence.challenge.best
        by_challenge = best["gain"]["mean"] if best and self.evidence.challenge.gain else 0.0
        restricted = self.appraisal.best_restriction
        return max(by_challenge, restricted["mean"] if restricted else 0.0)

    @cached_property
    def _why_all_are_open(self) -> str | None:
        if self.unadapted:
            return (
                f"{self.unadapted} does not adapt to a ban, so all this holds for it alone. A "
                "player that learns may find other cards good."
            )
        if not self.evidence.why_unsettled and self._doubt > LARGE_GAIN * self.appraisal.bars.unit:
            return (
                "Under one of the restrictions a player does clearly better than when it is free."
            )
        return self.evidence.why_unsettled

    def level_of(self, verdict: Verdict) -> str:
        is_settled = not self._why_all_are_open and verdict.is_settled(self._doubt)
        return "settled" if is_settled else "unsettled"

    def as_json(self) -> dict[str, Any]:
        evidence = self.evidence
        doubted = [v for v in self.verdicts if self.level_of(v) != "settled" and not v.is_idle]
        names = [verdict.subject.name for verdict in doubted]
        if self._why_all_are_open:
            why = self._why_all_are_open
        elif near := [v.subject.name for v in doubted if not v.is_settled(0.0)]:
            why = evidence.why_near("a bar", _named(near))
            if others := [name for name in names if name not in near]:
                why += f" A better player could change what is said of {_named(others)} too."
        elif doubted and evidence.challenge.gain:
            why = evidence.why_open(_named(names))
        elif doubted:
            why = (
                f"Under one of the restrictions a player gains enough to unsettle {_named(names)}."
            )
        else:
            why = evidence.why_settled("a verdict on a card")
        found = evidence.as_json(
            "unsettled" if doubted or self._why_all_are_open else "settled", why, names
        )
        del found["open"]  # those ranges are of the seats
        restricted = self.appraisal.best_restriction
        if restricted and restricted["mean"] > found["exploitability"]["mean"]:
            found["exploitability"] = restricted
        return found
