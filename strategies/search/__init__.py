"""Players that look ahead in sampled worlds, for any game."""

from strategies.search.flatmc import flatmc_player
from strategies.search.ismcts import ismcts_player

__all__ = ["flatmc_player", "ismcts_player"]
