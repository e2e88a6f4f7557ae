"""The games that wait in an environment, and how they move into a copy or another process."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.errors import InputError
from simulate.core.header import memories_size
from simulate.core.kinds import Pointer
from simulate.core.records import as_numpy
from simulate.engine.faults import KernelCall
from simulate.engine.match import Match
from simulate.engine.table import Table
from simulate.experiments.shared.request import Request

_WORD = 8
_TABLE_ADDRESSES = "lineups", "entrants", "start", "dealt", "state", "notes"


def packed(request: Request) -> str:
    """With the user's files, so that a pickle needs none of them on disk."""
    request.gather_files()
    return request.pack()


@dataclass(frozen=True)
class Snapshot:
    layout: tuple[Any, ...]  # the game's version, and the dtypes of its state and of a table
    states: NDArray[np.int64]  # [game, word]
    memories: NDArray[np.int64]  # [game, seat, word]
    tables: NDArray[Any]
    next_deals: NDArray[np.int64]
    owners: dict[str, int]  # by strategy, the number that labels its memory


class WaitingGames:
    """Each game's state, with the strategies' memories just before it, and its table."""

    def __init__(self, match: Match, call: KernelCall, games: int) -> None:
        self._match, self._call, state = match, call, call.state
        self._layout = match.setup.game.version, state.dtype, Table.dtype
        # As plain words, since NumPy would not copy the bytes that a state's dtype leaves unnamed.
        memories = "memories", np.int64, (state.players, state._memory_size // _WORD)
        slots = np.zeros(games, [memories, ("state", np.int64, (state.dtype.itemsize // _WORD,))])
        self.states, self._memories = slots["state"], slots["memories"]
        self.tables = np.zeros(games, Table.dtype)
        self.next_deals = np.arange(games, dtype=np.int64)

    @staticmethod
    def bytes_for_one(call: KernelCall) -> int:
        return int(memories_size(call.state) + call.state.dtype.itemsize + Table.dtype.itemsize)

    def _owners(self) -> dict[str, int]:
        bindings = self._match.bindings
        return {one.strategy.name: one.memory_owner for one in bindings if one.strategy.memory}

    def snapshot(self) -> Snapshot:
        arrays = self.states, self._memories, self.tables, self.next_deals
        states, memories, tables, deals = (array.copy() for array in arrays)
        return Snapshot(self._layout, states, memories, tables, deals, self._owners())

    def restore(self, saved: Snapshot) -> None:
        """Every address in a snapshot is of the environment that it came from, and is replaced."""
        game, room = self._match.setup.game, self._memories.shape[-1]
        if saved.layout != self._layout or saved.memories[..., room:].any():
            raise InputError(f"This environment was saved by another version of {game.title}.")
        self.next_deals[:] = saved.next_deals
        self._restore_states(saved)
        self._restore_tables(saved.tables)

    def _restore_states(self, saved: Snapshot) -> None:
        """A strategy that is loaded again may get another label, and more or less spare room."""
        start = self._match.new_state()
        words_of_start = np.frombuffer(bytes(start), np.int64)
        self.states[:] = saved.states
        for name, (kind, offset) in start._fields.items():
            if isinstance(kind, Pointer) or name == "_memory_size":
                self.states[:, offset // _WORD] = words_of_start[offset // _WORD]
        words = min(self._memories.shape[-1], saved.memories.shape[-1])
        memories, before = self._memories[..., :words], saved.memories[..., :words]
        memories[:] = before
        for name, owner in self._owners().items():
            memories[before == saved.owners[name]] = owner

    def _restore_tables(self, saved: NDArray[Any]) -> None:
        own, players = as_numpy(self._call.table), self._match.setup.players
        self.tables[:] = saved
        for name in _TABLE_ADDRESSES:
            self.tables[name] = own[name]
        lineup = b"".join(bytes(player.policy) for player in self._match.lineup(0))
        policies = np.frombuffer(lineup, self.tables["policies"].dtype)
        self.tables["policies"][:, :players] = policies[saved["slots"][:, :players]]
