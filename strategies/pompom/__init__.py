"""The built-in strategies for Pom Pom."""

from simulate import pompom
from simulate.learning.player import shipped_player
from strategies.pompom.expert import expert
from strategies.pompom.guide import guide
from strategies.pompom.heuristics import greedy, patient, rusher, saboteur
from strategies.search import flatmc_player, ismcts_player
from strategies.uniform import random_player

random = random_player(pompom)
flatmc = flatmc_player(pompom, expert, simulations=1000)
ismcts = ismcts_player(pompom, expert, simulations=5000, horizon=10.0)
master = shipped_player(
    pompom, __name__, "master", "A network that has taught itself the game, by self-play."
)

__all__ = [  # noqa: RUF022 - as listed
    "random", "greedy", "patient", "rusher", "saboteur", "guide", "expert",
    "flatmc", "ismcts", "master",
]  # fmt: skip
