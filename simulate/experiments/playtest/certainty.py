"""Whether a playtest's verdict is proven, settled or unsettled, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulate.core.game import Setup
from simulate.core.wording import listed
from simulate.experiments.playtest.bars import bars_for
from simulate.experiments.playtest.verdict import has_little_skill
from simulate.experiments.studies.certainty import WHY_PROVEN, Evidence
from simulate.experiments.studies.challenge import Challenge, Found
from simulate.experiments.studies.open_ranges import LARGE_GAIN
from simulate.stats.bars import LITTLE_SKILL

_SUBJECTS = {
    "unfair seats": "the seats",
    "many ties": "ties",
    "too hard": "the difficulty",
    "too easy": "the difficulty",
    "little skill": "skill",
    "dead action": "the choices",
    "dominant action": "the choices",
}


def _subjects(kinds: Sequence[str]) -> str:
    return listed(list(dict.fromkeys(_SUBJECTS[kind] for kind in kinds)))


@dataclass(frozen=True)
class Certainty:
    """`setups` and `tables` begin with the usual one, at which the player was challenged."""

    setups: Sequence[Setup]
    tables: Sequence[Found]  # of `SelfPlay`, as played or proved
    found: Found  # the playtest's summary so far
    challenge: Challenge
    learners: int  # that the playtest trained
    disputed: Sequence[str]  # the kinds of warning about choices that another player belies
    missed_plan: str | None = None  # in words, if one has beaten the player

    @property
    def _is_proven(self) -> bool:
        return all(table.get("proved") for table in self.tables)

    @cached_property
    def _evidence(self) -> Evidence:
        setup, has_chance = self.setups[0], self.found["has_chance"]
        players = f" with {setup.players} player{'s' if setup.players > 1 else ''}"
        where = players if self.setups[1:] else ""
        table, missed = self.tables[0], self.missed_plan
        return Evidence(setup, table, self.challenge, self.learners, has_chance, where, missed)

    @cached_property
    def opened(self) -> list[Found]:
        """The tables, with the ranges in which best play may lie."""
        return [self._evidence.opened(*pair) for pair in zip(self.tables, self.setups, strict=True)]

    @cached_property
    def doubts_of_the_player(self) -> list[str]:
        """The kinds of warning that no proof settles, and that a better player could change."""
        skill, challenge = self.found["skill"], self.challenge
        may_lose_much = max(challenge.gain, challenge.unclear_gain) > LARGE_GAIN
        is_weak = may_lose_much or not challenge.is_thorough or self.missed_plan is not None
        if has_little_skill(skill):
            is_skill_open = is_weak or challenge.gains_clearly()
        else:
            is_skill_open = skill["low"] < LITTLE_SKILL
        choices = [f"{flaw} action" for flaw in ("dead", "dominant") if self.found[flaw]]
        doubted = sorted({*self.disputed, *(choices if is_weak else ())})
        return ["little skill"] * is_skill_open + doubted

    @cached_property
    def doubts(self) -> list[str]:
        """The kinds of warning that could yet come or go."""
        if self._is_proven:
            return []
        bars = bars_for(self.setups[0].outcome)
        kinds = [bar.kind for bar in bars if bar.is_in_doubt(self.tables, self.opened)]
        return kinds + self.doubts_of_the_player

    def _tables_near_a_bar(self) -> Iterator[str]:
        """One table settles a warning, and the others are not cleared of it by that."""
        for bar in bars_for(self.setups[0].outcome):
            if counts := sorted(table["players"] for table in bar.unclear(self.tables)):
                yield (
                    f"With {listed(counts)} players, the figures lie too near the bar to judge "
                    f"{_SUBJECTS[bar.kind]}."
                )

    def _level_and_why(self) -> tuple[str, str]:
        evidence = self._evidence
        if self._is_proven:
            return "proven", WHY_PROVEN
        if why := evidence.why_unsettled:
            return "unsettled", why
        if not self.doubts:
            why = evidence.why_settled("a warning")
            return "settled", " ".join([why, *self._tables_near_a_bar()])
        bars = bars_for(self.setups[0].outcome)
        if unclear := [bar.kind for bar in bars if bar.worth_more_games(self.tables)]:
            return "unsettled", evidence.why_near("the bar for a warning", _subjects(unclear))
        return "unsettled", evidence.why_open(_subjects(self.doubts))

    def as_json(self) -> dict[str, Any]:
        return self._evidence.as_json(*self._level_and_why(), self.doubts)
