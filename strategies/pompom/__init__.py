"""The built-in strategies for Pom Pom."""

from simulate import pompom
from strategies.pompom.heuristics import greedy, patient, rusher, saboteur
from strategies.uniform import random_player

random = random_player(pompom)

__all__ = ["random", "greedy", "patient", "rusher", "saboteur"]  # noqa: RUF022 - as listed
