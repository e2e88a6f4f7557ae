"""What has been measured of a learner, on deals that it never trains on."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import Ratio, Setup, Tallies
from simulate.experiments.learn.actor_critic import BINS, TALLY_UNIT
from simulate.experiments.shared.outcomes import estimated, gain, standing
from simulate.loading.players import Player
from simulate.stats.intervals import Estimate

Moments = list[list[int]]  # of the win share, and of the score: the sum, its squares, the deals
# A gain below this share of the wins, or of the spread of the scores, counts as none.
_SMALL_GAIN = 0.01


def is_slow(player: Player) -> bool:
    searches = any(part.values.get("simulations") for part in player.parts())
    return searches or not all(part.binding.is_compiled for part in player.parts())


def moments(by_deal: NDArray[np.int64]) -> Moments:
    return [[int(row.sum()), int(np.square(row).sum()), len(row)] for row in by_deal]


@dataclass
class Evaluations:
    """All that the evaluations have found. It is saved as JSON in the tally "marks"."""

    curve: list[tuple[int, list[Moments]]] = field(default_factory=list)  # deals; by baseline
    earlier_deals: int = 0  # of the player that the final one is set against
    final_deals: int = -1
    gain: Moments = field(default_factory=list)
    calibration: dict[str, list[list[int]]] = field(default_factory=dict)  # by group and bin
    calibration_games: int = 0

    @classmethod
    def of(cls, tallies: Tallies) -> "Evaluations":
        return cls(**json.loads(tallies["marks"].tobytes())) if "marks" in tallies else cls()

    def saved(self) -> Tallies:
        return {"marks": np.frombuffer(json.dumps(asdict(self)).encode(), np.uint8)}

    def is_final(self, deals: int) -> bool:
        return self.final_deals == deals

    def results(
        self, setup: Setup, rivals: Sequence[str | None], tables: int, deals: int
    ) -> dict[str, Any]:
        curve = [
            {"games": done * tables, "against": rival}
            | standing(setup, shares, scores, setup.players)
            for done, by_rival in self.curve
            for rival, (shares, scores) in zip(rivals, by_rival, strict=True)
        ]
        found = {"curve": curve, "gain": None, "rising": None, "calibration": []}
        if not self.is_final(deals):
            return found
        gained = gain(setup, self.gain[0], self.gain[1], setup.players)
        return found | {
            "gain": {"since_games": self.earlier_deals * tables, **gained},
            "rising": self._is_rising(setup, gained),
            "calibration": self._bins(),
        }

    def _is_rising(self, setup: Setup, gain: dict[str, Any]) -> bool | None:
        """Whether the player was still improving at the end, or None if that is unclear."""
        estimate: Estimate = gain["win_share"]
        ends, small = (estimate["low"], estimate["high"]), _SMALL_GAIN
        if setup.outcome.aim == "score":
            total, squares, deals = self.curve[-1][1][0][1]
            spread = max(squares / deals - (total / deals) ** 2, 0) ** 0.5 / setup.players
            ends = tuple(sorted(setup.outcome.sign * gain["score"][end] for end in ("low", "high")))
            small *= 2 * spread
        if ends[1] <= small:
            return False
        return True if ends[0] > 0 else None

    def _bins(self) -> list[dict[str, Any]]:
        """The calibration table: estimated chances of winning against what was then won."""
        cases, guessed, won = (np.array(self.calibration[n]) for n in ("cases", "estimated", "won"))
        rows = [
            {
                "from": index / BINS,
                "to": (index + 1) / BINS,
                "decisions": int(cases[:, index].sum()),
                "estimated": float(guessed[:, index].sum() / cases[:, index].sum() / TALLY_UNIT),
                "won": Ratio(won[:, index], cases[:, index], scale=TALLY_UNIT, conditional=True),
            }
            for index in range(BINS)
            if cases[:, index].any()
        ]
        return [estimated(row, self.calibration_games) for row in rows]
