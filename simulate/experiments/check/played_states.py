"""Every position of some real games, as rows of bytes, and where each field lies in a row."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.errors import Fault
from simulate.core.game import Setup
from simulate.core.header import bare_copy
from simulate.core.kinds import Repeated
from simulate.core.policy import Policy
from simulate.core.rng import Rng
from simulate.engine.effort import INTERCEPTED, effort_of
from simulate.engine.match import Match
from simulate.engine.recording import intercepted
from simulate.engine.table import begin_deal
from simulate.engine.wording import position_text
from simulate.experiments.check.findings import (
    Finding,
    Line,
    last_line_to_change,
    quoting,
    trace_command,
)
from simulate.kit.fields import Array, CardZone, Field, Number
from simulate.kit.layout import Place

Rows = NDArray[np.uint8]  # [position, byte]
SET_UP = -1  # in place of the action that led to a position
_MOST_BYTES = 60_000_000


def as_rows(*states: Any) -> Rows:
    return np.frombuffer(b"".join(map(bytes, states)), np.uint8).reshape(len(states), -1)


def column(rows: Rows, offset: int, dtype: Any, length: int = 1) -> NDArray[Any]:
    """So many numbers from an offset on, as [position, number]."""
    end = offset + length * np.dtype(dtype).itemsize
    numbers: NDArray[Any] = rows[:, offset:end].view(dtype)
    return numbers


@dataclass(frozen=True)
class Cell:
    """One number or one zone of the state."""

    name: str  # as the rules write it
    place: Place
    field: Field
    kind: Any

    @property
    def visibility(self) -> str:
        return self.field.visibility

    def is_seen_by(self, seat: int) -> bool:
        return self.field.is_seen_by(seat, self.place.seats)

    def values(self, rows: Rows) -> NDArray[Any]:
        """The number in each position, or the zone's size."""
        dtype = np.int16 if isinstance(self.kind, Repeated) else self.kind.dtype
        return column(rows, self.place.offset, dtype)[:, 0]

    def cards(self, rows: Rows) -> NDArray[np.int16]:
        """As [position, place from the bottom], with -1 above the top card."""
        sizes = self.values(rows)
        cards = column(rows, self.place.offset + self.kind.start, np.int16, sizes.max(initial=1))
        return np.where(np.arange(cards.shape[1]) < sizes[:, None], cards, -1)

    def tops(self, rows: Rows) -> NDArray[np.int16]:
        """-1 where the zone is empty."""
        tops: NDArray[np.int16] = self.cards(rows)[np.arange(len(rows)), self.values(rows) - 1]
        return tops


def cells_of(setup: Setup, shape: type[Number | CardZone]) -> list[Cell]:
    """The numbers or the zones that are in use at this table. Options are left out."""
    records = setup.game.records

    def within(place: Place) -> Iterator[Place]:
        if isinstance(place.shape, Array):
            yield from (inner for item in records.items(place) for inner in within(item))
        elif isinstance(place.shape, shape) and all(s < setup.players for s in place.seats):
            yield place

    return [
        Cell(
            name + "".join(f"[{index}]" for index in place.indexes),
            place,
            field,
            records.kind_of(place.shape),
        )
        for name, field in records.fields.items()
        if not field.setting
        for place in within(Place(field.shape, records.state._fields[name][1], (), ()))
    ]


class PlayedStates:
    """Games one after another. Those that a fault or the limit on memory cut short count too."""

    def __init__(self, match: Match, deals: range, effort: float) -> None:
        self.match, self.setup, self.game = match, match.setup, match.setup.game
        self.deals: list[int] = []  # this and the next two run by position
        self.actions: list[int] = []  # the one that led to it
        self._states: list[bytes] = []
        self._room = _MOST_BYTES // self.game.state.dtype.itemsize
        self._deal, self._action, self.games = 0, SET_UP, 0
        policies = intercepted(match, self._decide)
        for deal in deals:
            self._deal, self._action, self.games = deal, SET_UP, self.games + 1
            with suppress(Fault):  # the games that are played at full speed report it
                self._keep(match.play(deal, deal + 1, rotation=0, policies=policies).last_state)
            spent = len(self) * INTERCEPTED + effort_of(match, len(self), self.games)
            if len(self) >= self._room or spent > effort:
                break

    def _keep(self, state: Any) -> None:
        if len(self._states) < self._room:
            self._states.append(bytes(state))
            self.deals.append(self._deal)
            self.actions.append(self._action)

    def _decide(self, policy: Policy, state: Any, rng: Rng) -> int:
        self._keep(state)
        self._action = policy(state, rng)
        return self._action

    def __len__(self) -> int:
        return len(self._states)

    @cached_property
    def rows(self) -> Rows:
        return as_rows(*self._states)

    @cached_property
    def is_first(self) -> NDArray[np.bool_]:
        """By position: whether it is the first of its game."""
        return np.diff(self.deals, prepend=-1).astype(np.bool_)

    @cached_property
    def zones(self) -> list[Cell]:
        return cells_of(self.setup, CardZone)

    @cached_property
    def numbers(self) -> list[Cell]:
        return cells_of(self.setup, Number)

    @property
    def has_secrets(self) -> bool:
        return any(cell.visibility != "public" for cell in (*self.zones, *self.numbers))

    def field(self, name: str) -> NDArray[Any]:
        """A number that every game has, by position."""
        kind, offset = self.game.state._fields[name]
        return column(self.rows, offset, kind.dtype)[:, 0]

    def state(self, index: int) -> Any:
        """A copy to play on."""
        return self.game.state._with_memories(self._states[index], b"", writable=True)

    def again(self, index: int) -> tuple[Any, Callable[[], None]]:
        """The state before a position, and a function that takes it there in Python."""
        if not self.is_first[index]:
            state = self.state(index - 1)
            return state, partial(self.game.rules.apply, state, self.actions[index])
        state = bare_copy(self.setup.start)
        table = self.match.table()
        begin_deal(table, self.deals[index])
        return state, partial(self.game.rules.deal, state, Rng(table.chance.key))

    def line_that_changes(self, index: int, value: Callable[[Rows], Any]) -> Line | None:
        """On the way to a position. `value` gives a number for each of some rows."""
        state, play = self.again(index)
        return last_line_to_change(lambda: value(as_rows(state))[0], play)

    def where(self, index: int) -> str:
        deal = self.deals[index]
        if self.is_first[index]:
            return f"{self.game.title} deal {deal}, after the set-up"
        action = self.setup.action_name(self.actions[index])
        step = index - self.deals.index(deal) - 1
        return f"{self.game.title} game {deal}, step {step}, after {action}"

    def finding(
        self, index: int, kind: str, what: str, advice: str, at: Line | None, **more: Any
    ) -> Finding:
        """Something that shows in this position."""
        message = f"{what}{quoting(at)}\nWhere: {self.where(index)}\n{advice}"
        more = {"command": trace_command(self.match, self.deals[index])} | more
        return Finding(kind, message, at, position_text(self.setup, self.state(index)), **more)
