"""Skill: what a good player loses as more of its moves are random; and whether there is chance."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import GameSpec, Ratio, Tallies
from simulate.core.rng import Rng
from simulate.core.worlds import count_legal, nth_legal
from simulate.engine import loop
from simulate.engine.job import Chunk
from simulate.engine.match import Match
from simulate.experiments.shared import outcomes
from simulate.experiments.shared.command import totals
from simulate.experiments.shared.experiment import Experiment, lone_among
from simulate.experiments.shared.request import Request
from simulate.kit.moves import has_used_chance
from simulate.kit.strategy import Strategy, ranged
from simulate.loading.catalog import built_in
from simulate.loading.players import Player
from simulate.stats.intervals import DIFFERENCE_BOUNDS, difference_interval, jackknife

RANDOM_SHARES = 0.0, 0.1, 0.25, 0.5, 1.0
_LEVELS = len(RANDOM_SHARES)
# So many deals are played one by one: only a batch's last game shows whether it drew on chance.
_WATCHED_DEALS = 200


def _careless(view: Any, params: Any, rng: Rng) -> Any:
    """Plays at random for a share of its moves."""
    if rng.random() < params.share:
        return nth_legal(view, rng.below(count_legal(view)))
    return params.player(view, rng)


@cache
def _careless_in(game: GameSpec) -> Strategy:
    defaults = {"share": ranged(0.0, 0.0, 1.0), "player": built_in(game)["random"]}
    return Strategy(game, _careless, defaults, compiled=True, scores=False)


def _area(losses: Sequence[float]) -> float:
    return float(np.trapezoid(losses, RANDOM_SHARES))


class Skill(Experiment):
    """One seat, or one team, is careless among good players. Without rivals, all seats are."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.setup = setup = self.set_up()
        (good,) = self.players(self.arguments["strategies"])
        self.matches = []
        for share in RANDOM_SHARES:
            given = {"share": share, "player": good}
            careless = Player("careless", _careless_in(self.game), given, self.game)
            lineup = lone_among(setup, careless, good if setup.outcome.competitive else careless)
            self.matches.append(Match.of(setup, lineup, self.seed, "rotate"))
        self._rotations = self.matches[0].rotations
        self.plan(_LEVELS * self._rotations)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        cuts = [start, *range(start + 1, min(stop, _WATCHED_DEALS + 1)), stop]
        parts = [self._tallies(*ends) for ends in pairwise(cuts)]
        return Chunk(start, stop, {name: np.sum([p[name] for p in parts], 0) for name in parts[0]})

    def _tallies(self, start: int, stop: int) -> Tallies:
        played = [match.play(start, stop) for match in self.matches]
        watched = played if start < min(stop, _WATCHED_DEALS) else []
        lucky = sum(has_used_chance(one.last_state, one.last_chance) for one in watched)
        plane = loop.SLOT_SCORE if self.setup.outcome.aim == "score" else loop.SLOT_SHARE
        results = np.array([one.planes[plane, :, 0] for one in played], np.int64)
        by_deal = {
            "deals": np.ones(stop - start, np.int8),
            "results": results.sum(axis=1),
            "squares": np.square(results[0]).sum(axis=0),
        }
        grouped = {name: played[0].by_group(values) for name, values in by_deal.items()}
        return totals(*played) | grouped | {"chance": np.array([len(watched), lucky])}

    def _skill(self, sums: NDArray[np.float64]) -> float:
        """From the sums of each level's results, of the first one's squares, and of the deals."""
        *means, square = (sums[:-1] / sums[-1] / self._rotations).tolist()
        outcome = self.setup.outcome
        if outcome.aim != "score":
            return _area([1 - mean / means[0] for mean in means])
        spread = max(square - means[0] ** 2, 0) ** 0.5
        falls = [outcome.sign * (means[0] - mean) for mean in means]
        return _area([fall / max(spread, abs(fall)) if fall else 0.0 for fall in falls])

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        by_score, games = self.setup.outcome.aim == "score", tallies["deals"] * self._rotations
        bounds, scale = (self.setup.score_bounds, 1) if by_score else (None, self.game.whole_win)
        curve = [
            {
                "random_share": share,
                "score" if by_score else "win_share": Ratio(sums, games, bounds, scale),
            }
            for share, sums in zip(RANDOM_SHARES, tallies["results"].T, strict=True)
        ]
        columns = np.column_stack([tallies["results"], tallies["squares"], tallies["deals"]])
        skill = jackknife(self._skill, columns, bounds=DIFFERENCE_BOUNDS)
        if not np.ptp(tallies["results"], axis=1).any() and (by_score or tallies["results"].any()):
            skill = difference_interval(0, 0, deals, scale=1)  # no deal has gone otherwise
        watched, lucky = tallies.get("chance", (0, 0))  # older runs watched none
        return {
            "has_chance": bool(lucky) if watched else None,
            "skill": skill,
            "skill_curve": [outcomes.estimated(row, deals) for row in curve],
        }
