"""Whether the verdict of `balance` is proven, settled or unsettled, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from simulate.core.wording import listed
from simulate.experiments.balance.card_rows import with_open_cards
from simulate.experiments.balance.goals import (
    Goal,
    Measures,
    card_measures,
    measures_of,
    result_measures,
)
from simulate.experiments.balance.search import Measurement
from simulate.experiments.studies.certainty import WHY_PROVEN, Evidence
from simulate.experiments.studies.open_ranges import LARGE_GAIN, LEEWAY
from simulate.stats.bars import UNFAIR_GAP
from simulate.stats.intervals import Estimate

OTHER_SETTINGS, SMALLER_CHANGE = "other settings", "a smaller change"
# An open range may cross a bound by so much of a share, or of the bound itself. For the seat gap,
# that is what a playtest allows.
_LEEWAY = LEEWAY * UNFAIR_GAP
_WHY_BETTERED = (
    "A player who must take a card, or do without it, does clearly better than free ones."
)


def _reaching(estimate: Estimate | None, other: Estimate | None) -> Estimate | None:
    """As far as the other clearly lies beyond it."""
    if not (estimate and other):
        return estimate
    low, high = min(estimate["low"], other["high"]), max(estimate["high"], other["low"])
    return {"mean": estimate["mean"], "low": low, "high": high}


@dataclass(frozen=True)
class Certainty:
    chosen: Measurement  # on the fresh deals, with the spread of its learners
    evidence: Evidence  # of the chosen rules
    others: Sequence[Measurement]  # every other setting that was tried
    among_replies: Measures  # at the chosen rules; empty unless the reply is the better player
    is_cut_short: bool  # whether more settings had deserved players of their own
    only_player: str | None  # the STRATEGY, if nobody learned
    restricted_gain: float = 0.0  # of a player under a ban or a forced use, over free ones

    @cached_property
    def _why_distrusted(self) -> str | None:
        proved = self.evidence.table.get("proved")
        if self.only_player:
            is_belied = proved and not self.chosen.table.get("proved")
            best = "best play is proved to differ" if is_belied else "best play may differ"
            return (
                f"With --train 0 nobody learns, and nobody challenges {self.only_player}. So this "
                f"is about that player, and {best}."
            )
        if "cards" in self.chosen.table:  # a proof says nothing of play under a ban
            is_bettered = self.restricted_gain > LARGE_GAIN
            return self.evidence.why_unsettled or (_WHY_BETTERED if is_bettered else None)
        # Where the result is proved, no missed line can turn it.
        return (replace(self.evidence, has_chance=None) if proved else self.evidence).why_unsettled

    @property
    def _doubt(self) -> float:
        """By how much of a win better players may find a card better or worse."""
        return max(self.evidence.challenge.gain, self.restricted_gain)

    @cached_property
    def open(self) -> Measures:
        """Where each measure of best play may lie, or None where nothing limits that.

        A challenger's gain limits only the result of the game. The other measures are those of
        trusted players, and must hold among replies that beat them.
        """
        setup, table = self.evidence.setup, self.evidence.table
        limited = set(result_measures(setup.outcome))
        if setup.outcome.competitive and not table.get("proved"):
            limited.discard("score")  # a challenger's gain says nothing of all seats' mean
        opened = measures_of(self.evidence.opened(table, setup), setup.outcome)
        of_cards = card_measures(with_open_cards(table, self._doubt))

        def unlimited(name: str, played: Estimate | None) -> Estimate | None:
            played = of_cards.get(name, played)
            return None if self._why_distrusted else _reaching(played, self.among_replies.get(name))

        return {
            name: opened[name] if name in limited else unlimited(name, played)
            for name, played in self.chosen.measures.items()
        }

    def is_sure(self, goal: Goal) -> bool:
        """Whether no player could change that the chosen rules meet this goal, or miss it."""
        played, ranges = self.chosen.measures, goal.estimates(self.open)
        if goal in self.chosen.proved_goals:
            return True
        if self._why_distrusted or not any(ranges.values()) or not goal.is_clear(played):
            return False
        if goal.miss(played) > 0:
            return goal.least_miss(self.open) > 0
        return goal.loosened(_LEEWAY).worst_miss(self.open) <= 0

    def _could_meet(self, other: Measurement) -> bool:
        if other.is_decided:
            return other.meets
        if not self.only_player:
            setup = replace(self.evidence.setup)  # another one, which was not challenged itself
            table = self.evidence.opened(other.table, setup)
            table = with_open_cards(table, math.inf if self._why_distrusted else self._doubt)
            other = replace(other, measures=measures_of(table, setup.outcome))
        return not other.least_shortfall

    @cached_property
    def _rivals(self) -> list[Measurement]:
        """Where the chosen rules miss the goals, the other settings that may yet meet them."""
        return [] if self.chosen.meets else list(filter(self._could_meet, self.others))

    @cached_property
    def _goals_in_doubt(self) -> list[Goal]:
        """One sure miss decides the verdict."""
        goals, played = self.chosen.goals, self.chosen.measures
        missed = [goal for goal in goals if goal.miss(played) > 0]
        if any(map(self.is_sure, missed)):
            return []
        return [goal for goal in missed or goals if not self.is_sure(goal)]

    @property
    def doubts(self) -> list[str]:
        doubts = [goal.text for goal in self._goals_in_doubt]
        if self.is_cut_short and self.chosen.meets:
            return [*doubts, SMALLER_CHANGE]
        return doubts + [OTHER_SETTINGS] * bool(self._rivals or self.is_cut_short)

    def _why_open(self, subjects: str) -> str:
        if self.restricted_gain > self.evidence.challenge.gain:
            return f"{_WHY_BETTERED} Another player could change what is said of {subjects}."
        if "cards" in self.chosen.table and not self._doubt:
            return self.evidence.why_near("a bound for so many cards", subjects)
        return self.evidence.why_open(subjects)

    def _why_unsettled(self) -> str:
        evidence, played = self.evidence, self.chosen.measures
        some = f"{len(self._rivals):,} of the other {len(self.others):,} settings"
        if self.chosen.is_decided and self._rivals and not self.only_player:
            return f"Search has proved the result of the nearest, but not that of {some}."
        if self._why_distrusted:
            return self._why_distrusted
        if near := [goal.text for goal in self._goals_in_doubt if not goal.is_clear(played)]:
            return evidence.why_near("a bound for so few games", listed(near))
        if self._goals_in_doubt:
            return self._why_open(listed([goal.text for goal in self._goals_in_doubt]))
        if not self._rivals:
            return "More settings deserve players of their own than one search trains them for."
        if all(other.least_shortfall for other in self._rivals):
            return self._why_open(some)
        return f"The games are too few to rule out {some}."

    def as_json(self) -> dict[str, Any]:
        deciding = [self.chosen] if self.chosen.meets else [self.chosen, *self.others]
        if all(found.is_decided for found in deciding) and not self.doubts:
            each = f", at each of the {len(deciding):,} settings tried." if deciding[1:] else "."
            level, why = "proven", WHY_PROVEN.removesuffix(".") + each
        elif self.doubts or self._why_distrusted:
            level, why = "unsettled", self._why_unsettled()
        else:
            level, why = "settled", self.evidence.why_settled("the verdict")
        return self.evidence.as_json(level, why, self.doubts)
