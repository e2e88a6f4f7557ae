"""The players that every game has, made from its rules alone."""

from typing import Any

from simulate import Strategy
from strategies.search.flatmc import uniform_flatmc_player
from strategies.search.uct import uct_player
from strategies.uniform import random_player

SIMULATIONS = 500


def players_for(game: Any) -> list[Strategy]:
    random = random_player(game)
    return [
        random,
        uniform_flatmc_player(game, random, simulations=SIMULATIONS),
        uct_player(game, random, simulations=SIMULATIONS),
    ]
