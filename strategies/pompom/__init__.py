"""The built-in strategies for Pom Pom."""

from simulate import pompom
from strategies.pompom.expert import expert
from strategies.pompom.heuristics import greedy, patient, rusher, saboteur
from strategies.search import flatmc_player, ismcts_player
from strategies.uniform import random_player

random = random_player(pompom)
flatmc = flatmc_player(pompom, expert, simulations=1000)
ismcts = ismcts_player(pompom, expert, simulations=5000, horizon=10.0)

__all__ = ["random", "greedy", "patient", "rusher", "saboteur", "expert", "flatmc", "ismcts"]  # noqa: RUF022 - as listed
