"""Are the worlds that search samples like the true ones?

A world that is sampled from a seat's view, and the true one, should be interchangeable. So any
count in the unseen must be higher in the one about as often as in the other. Each game gives one
position, so the pairs are independent, and a sign test tells whether a lean is chance.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.rng import Rng
from simulate.core.worlds import sample_world
from simulate.experiments.check.census import censuses
from simulate.experiments.check.findings import Finding, check_command, start_of
from simulate.experiments.check.played_states import Cell, PlayedStates, Rows, as_rows
from simulate.kit.names import names_of

_SURE = 5.5  # standard deviations; among 2,000 counts, chance gives it in one check in 10,000
_NOTICEABLE = 0.05  # of the positions in which the count could differ
_MOST_PUBLIC_NUMBERS = 20
_Count = tuple[str, str]  # a zone or a number, and what is counted of it


@dataclass
class _Signs:
    """How often a count was higher in the true world, and how often in the sampled one."""

    true: int = 0
    sampled: int = 0
    tried: int = 0

    def add(self, difference: float) -> None:
        self.true, self.sampled = self.true + (difference > 0), self.sampled + (difference < 0)
        self.tried += 1

    @property
    def lean(self) -> float:
        gap = abs(self.true - self.sampled)
        return gap / math.sqrt(self.true + self.sampled) if gap > _NOTICEABLE * self.tried else 0.0


class Likeness:
    def __init__(self, states: PlayedStates) -> None:
        self._states, self._game = states, states.game
        self._censuses, self._chance = censuses(states), random.Random(states.match.seed)
        self._signs: dict[_Count, _Signs] = defaultdict(_Signs)
        self._example: dict[_Count, int] = {}

    def findings(self, most_worlds: int) -> Iterator[Finding]:
        deals, in_play = np.array(self._states.deals), ~self._states.field("over")
        for deal in np.unique(deals[in_play])[:most_worlds]:
            self._compare(self._chance.choice(np.flatnonzero((deals == deal) & in_play).tolist()))
        worst: dict[str, _Count] = {}  # by field
        for count, signs in sorted(self._signs.items(), key=lambda item: item[1].lean):
            if signs.lean > _SURE:
                worst[count[0].partition("[")[0]] = count
        return (self._finding(field, count) for field, count in worst.items())

    def _compare(self, index: int) -> None:
        state = self._states.state(index)
        pair = as_rows(state, sample_world(state, Rng(self._chance.getrandbits(63))))
        start = self._states.deals.index(self._states.deals[index])
        for count, values in self._counts(pair, self._states.rows[start:index], state.seat):
            self._signs[count].add(float(values[0]) - float(values[1]))
            if values[0] != values[1]:
                self._example[count] = index

    def _counts(
        self, pair: Rows, earlier: Rows, seat: int
    ) -> Iterator[tuple[_Count, NDArray[Any]]]:
        """Each for the true world and the sampled one. `earlier` has the positions so far."""
        for census in self._censuses:
            seen = [zone for zone in census.zones if zone.is_seen_by(seat)]
            now = census.counts(pair[:1], seen)[0] if seen else 0
            gone = {
                zone.name: census.counts(earlier, [zone]).max(axis=0) > now
                for zone in (seen if len(earlier) else ())
            }
            for zone in (zone for zone in census.zones if not zone.is_seen_by(seat)):
                held = census.counts(pair, [zone])
                for card, name in enumerate(names_of(census.cards)):
                    yield (zone.name, f"copies of {name}"), held[:, card]
                for source, cards in gone.items():
                    if cards.any():
                        yield (
                            (zone.name, f"cards that were seen in {source}"),
                            held[:, cards].sum(axis=1),
                        )
        numbers = self._states.numbers
        public = [cell for cell in numbers if cell.is_seen_by(seat)][:_MOST_PUBLIC_NUMBERS]
        for cell in (cell for cell in numbers if not cell.is_seen_by(seat)):
            yield from _of_number(cell, public, pair)

    def _finding(self, field: str, count: _Count) -> Finding:
        signs, is_authors = self._signs[count], field in self._game.knowledge.sampled
        advice = (
            "The function under @game.sample must give each value as often as the game does."
            if is_authors
            else "Search forgets something that a player would know. If the rules give it away, "
            "say so with `show`, `lacks` or `tell`; search is weaker without it."
        )
        what = (
            f"Sampled worlds get {field} wrong. In {count[0]}, the measure “{count[1]}” was "
            f"higher in the true world {signs.true} times, and in a sampled one {signs.sampled}"
        )
        at = start_of(self._game, "sample") if is_authors else None
        command = check_command(self._states.match)
        kind = "wrong sample" if is_authors else "search forgets"
        return self._states.finding(
            self._example[count],
            kind,
            what,
            advice,
            at,
            command=command,
            about=field,
            fails=is_authors,
        )


def _of_number(cell: Cell, public: list[Cell], pair: Rows) -> Iterator[tuple[_Count, NDArray[Any]]]:
    values = cell.values(pair).astype(np.float64)
    yield (cell.name, "its value"), values
    low, high = cell.kind.bounds or (0, -1)
    for value in range(low, high + 1) if high - low < _MOST_PUBLIC_NUMBERS else ():
        yield (cell.name, f"being {value}"), values == value
    for other in public:
        shown = other.values(pair).astype(np.float64)
        yield (cell.name, f"its distance from {other.name}"), abs(values - shown)
