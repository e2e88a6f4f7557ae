"""The built-in strategies for Pompeji."""

from simulate import pompeji
from strategies.pompeji.heuristics import attacker, crowds, gates, greedy
from strategies.uniform import random_player

random = random_player(pompeji)

__all__ = ["random", "greedy", "gates", "crowds", "attacker"]  # noqa: RUF022 - as listed
