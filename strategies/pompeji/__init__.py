"""The built-in strategies for Pompeji."""

from simulate import pompeji
from simulate.learning.player import shipped_player
from strategies.pompeji.expert import expert
from strategies.pompeji.guide import guide
from strategies.pompeji.heuristics import attacker, crowds, gates, greedy
from strategies.search import flatmc_player, ismcts_player
from strategies.uniform import random_player

random = random_player(pompeji)
flatmc = flatmc_player(pompeji, expert, simulations=500)
ismcts = ismcts_player(pompeji, expert, simulations=500, horizon=50.0)
master = shipped_player(
    pompeji, __name__, "master", "A network that has taught itself the game, by self-play."
)

__all__ = [  # noqa: RUF022 - as listed
    "random", "greedy", "gates", "crowds", "attacker", "guide", "expert",
    "flatmc", "ismcts", "master",
]  # fmt: skip
