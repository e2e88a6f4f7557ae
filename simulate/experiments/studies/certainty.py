"""What a challenge says of any verdict, and the `certainty` of a summary.

A command adds its own question: whether the ranges that are still open could overturn its answer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulate.core.game import Outcome, Setup
from simulate.experiments.learn.schedule import is_open
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.outcomes import gap_bounds
from simulate.experiments.studies import open_ranges
from simulate.experiments.studies.challenge import Challenge, Found
from simulate.experiments.studies.open_ranges import LARGE_GAIN
from simulate.stats.intervals import SHARE_BOUNDS, whole_range

WHY_PROVEN = "Search has proved how the game ends under best play."
_NO_WINS = 0.001  # a learner that wins more seldom has had nothing to learn from
_PLAIN_PYTHON = (
    "The rules have compiled=False, which is too slow for more. Leave that out, or allow a longer "
    "run."
)
_CHALLENGERS = {"search": "a search", "reply": "a trained reply"}
_FIGURES = "mean", "low", "high"
_GOING_ON = 4  # times the sizes, and at least the next two
_FEWEST_TO_GO_ON = {"train": 4000, "games": 20_000}


def larger_sizes(train: int, games: int | None = None) -> list[str]:
    """The --train and --games of a command that goes on from an unsettled verdict."""
    sizes = {"train": train} | ({"games": games} if games else {})
    return flags(**{n: max(_GOING_ON * size, _FEWEST_TO_GO_ON[n]) for n, size in sizes.items()})


def amount_in_words(gain: Mapping[str, Any], outcome: Outcome) -> str:
    factor, digits, unit = (
        (1, 3, "points of score") if outcome.aim == "score" else (100, 1, "percentage points")
    )
    mean, low, high = (f"{factor * gain[end]:z.{digits}f}" for end in _FIGURES)
    return f"{mean} {unit} ({low} to {high})"


@dataclass(frozen=True)
class Evidence:
    """How far the figures of a challenged player stand for those of best play."""

    setup: Setup  # at which it was challenged
    table: Found  # of `SelfPlay` there
    challenge: Challenge
    learners: int  # that the command trained, and whose spread is in its intervals
    has_chance: bool | None  # as `Skill` has it
    where: str = ""  # names the set-up where there are several, as in " with 2 players"
    missed_plan: str | None = None  # in words, if one has beaten the player

    @cached_property
    def why_unbounded(self) -> str | None:
        """Why the challenge says nothing of how far best play is, if so."""
        if self.missed_plan:
            return self.missed_plan
        wins = self.table.get("win_rate")
        is_always_won = wins and wins["mean"] == 1
        if self.has_chance is False and is_open(self.setup) and not is_always_won:
            return (
                "With no chance and no secrets, one line that every player has missed can turn the "
                "result, and search could not prove it."
            )
        if not self.challenge.reply:
            return "No reply was trained against the player, so it may be far from best play."
        # A gain that is already known to be large is the better reason: see `why_unsettled`.
        is_far_behind = self.challenge.gain > LARGE_GAIN
        may_hide_much = self.challenge.unclear_gain > LARGE_GAIN and not is_far_behind
        if not self.challenge.is_thorough or may_hide_much:
            why = "The challengers had too few games to show how far the player is from best play."
            return why if self.setup.game.rules.compiled else f"{why} {_PLAIN_PYTHON}"
        if self.challenge.is_outclassed:
            return "The challengers play too far below the player to show how good it is."
        if wins and wins["mean"] < _NO_WINS:
            return "The player hardly ever wins, so there may be a way that it has never come upon."
        return None

    @property
    def why_unsettled(self) -> str | None:
        """Why no verdict can rest on this player, whatever the question, if so."""
        if not self.why_unbounded and self.challenge.gain > LARGE_GAIN:
            return f"{self.gain_in_words}, so the player is far from best play."
        return self.why_unbounded

    def why_settled(self, verdict: str) -> str:
        """`verdict` is what the challenger could not overturn, such as "a warning"."""
        agreed = f"{self.learners} independent learners agree. " if self.learners > 1 else ""
        if not self.challenge.gain:
            return f"{agreed}No challenger{self.where} is shown to beat the player."
        return f"{agreed}{self.gain_in_words}, which is too little to overturn {verdict}."

    def why_near(self, bar: str, subjects: str) -> str:
        """For intervals that span a `bar`, such as "the bar for a warning"."""
        cause = "The learners differ too much, or the" if self.learners > 1 else "The"
        return f"{cause} figures lie too near {bar}, to be sure of {subjects}."

    def why_open(self, subjects: str) -> str:
        """For intervals that are clear of a bar, where the open ranges are not."""
        return f"{self.gain_in_words}. Another player could change what is said of {subjects}."

    @property
    def gain_in_words(self) -> str:
        best = self.challenge.best
        assert best
        gain = amount_in_words(best["gain"], self.setup.outcome)
        who = _CHALLENGERS.get(best["challenger"]) or best["name"]
        return f"The best challenger{self.where}, {who}, gains {gain}"

    def opened(self, table: Found, setup: Setup) -> Any:
        """A result of `SelfPlay`, here or at another set-up, with the ranges of best play."""
        if table.get("proved"):
            return table
        if self.why_unbounded:
            return open_ranges.wide_open(table, setup)
        return open_ranges.opened(table, setup, self.challenge, setup is self.setup)

    @property
    def exploitability(self) -> Any:
        best, setup = self.challenge.best, self.setup
        most = gap_bounds(setup)[1] if setup.outcome.aim == "score" else SHARE_BOUNDS[1]
        return best["gain"] if best else whole_range(0, (0, most))

    def as_json(self, level: str, why: str, doubts: Sequence[str]) -> dict[str, Any]:
        """The command fills in `go_on`, if the verdict is unsettled."""
        setup = self.setup
        by_score, opened = setup.outcome.aim == "score", self.opened(self.table, setup)
        ranges = ["seat_gap", "unevenness", "win_rate", "seats"]
        ranges += ["score"] if by_score and not setup.outcome.competitive else []
        return {
            "level": level,
            "why": why,
            "learners": self.learners,
            "exploitability": self.exploitability,
            "doubts": list(doubts),
            "open": {key: opened[key] for key in ranges if key in opened},
            "challengers": [
                {key: item for key, item in duel.items() if key != "unit"}
                for duel in self.challenge.duels
            ],
            "go_on": None,
        }
