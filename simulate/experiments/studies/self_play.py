"""One strategy in every seat, and all that describes such games as a whole."""

from typing import Any

import numpy as np

from simulate.core.game import Tallies
from simulate.engine.job import Chunk
from simulate.experiments.shared import outcomes, statistics
from simulate.experiments.shared.command import totals
from simulate.experiments.shared.experiment import OneMatch
from simulate.stats.intervals import Estimate
from simulate.stats.seat_gap import SeatWins, seat_gap

MOST_TURNS = 5000  # longer games are counted with these
_PERCENTILES = {"shortest_twentieth": 0.05, "median": 0.5, "longest_twentieth": 0.95}


class SelfPlay(OneMatch):
    """With the argument `detailed`, it also keeps the games' lengths and their own statistics."""

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        played, slots = self.match.play(start, stop, measures=True), self.match.slots
        tallies = totals(played) | outcomes.match_tallies(played, slots)
        del tallies["strategy_share"], tallies["strategy_score"]  # there is only one
        if self.arguments.get("detailed"):
            lengths = np.minimum(played.turns[0], MOST_TURNS)
            tallies["lengths"] = np.bincount(lengths, minlength=MOST_TURNS + 1)
            tallies |= statistics.own_tallies(played, slots)
        return Chunk(start, stop, tallies)

    def _teams_or_seats(self, tallies: Tallies, deals: int) -> list[dict[str, Any]]:
        rows = outcomes.team_rows(tallies, 1, self.setup) or outcomes.seat_rows(
            tallies, 1, self.setup
        )
        ratios = ({key: row[key] for key in ("win_share", "score")} for row in rows)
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
        setup, overview = self.setup, outcomes.overview(tallies, 1, self.setup, deals)
        gap = unevenness = seat_gap(outcomes.seat_wins(tallies, 1, setup))
        if setup.outcome.aim == "score" and setup.outcome.competitive:
            unevenness = self._score_gap(tallies, overview["score_spread"]["mean"])
        measured = outcomes.metric_tables(tallies, [], setup, deals)
        found = {
            "players": setup.players,
            "games": deals,
            "unfinished": int(tallies["unfinished"][0]),
            "seat_gap": gap,
            "unevenness": unevenness,
            **overview,
            "seats": self._teams_or_seats(tallies, deals),
            **{name: measured[name] for name in ("metrics", "seat_metrics")},
        }
        if not self.arguments.get("detailed"):
            return found
        own = statistics.own_tables(self.match, deals, tallies)
        return found | self._lengths(tallies["lengths"]) | {"statistics": own}
