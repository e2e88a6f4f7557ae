"""One strategy in every seat, and all that describes such games as a whole."""

from typing import Any

import numpy as np

from simulate.core.game import Ratio, Tallies
from simulate.engine.job import Chunk
from simulate.engine.match import Match
from simulate.experiments.shared import metrics, outcomes, statistics
from simulate.experiments.shared.experiment import Experiment, totals
from simulate.experiments.shared.request import Request
from simulate.stats.intervals import Estimate, jackknife
from simulate.stats.seat_gap import SeatWins, seat_gap

MOST_TURNS = 5000  # longer games are counted with these
_PERCENTILES = {"shortest_twentieth": 0.05, "median": 0.5, "longest_twentieth": 0.95}


class SelfPlay(Experiment):
    """With `detailed`, it also keeps the games' lengths and a game's own statistics."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.setup, lineup = self.seat(self.players(self.arguments["strategies"]))
        self.matches = [Match.of(self.setup, lineup, self.seed, "rotate")]
        self._is_detailed = self.arguments.get("detailed", False)
        self.plan(1)

    def command_words(self) -> list[str]:
        return []

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        match = self.matches[0]
        played = match.play(start, stop, measures=True)
        tallies = totals(played) | outcomes.game_tallies(played, self.setup)
        tallies |= metrics.metric_tallies(played, self.game.measures.metrics, match.slots)
        by_deal = outcomes.per_deal(played, match.slots)
        tallies |= {name: played.by_group(by_deal[name]) for name in ("seat_share", "seat_score")}
        if self._is_detailed:
            lengths = np.minimum(played.turns[0], MOST_TURNS)
            tallies["lengths"] = np.bincount(lengths, minlength=MOST_TURNS + 1)
            tallies |= statistics.own_tallies(played, match.slots)
        return Chunk(start, stop, tallies)

    def _sides(self, tallies: Tallies, deals: int) -> list[dict[str, Any]]:
        """The teams, or else the seats."""
        setup, games = self.setup, tallies["deals"]
        ratios = outcomes.team_ratios(tallies, 1, setup) or [
            {
                "win_share": Ratio(
                    tallies["seat_share"][:, seat], games, scale=self.game.whole_win
                ),
                "score": Ratio(tallies["seat_score"][:, seat], games, setup.score_bounds),
            }
            for seat in range(setup.players)
        ]
        return [{"seat": seat} | outcomes.estimated(row, deals) for seat, row in enumerate(ratios)]

    def _score_gap(self, tallies: Tallies, spread: float) -> Estimate:
        """In units of twice the spread of scores, so that it compares with a gap in wins."""
        scores = tallies["seat_score"][:, : self.setup.sides]
        return seat_gap(SeatWins(scores / (2 * spread or 1), tallies["deals"]))

    def _lengths(self, counts: Any) -> dict[str, Any]:
        reached = counts.cumsum() / counts.sum()
        marks = {name: int(np.searchsorted(reached, at)) for name, at in _PERCENTILES.items()}
        rows = [
            {"turns": int(n), "share": float(counts[n] / counts.sum())} for n in counts.nonzero()[0]
        ]
        return {"length": marks, "lengths": rows}

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        setup, match = self.setup, self.matches[0]
        low, high = setup.score_bounds
        columns = outcomes.spread_columns(tallies, setup.players)
        spread = jackknife(outcomes.spread, columns, bounds=(0, (high - low) / 2))
        gap = seat_gap(outcomes.seat_wins(tallies, 1, setup))
        by_score = setup.outcome.aim == "score" and setup.outcome.competitive
        measured = metrics.metric_rows(tallies, self.game.measures.metrics, [], setup.players)
        found = {
            "players": setup.players,
            "games": deals,
            "unfinished": int(tallies["unfinished"][0]),
            "seat_gap": gap,
            "unevenness": self._score_gap(tallies, spread["mean"]) if by_score else gap,
            **outcomes.estimated(outcomes.game_ratios(tallies, 1, setup), deals),
            "score_spread": spread,
            "seats": self._sides(tallies, deals),
            "metrics": [outcomes.estimated(row, deals) for row in measured["metrics"]],
            "seat_metrics": [outcomes.estimated(row, deals) for row in measured["seat_metrics"]],
        }
        if not self._is_detailed:
            return found
        own = statistics.own_tables(match, deals, tallies)
        return found | self._lengths(tallies["lengths"]) | {"statistics": own}
