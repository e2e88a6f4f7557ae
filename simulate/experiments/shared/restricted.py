"""Restricted play as a part of a study: many scenarios on the same deals."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from simulate.compiler.convention import Kernel
from simulate.engine.game_loops import game_loop
from simulate.engine.job import Chunk
from simulate.engine.match import Match
from simulate.engine.referee import Rulebook, rival_sides
from simulate.engine.restricted_loop import CHANCES, RESULTS, USED, USES, Watching, restricted_loop
from simulate.engine.restrictions import Restrictions
from simulate.engine.table import GROUPS
from simulate.experiments.shared.command import totals
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Request


class RestrictedPlay(Experiment):
    """Plays each scenario of its `restrictions`, with their first side in each seat in turn.

    Its `strategies` are one for all seats, or one for the first side and one for the others.
    Its tallies, in the terms of `restricted_loop`, are:

    - `results`, as [scenario, group of deals, what];
    - `used` and `chances`, as [scenario, set];
    - `uses`, of the first scenario alone, as [group of deals, set, what];
    - `overruled`: the choices that broke a restriction, and were replaced at random.
    """

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.setup, players = self.set_up(), self.players(self.arguments["strategies"])
        self.restrictions: Restrictions = self.arguments["restrictions"]
        sides = rival_sides(self.setup)
        lineup = [(len(players) - 1) * bool(slot % sides) for slot in range(self.setup.players)]
        self.matches = [Match(self.setup, players, [lineup], self.seed, sides, shuffled=False)]
        self._rulebook = Rulebook(self.restrictions, self.setup, self.with_rules)
        # Where all sides are alike, one game of a deal stands for all of its rotations.
        self._rotations = [
            sides if players[1:] or scenario.sides[1:] else 1
            for scenario in self.restrictions.scenarios
        ]
        self.plan(sum(self._rotations))

    @cached_property
    def _kernel(self) -> Kernel:
        return game_loop(self.game, restricted_loop(self.game))

    def compile(self) -> None:
        super().compile()
        self._kernel  # noqa: B018 - compiles it

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        seated, sets = self._rulebook.refereed(self.matches[0]), len(self.restrictions.sets)
        results = np.zeros((len(self._rotations), GROUPS, RESULTS), np.int64)
        uses, by_scenario = np.zeros((GROUPS, sets, USES), np.int64), []
        stages = np.zeros(self.setup.players * sets, np.int64)
        watching = Watching(
            first_deal=start,
            deals=stop - start,
            referee=seated.referee._address,
            set_count=sets,
            uses=uses,
            members=np.zeros(sets, np.int64),
            so_far=stages.ctypes.data,
            stages=stages,
        )
        for scenario, rotations in enumerate(self._rotations):
            watching.scenario, watching.rotations = scenario, rotations
            watching.results = results[scenario]
            seated.call.run(self._kernel.call, watching)
            by_scenario.append(uses.sum(axis=0))
            if not scenario:
                first = uses.copy()
            uses[:] = 0
        used, chances = (np.array(by_scenario)[..., what] for what in (USED, CHANCES))
        own = {"results": results, "used": used, "chances": chances, "uses": first}
        overruled = {"overruled": np.array([seated.referee.overruled])}
        return Chunk(start, stop, totals(seated.call.table) | own | overruled)

    def results(self, deals: int, tallies: Mapping[str, Any]) -> dict[str, Any]:
        """The tallies themselves, as a study pools those of several players."""
        return {"deals": deals, **tallies}
