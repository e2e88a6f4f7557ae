"""A training whose player is measured as it learns, as those of `learn` are."""

from collections.abc import Mapping, Sequence
from typing import Any

from simulate.core.errors import InputError
from simulate.core.game import Tallies
from simulate.core.origins import is_shipped
from simulate.core.parsing import real_number
from simulate.core.rounding import divide_up
from simulate.engine import effort
from simulate.engine.folder import Folder
from simulate.engine.job import Progress
from simulate.engine.match import Match
from simulate.experiments.learn import evaluation
from simulate.experiments.learn.plan import TrainingPlan
from simulate.experiments.shared.axes import axis_texts
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.request import Request
from simulate.learning.files import PlayerFile
from simulate.learning.player import Learned
from simulate.loading.catalog import built_in
from simulate.loading.learned import PLAYER
from simulate.loading.players import Player


class MeasuredPlan(TrainingPlan):
    extended_by = "games", "minutes"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.baselines, setup = self._baselines(), self.setups[0]
        measured = [Match.of(setup, [player] * setup.players, 0) for player in self.baselines]
        self.matches, self.player_text = [*self.matches, *measured], ""

    def _baselines(self) -> list[Player]:
        """Whom the curve is measured against: the rival, or else the best quick built-in."""
        if self.fixed_rivals:
            return self.fixed_rivals
        if not self.setups[0].outcome.competitive:
            return []
        quick = [
            name
            for name, strategy in built_in(self.game).items()
            if not isinstance(strategy, Learned)
            and is_shipped(strategy.function)
            and "simulations" not in strategy.parameters
        ]
        found = [self.roster.player("expert" if "expert" in quick else quick[-1])] if quick else []
        if self.start and not evaluation.is_slow(self.start):
            found = [self.start, *(p for p in found if p.identity != self.start.identity)]
        return found

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        """A learned start is here to adapt, so it need not have met these rules."""
        return self.matches[: self.games_per_deal] if self.fixed_rivals else []

    def compile(self) -> None:
        """Games that were left to a count are settled now, and saved as if they had been given."""
        super().compile()
        if self.arguments.pop("uncounted", False):
            deals = self.arguments["effort"] / self.deal_effort()
            self.games = self.arguments["games"] = effort.round_figure(deals * self.games_per_deal)
            self.deals = divide_up(self.games, self.games_per_deal)

    def name_player(self, folder: Folder) -> None:
        path = str(folder.path)
        self.player_text = f"./{path}" if path.lower() in built_in(self.game) else path

    def extension(self, progress: Progress, totals: Mapping[str, Any]) -> dict[str, Any]:
        minutes, done = totals.get("minutes"), progress.play_seconds / 60
        if minutes is not None and real_number("minutes", minutes, None, None) < done:
            raise InputError(
                f"It has trained for {done:.2f} minutes already; --minutes is the new total."
            )
        return {"games": totals.get("games"), "minutes": minutes, "effort": None}

    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        super().require_resumable(progress, folder)
        if self.start and self._has_newer_start(progress, folder):
            raise InputError(
                f"{folder.path} began from an earlier {self.start.name}, so it cannot be resumed. "
                f"Its player still plays, and `learn --from {folder.path}` trains it on."
            )

    def _has_newer_start(self, progress: Progress, folder: Folder) -> bool:
        """A folder keeps no copy of a shipped start, but its player counts what that had seen."""
        start, path = self.start, folder.path / PLAYER
        if not (start and start.is_built_in and isinstance(start.strategy, Learned)):
            return False
        if not (progress.deals and path.exists()):
            return False
        # Among several learners, each keeps its player with its progress.
        own = progress.tallies.get("player")
        saved = PlayerFile.read(path.read_bytes() if own is None else own.tobytes(), str(path))
        inherited = saved.about.decisions - int(progress.tallies["notes.decisions"])
        return inherited < start.strategy.file.about.decisions

    def is_partial(self, progress: Progress) -> bool:
        is_short = (
            progress.play_seconds < 60 * self.minutes
            if self.minutes
            else progress.deals < self.deals
        )
        return is_short or not evaluation.Evaluations.of(progress.tallies).is_final(progress.deals)

    def command_words(self) -> list[str]:
        minutes = self.minutes and f"{self.minutes:g}"
        own = flags(against=self.rival_names, minutes=minutes, vary=axis_texts(self.axes))
        horizon = self.arguments.get("horizon")
        return flags(**{"from": self.start}, teacher=self.teacher, horizon=horizon) + own

    def games_flag(self) -> int | None:
        return None if self.minutes else self.games

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        evaluations, setup = evaluation.Evaluations.of(tallies), self.setups[0]
        names: list[str | None] = [player.name for player in self.baselines]
        description = f"Has taught itself {self.game.title}."
        return {
            "player": self.player_text,
            "strategies": [{"name": self.player_text, "description": description}],
            **super().results(deals, tallies),
            **evaluations.results(setup, names or [None], self.games_per_deal, deals),
        }
