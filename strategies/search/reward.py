"""What a finished simulation is worth to a seat."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

MAX_SIMULATIONS = 1_000_000


def reward_in(game: ModuleType) -> Callable[[Any, int, float], float]:
    def reward(world: Any, seat: int, margin: float) -> float:
        """The seat's win share, plus `margin` for each point that it leads the best rival by.

        Wins alone are too coarse to tell two moves apart in a few dozen games.
        """
        best_rival = game.score(world, (seat + 1) % world.players)
        for rival in range(world.players):
            if rival != seat:
                best_rival = max(best_rival, game.score(world, rival))
        return float(game.win_share(world, seat) + margin * (game.score(world, seat) - best_rival))

    return reward
