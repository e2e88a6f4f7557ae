"""What a game's players are after, and so which measure a report goes by and what it is called."""

from dataclasses import dataclass

from reports.charts import Reference, fair_share_line
from reports.story import Summary
from reports.tables import SCORE, Column
from reports.units import CHANGE, FINE_AMOUNT, SHARE, SHARE_CHANGE, Unit
from simulate.core.game import Outcome
from simulate.stats.intervals import Estimate


@dataclass(frozen=True)
class Aim:
    """The main measure of a game: the win share, the chance of winning, or the mean score."""

    outcome: Outcome
    players: int
    key: str  # of the measure in a summary's rows
    noun: str  # its name in a sentence
    unit: Unit
    change: Unit  # of a difference in the measure

    @property
    def title(self) -> str:
        return self.noun.capitalize()

    @property
    def chart_name(self) -> str:
        return "mean_scores" if self.by_score else "win_shares"

    @property
    def by_score(self) -> bool:
        return self.outcome.aim == "score"

    @property
    def has_winner(self) -> bool:
        """Whether the sides share one win, so that there is a fair share of it."""
        return self.outcome.aim == "win"

    @property
    def has_rivals(self) -> bool:
        return self.outcome.competitive

    @property
    def sign(self) -> int:
        """-1 where less of the measure is better."""
        return self.outcome.sign if self.by_score else 1

    @property
    def sides(self) -> int:
        """How many teams, or else players, compete."""
        return self.outcome.teams or self.players

    @property
    def side(self) -> str:
        """What one of those is called."""
        return "team" if self.outcome.teams else "seat"

    @property
    def fair(self) -> Reference | None:
        return fair_share_line(self.sides) if self.has_winner else None

    @property
    def columns(self) -> list[Column]:
        """The measure, and beside it the score if that says something more."""
        if self.by_score:
            return [Column("score", "Score", self.unit)]
        wins = Column(self.key, self.title, self.unit, in_csv="win_share")
        return [wins, SCORE] if self.outcome.scored else [wins]

    @property
    def change_title(self) -> str:
        return f"{self.noun}, percentage points" if self.change.noun else self.noun

    @property
    def direction(self) -> str:
        """A sentence for a chart's caption, which says which way is better."""
        if self.has_winner:
            return "Right of the dashed line is better than a fair share."
        return f"Further {'right' if self.sign > 0 else 'left'} is better."

    def has(self, measure: str) -> bool:
        """Whether this measure of a whole game, named by its key, means something in this one."""
        scored = self.outcome.scored
        return {
            "win_rate": self.outcome.aim == "together",
            "seat_gap": self.has_winner,
            "tie_rate": self.has_winner,
            "unevenness": self.by_score and self.has_rivals,
            "score": scored,
            "score_spread": scored,
            "margin": self.has_winner and scored,
        }.get(measure, True)

    def result_in_words(self, estimate: Estimate) -> str:
        """What follows a player's name. A win share is not games won, as it counts ties in part."""
        figure = self.unit.phrase(estimate)
        if self.by_score:
            return f"scores {figure} on average"
        return f"has a win share of {figure}" if self.has_winner else f"wins {figure} of games"

    def seated_with(self, others: str | None) -> str:
        """How one player sits among copies of another, with a space in front."""
        if others is None:
            return ""
        if not self.has_rivals:
            return f" beside {others}"
        if self.outcome.teams:
            return f" as a team against {others}"
        return f" against {others}" if self.players == 2 else f" alone among {others}"


def aim_of(summary: Summary) -> Aim:
    outcome, players = Outcome(**summary["outcome"]), summary["players"]
    if outcome.aim == "score":
        return Aim(outcome, players, "score", "mean score", FINE_AMOUNT, CHANGE)
    noun = "win share" if outcome.aim == "win" else "chance of winning"
    return Aim(outcome, players, "win_share", noun, SHARE, SHARE_CHANGE)
