"""How games unfold, and what decides them: the lead over time, and the sources of variance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import Ratio, Tallies
from simulate.engine import loop
from simulate.engine.match import Played
from simulate.experiments.shared.outcomes import estimated
from simulate.stats.intervals import SHARE_BOUNDS, jackknife

# Following the lead slows a game down, and this many deals show it to within a point.
FOLLOWED_DEALS = 10_000
NO_LEADERS = {"followed_deals": 0, "leader": [], "lead": []}


def lead_tallies(played: Played, slots: Sequence[Sequence[int]], whole_win: int) -> Tallies:
    leaders = played.leaders  # [stage, rotation, deal]
    shares = played.planes[loop.SLOT_SHARE, :, :, : leaders.shape[2]].swapaxes(0, 1)
    leading = np.array([leaders >> slot & 1 for slot in range(len(shares))])
    tied = leading.sum(axis=0, dtype=np.int16)
    lead = (leading * (whole_win // np.maximum(tied, 1))).sum(axis=2)
    by_deal = {
        "lead_games": np.full(leaders.shape[2], leaders.shape[1]),
        "lead_held": np.array([lead[list(held)].sum(axis=0) for held in slots]),
        "lead_alone": (tied == 1).sum(axis=1),
        "lead_won": (leading * (tied == 1) * shares[:, None]).sum(axis=(0, 2)),
    }
    return {name: played.by_group(values) for name, values in by_deal.items()}


def lead_tables(
    tallies: Tallies,
    names: Sequence[str],
    slots: Sequence[Sequence[int]],
    deals: int,
    whole_win: int,
) -> dict[str, Any]:
    games, alone = tallies["lead_games"], tallies["lead_alone"]
    stages = range(1, loop.STAGES)
    leader = [
        {
            "progress": stage / loop.STAGES,
            "sole_leader": Ratio(alone[:, stage], games),
            "leader_wins": Ratio(
                tallies["lead_won"][:, stage], alone[:, stage], scale=whole_win, conditional=True
            ),
        }
        for stage in stages
    ]
    lead = [
        {
            "strategy": name,
            "progress": stage / loop.STAGES,
            "leading": Ratio(
                tallies["lead_held"][:, index, stage], games * len(slots[index]), scale=whole_win
            ),
        }
        for index, name in enumerate(names)
        for stage in stages
    ]
    followed = min(deals, FOLLOWED_DEALS)
    return {
        "followed_deals": followed,
        "leader": [estimated(row, followed) for row in leader],
        "lead": [estimated(row, followed) for row in lead],
    }


def variance_table(
    tallies: Tallies, slots: Sequence[Sequence[int]], rotations: int, whole_win: int
) -> list[dict[str, Any]]:
    """Shares of the variance of one player's win share in one game. See docs/methods.md."""
    held = np.array([len(own) for own in slots])
    seats = int(held.sum())
    columns = np.column_stack(
        [
            tallies["deals"],
            tallies["share_squares"],
            tallies["seat_share_squares"].sum(axis=1),
            tallies["seat_share"],
            tallies["strategy_share"],
        ]
    )

    def parts(sums: NDArray[np.float64]) -> dict[str, float]:
        means, parity = sums / sums[0] / rotations / whole_win, 1 / seats
        total = means[1] / seats / whole_win - parity**2
        seat = np.mean((means[3 : 3 + seats] - parity) ** 2)
        if rotations == 1:
            return {
                "seat" if len(slots) == 1 else "seat and strategy": seat / total,
                "rest": 1 - seat / total,
            }
        strategy = held @ (means[3 + seats :] / held - parity) ** 2 / seats
        # A seat's mean over one deal's rotations holds what repeats, and 1/rotations of the rest.
        between = means[2] / seats / rotations / whole_win - parity**2
        rest = (total - strategy - between) * rotations / (rotations - 1)
        repeated = between - seat - rest / rotations
        return {
            "seat": seat / total,
            "strategy": strategy / total,
            "luck": repeated / total,  # a released name; it does not measure chance
            "rest": rest / total,
        }

    def share_of(source: str) -> Any:
        return jackknife(
            lambda sums: min(max(parts(sums)[source], 0), 1), columns, bounds=SHARE_BOUNDS
        )

    return [{"source": s, "share": share_of(s)} for s in parts(np.ones(columns.shape[1]))]
