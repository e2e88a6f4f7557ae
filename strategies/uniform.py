"""The random player, for any game."""

from types import ModuleType
from typing import Any

from simulate import Rng, Strategy, strategy


def random_player(game: ModuleType) -> Strategy:
    @strategy(game)
    def random(view: Any, params: Any, rng: Rng) -> Any:
        """Picks uniformly among the legal actions."""
        return game.nth_legal(view, rng.below(game.count_legal(view)))

    return random
