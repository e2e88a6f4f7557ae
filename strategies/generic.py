"""The players that every game has, made from its rules alone."""

from typing import Any

from simulate import Strategy
from strategies.uniform import random_player


def players_for(game: Any) -> list[Strategy]:
    return [random_player(game)]
