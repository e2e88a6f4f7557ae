"""`--precision`: play until every win share, or every score, is known well enough."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from simulate.core.game import Outcome, Tallies
from simulate.core.parsing import real_number
from simulate.experiments.shared.experiment import Experiment
from simulate.kit.outcomes import MAX_SCORE


class Precise(Experiment):
    """An experiment that takes `--precision`."""

    precision: float | None = None

    def read_precision(self, outcome: Outcome, most_games: int) -> None:
        """`most_games` is the cap unless --games gives one."""
        self._aim = "score" if outcome.aim == "score" else "win_share"
        if (given := self.arguments.get("precision")) is None:
            return
        widest = MAX_SCORE if outcome.aim == "score" else 0.5
        self.precision, self.stops_early = real_number("precision", given, 1e-5, widest), True
        if self.arguments["games"] is None:
            self.games = most_games

    @abstractmethod
    def standings(self, deals: int, tallies: Tallies) -> Iterable[Mapping[str, Any]]:
        """The rows whose estimates are to be that precise."""

    def _widest_half_width(self, deals: int, tallies: Tallies) -> float:
        found = [row[self._aim] for row in self.standings(deals, tallies) if row[self._aim]]
        return max((max(e["high"] - e["mean"], e["mean"] - e["low"]) for e in found), default=1.0)

    def is_settled(self, deals: int, tallies: Tallies) -> bool:
        return self._widest_half_width(deals, tallies) <= (self.precision or 0)

    def precision_row(self, deals: int, tallies: Tallies) -> dict[str, float] | None:
        if self.precision is None:
            return None
        return {"asked": self.precision, "reached": self._widest_half_width(deals, tallies)}
