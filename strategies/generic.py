"""The players that every game has, made from its rules alone."""

from typing import Any

from simulate import Strategy
from strategies.search import generic_players
from strategies.uniform import random_player

SIMULATIONS = 500


def players_for(game: Any) -> list[Strategy]:
    random = random_player(game)
    return [random, *generic_players(game, random, simulations=SIMULATIONS)]
