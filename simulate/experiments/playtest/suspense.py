"""A playtest's `drama` and `course`: when games are decided, lead changes, and comebacks."""

from typing import Any

import numpy as np

from simulate.core.game import Ratio, Tallies
from simulate.engine.job import Chunk
from simulate.engine.table import GROUPS
from simulate.experiments.playtest.win_chances import STAGES, UNIT, Tally, Watch, chances_kernel
from simulate.experiments.shared.command import totals
from simulate.experiments.shared.experiment import OneMatch
from simulate.experiments.shared.outcomes import estimated
from simulate.experiments.shared.request import Request
from simulate.learning.player import Learned
from simulate.learning.predictor import predictor_of


class Suspense(OneMatch):
    """Self-play, in which the learned player `judge` estimates each side's chance of winning."""

    saved_as = "Drama"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        judge = self.roster.player(self.arguments["judge"]).strategy
        assert isinstance(judge, Learned)
        self._weights = judge.parameters["_weights"].default.values

    def compile(self) -> None:
        super().compile()
        chances_kernel(self.game)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        scratch = predictor_of(self.game).new_scratch(self._weights)
        tallies = np.zeros(GROUPS, Tally.dtype)
        together = not self.setup.outcome.competitive
        watch = Watch(
            first_deal=start,
            deals=stop - start,
            scratch=scratch._address,
            together=together,
            tallies=tallies,
        )
        table = self.match.call_kernel(chances_kernel(self.game), watch).table
        return Chunk(start, stop, totals(table) | {name: tallies[name] for name in Tally._fields})

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        games = tallies["games"]
        tallies = dict.fromkeys(Tally._fields, 0 * games) | tallies  # an older run lacks some
        followed, foreseen = tallies["followed"], tallies["foreseen"]
        whole = {
            "players": self.setup.players,
            "foreseen": Ratio(foreseen, followed),
            "foreseen_at": Ratio(tallies["foreseen_at"], foreseen, scale=UNIT, conditional=True),
            "draws": Ratio(tallies["draws"], followed),
            "joint_wins": Ratio(tallies["joint_wins"], followed),
            "names_winners": "won" in self.game.source.functions,
            "decided_at": Ratio(tallies["decided_at"], games, scale=UNIT),
            "lead_changes": Ratio(tallies["lead_changes"], games, (0, self.game.rules.max_steps)),
            "comebacks": Ratio(tallies["comebacks"], games),
        }
        chances = "winner_chance", "favourite_chance", "favourite_won"
        course = [
            {"progress": stage / STAGES, "decided": Ratio(tallies["decided"][:, stage], games)}
            | {name: Ratio(tallies[name][:, stage], games, scale=UNIT) for name in chances}
            for stage in range(STAGES)
        ]
        return {"drama": estimated(whole, deals), "course": [estimated(r, deals) for r in course]}
