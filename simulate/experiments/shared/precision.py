"""`--precision`: play until every win share, or every score, is known well enough."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from simulate.core.game import Outcome, Tallies
from simulate.core.parsing import real_number
from simulate.core.rounding import divide_up
from simulate.engine.job import Progress, Stage
from simulate.experiments.shared.experiment import Experiment
from simulate.kit.outcomes import MAX_SCORE
from simulate.stats.sequential import next_look


class Precise(Experiment):
    """An experiment that takes `--precision`."""

    precision: float | None = None
    look_multiple = 1  # it looks only after a multiple of so many deals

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

    def _look_after(self, deals: int) -> int:
        look = next_look(deals // self.look_multiple * self.look_multiple)
        return divide_up(look, self.look_multiple) * self.look_multiple

    def stage(self, progress: Progress) -> Stage | None:
        deals = progress.deals
        if self.precision is None or deals >= self.deals:
            return super().stage(progress)
        is_look = deals > 0 and self._look_after(deals - 1) == deals
        if is_look and self._widest_half_width(deals, progress.tallies) <= self.precision:
            return None
        return Stage(min(self._look_after(deals), self.deals))

    def precision_row(self, deals: int, tallies: Tallies) -> dict[str, float] | None:
        if self.precision is None:
            return None
        return {"asked": self.precision, "reached": self._widest_half_width(deals, tallies)}
