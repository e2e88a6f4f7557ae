"""Restricted play (Jaffe et al. 2012), as plain data: who may not do what, and who must."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simulate.core.rng import subkey

_FEWEST_DRAWN, _DRAWN_FOR_EACH = 1024, 4


@dataclass(frozen=True, order=True)
class Restriction:
    """What holds for one side, by the names of sets of actions.

    A banned action is removed wherever another is legal. A forced set is used whenever it can be,
    until it has been so many times, and until then no ban holds for it.
    """

    banned: tuple[str, ...] = ()
    forced: tuple[tuple[str, int], ...] = ()
    # A learner is not told of what is forced. It chooses freely, is corrected, and copies that.
    is_taught: bool = False

    def __bool__(self) -> bool:
        return bool(self.banned or self.forced)

    def __add__(self, other: "Restriction") -> "Restriction":
        forced = dict(self.forced) | dict(other.forced)
        return Restriction(tuple(sorted({*self.banned, *other.banned})), (*sorted(forced.items()),))


FREE = Restriction()
Menu = Mapping[Restriction, float]  # each with its weight


def banned(*sets: str) -> Restriction:
    return Restriction(banned=tuple(sorted(sets)))


def forced(name: str, times: int) -> Restriction:
    return Restriction(forced=((name, times),))


@dataclass(frozen=True)
class Scenario:
    """The terms of one game. Without rivals, all players are one side."""

    # For the line-up's first side, and those after it. The last holds for all that are left.
    sides: tuple[Restriction, ...] = (FREE,)
    rules: tuple[tuple[str, Any], ...] = ()  # changed options, which must compile nothing anew
    told: tuple[str, ...] = ()  # what learners hear of that change; each is an input

    def of_side(self, side: int) -> Restriction:
        return self.sides[min(side, len(self.sides) - 1)]


def alone(restriction: Restriction, among: Restriction = FREE) -> Scenario:
    """One side among others."""
    return Scenario((restriction, among) if restriction != among else (among,))


def mixed(*parts: tuple[float, Sequence[Restriction]]) -> Menu:
    """Each part has a weight, which its restrictions share."""
    menu = Counter[Restriction]()
    for weight, restrictions in parts:
        for restriction in restrictions:
            menu[restriction] += weight / len(restrictions)  # type: ignore[assignment]
    return menu


def drawn(menu: Menu, sides: int, seed: int) -> list[Scenario]:
    """Scenarios in which each side has its own restriction, each as often as its weight says."""
    choices, count = list(menu), max(_FEWEST_DRAWN, _DRAWN_FOR_EACH * len(menu))
    ends = np.cumsum(list(menu.values()))
    places = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count).tolist()

    def shuffled(side: int) -> list[Restriction]:
        order = sorted(range(count), key=lambda number: subkey(seed, number * sides + side))
        return [choices[places[number]] for number in order]

    return [Scenario(table) for table in zip(*map(shuffled, range(sides)), strict=True)]


def ban_label(name: str) -> str:
    return f"may not {name}"


def force_label(name: str) -> str:
    return f"must {name}"


@dataclass(frozen=True)
class Restrictions:
    """Named sets of actions, which may overlap, and the scenarios that speak of them."""

    sets: Mapping[str, Sequence[int]]
    scenarios: Sequence[Scenario]

    @cached_property
    def labels(self) -> list[str]:
        """All that a learner may be told."""
        found = {label for scenario in self.scenarios for label in scenario.told}
        for side in {side for scenario in self.scenarios for side in scenario.sides}:
            found |= {*map(ban_label, side.banned), *(force_label(n) for n, _ in side.forced)}
        return sorted(found)
