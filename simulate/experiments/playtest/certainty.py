"""Whether a playtest's verdict is proven, settled or unsettled, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulate.core.game import Setup
from simulate.experiments.learn.schedule import is_open
from simulate.experiments.playtest import open_ranges
from simulate.experiments.playtest.open_ranges import LARGE_GAIN, bars_for
from simulate.experiments.playtest.verdict import has_little_skill, joined
from simulate.experiments.shared.outcomes import gap_bounds
from simulate.experiments.studies.challenge import Challenge, Found
from simulate.stats.bars import LITTLE_SKILL
from simulate.stats.intervals import SHARE_BOUNDS, whole_range

_NO_WINS = 0.001  # a learner that wins more seldom has had nothing to learn from
_FIGURES = "mean", "low", "high"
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
    return joined(list(dict.fromkeys(_SUBJECTS[kind] for kind in kinds)))


@dataclass(frozen=True)
class Certainty:
    """`setups` and `tables` begin with the usual one, at which the player was challenged."""

    setups: Sequence[Setup]
    tables: Sequence[Found]  # of `SelfPlay`, as played or proved
    found: Found  # the playtest's summary so far
    challenge: Challenge
    learners: int  # that the playtest trained
    disputed: Sequence[str]  # the kinds of warning about choices that another player belies

    @property
    def _is_proven(self) -> bool:
        return all(table.get("proved") for table in self.tables)

    @cached_property
    def _why_unbounded(self) -> str | None:
        """Why the challenge says nothing of how far best play is, if so."""
        setup, wins = self.setups[0], self.tables[0].get("win_rate")
        is_always_won = wins and wins["mean"] == 1
        if self.found["has_chance"] is False and is_open(setup) and not is_always_won:
            return (
                "With no chance and no secrets, one line that every player has missed can turn the "
                "result, and search could not prove it."
            )
        if not self.challenge.reply:
            return "No reply was trained against the player, so it may be far from best play."
        if not self.challenge.is_thorough:
            return "The challengers had too few games to show how far the player is from best play."
        if self.challenge.is_outclassed:
            return "The challengers play too far below the player to show how good it is."
        if wins and wins["mean"] < _NO_WINS:
            return "The player hardly ever wins, so there may be a way that it has never come upon."
        return None

    @cached_property
    def opened(self) -> list[Found]:
        """The tables, with the ranges in which best play may lie."""

        def opened(table: Found, setup: Setup) -> Any:
            if table.get("proved"):
                return table
            if self._why_unbounded:
                return open_ranges.wide_open(table, setup)
            return open_ranges.opened(table, setup, self.challenge, setup is self.setups[0])

        return [opened(*pair) for pair in zip(self.tables, self.setups, strict=True)]

    @cached_property
    def doubts_of_the_player(self) -> list[str]:
        """The kinds of warning that no proof settles, and that a better player could change."""
        skill, challenge = self.found["skill"], self.challenge
        is_weak = challenge.gain > LARGE_GAIN or not challenge.is_thorough
        if has_little_skill(skill):
            is_skill_open = is_weak or challenge.gains_clearly()
        else:
            is_skill_open = skill["low"] < LITTLE_SKILL
        choices = [f"{flaw} action" for flaw in ("dead", "dominant") if self.found[flaw]]
        doubted = [kind for kind in choices if is_weak or kind in self.disputed]
        return ["little skill"] * is_skill_open + doubted

    @cached_property
    def doubts(self) -> list[str]:
        """The kinds of warning that could yet come or go."""
        if self._is_proven:
            return []
        bars = bars_for(self.setups[0].outcome)
        kinds = [bar.kind for bar in bars if bar.is_in_doubt(self.tables, self.opened)]
        return kinds + self.doubts_of_the_player

    @property
    def _where(self) -> str:
        players = self.setups[0].players
        return f" with {players} player{'s' if players > 1 else ''}" if self.setups[1:] else ""

    def _gain_in_words(self) -> str:
        best, outcome = self.challenge.best, self.setups[0].outcome
        assert best
        factor, digits, unit = (
            (1, 3, "points of score") if outcome.aim == "score" else (100, 1, "percentage points")
        )
        mean, low, high = (f"{factor * best['gain'][e]:z.{digits}f}" for e in _FIGURES)
        who = "a search" if best["challenger"] == "search" else "a trained reply"
        return f"The best challenger{self._where}, {who}, gains {mean} {unit} ({low} to {high})"

    def _tables_near_a_bar(self) -> Iterator[str]:
        """One table settles a warning, and the others are not cleared of it by that."""
        for bar in bars_for(self.setups[0].outcome):
            if counts := sorted(table["players"] for table in bar.unclear(self.tables)):
                yield (
                    f"With {joined(counts)} players, the figures lie too near the bar to judge "
                    f"{_SUBJECTS[bar.kind]}."
                )

    def _level_and_why(self) -> tuple[str, str]:
        if self._is_proven:
            return "proven", "Search has proved how the game ends under best play."
        if self._why_unbounded:
            return "unsettled", self._why_unbounded
        gain = self._gain_in_words()
        if self.challenge.gain > LARGE_GAIN:
            return "unsettled", f"{gain}, so the player is far from best play."
        if not self.doubts:
            agreed = f"{self.learners} independent learners agree. " if self.learners > 1 else ""
            why = f"{agreed}{gain}, which is too little to overturn a warning."
            if not self.challenge.gain:
                why = f"{agreed}No challenger{self._where} is shown to beat the player."
            return "settled", " ".join([why, *self._tables_near_a_bar()])
        bars = bars_for(self.setups[0].outcome)
        unclear = [bar.kind for bar in bars if bar.worth_more_games(self.tables)]
        if unclear:
            cause = "The learners differ too much, or the" if self.learners > 1 else "The"
            return "unsettled", (
                f"{cause} figures lie too near the bar for a warning, to be sure of "
                f"{_subjects(unclear)}."
            )
        return "unsettled", (
            f"{gain}. Another player could change what is said of {_subjects(self.doubts)}."
        )

    def as_json(self) -> dict[str, Any]:
        setup, (level, why), best = self.setups[0], self._level_and_why(), self.challenge.best
        most = gap_bounds(setup)[1] if setup.outcome.aim == "score" else SHARE_BOUNDS[1]
        ranges = ["seat_gap", "unevenness", "win_rate", "seats"]
        ranges += (
            ["score"] if setup.outcome.aim == "score" and not setup.outcome.competitive else []
        )
        return {
            "level": level,
            "why": why,
            "learners": self.learners,
            "exploitability": best["gain"] if best else whole_range(0, (0, most)),
            "doubts": self.doubts,
            "open": {key: self.opened[0][key] for key in ranges if key in self.opened[0]},
            "challengers": [
                {key: item for key, item in duel.items() if key != "unit"}
                for duel in self.challenge.duels
            ],
        }
