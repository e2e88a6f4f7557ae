"""Monte Carlo strategy analysis for tabletop games.

Names load on first use, so that `pomsim --help` does not wait for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simulate.core.errors import InputError, PomsimError, StrategyError
    from simulate.core.rng import Rng
    from simulate.core.strategy import Strategy, ranged, scorer, strategy
    from simulate.games import pompom

__all__ = [
    "InputError",
    "PomsimError",
    "Rng",
    "Strategy",
    "StrategyError",
    "pompom",
    "ranged",
    "scorer",
    "strategy",
]

_HOMES = {
    "core.errors": ("InputError", "PomsimError", "StrategyError"),
    "core.rng": ("Rng",),
    "core.strategy": ("Strategy", "ranged", "scorer", "strategy"),
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'simulate' has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), None)
    if home:
        globals()[name] = getattr(import_module(f"simulate.{home}"), name)
    else:
        globals()[name] = import_module(f"simulate.games.{name}")
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
