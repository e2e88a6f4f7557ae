"""The random player, for any game."""

from typing import Any

from simulate import Rng, Strategy, strategy
from simulate.kit import count_legal, nth_legal


def random_player(game: Any) -> Strategy:
    @strategy(game)
    def random(view: Any, params: Any, rng: Rng) -> Any:
        """Picks uniformly among the legal actions."""
        return nth_legal(view, rng.below(count_legal(view)))

    return random
