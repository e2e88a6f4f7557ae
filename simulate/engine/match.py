"""A match: who plays which game under which rules and seed. It plays any range of its deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.compiler.convention import Kernel
from simulate.compiler.reach import Reach
from simulate.core.game import Counts, Setup
from simulate.core.header import MAX_SEATS
from simulate.core.origins import is_trusted
from simulate.core.policy import Policy, callee_of
from simulate.core.records import Record
from simulate.core.rng import Rng
from simulate.engine import loop
from simulate.engine.faults import KernelCall
from simulate.engine.game_loops import batch_loop_of
from simulate.engine.table import GROUPS, Table
from simulate.kit.stale_numbers import require_strategies_follow
from simulate.kit.strategy import Binding
from simulate.loading.players import Player


@dataclass(frozen=True)
class Played:
    """The outcome of consecutive deals. See `loop.Output` for the shapes."""

    first_deal: int
    planes: NDArray[np.int16]
    turns: NDArray[np.int64]
    measured: NDArray[np.float64]
    leaders: NDArray[np.int16]
    game_tallies: NDArray[Any]
    seat_tallies: NDArray[Any]
    digest: int
    decisions: int
    unfinished: int
    replaced: int
    last_state: Record
    last_chance: Rng  # the stream that the last game was dealt from, where that left it
    match: "Match"

    def by_group(self, values: NDArray[Any]) -> Counts:
        """Sum an array whose last axis is the deal into [group, ...]."""
        *shape, deals = values.shape
        whole = deals - deals % GROUPS
        sums: Counts = (
            values[..., :whole]
            .reshape(*shape, whole // GROUPS, GROUPS)
            .sum(axis=-2, dtype=np.int64)
        )
        sums[..., : deals - whole] += values[..., whole:]
        return np.moveaxis(np.roll(sums, self.first_deal % GROUPS, axis=-1), -1, 0)


@dataclass(frozen=True, eq=False)
class Match:
    setup: Setup
    entrants: Sequence[Player]
    lineups: Sequence[Sequence[int]]  # of entrants by slot; deal d goes to line-up d % len
    seed: int
    rotations: int
    shuffled: bool = True

    def __post_init__(self) -> None:
        cards = self.setup.game.cards
        for number, _ in cards.changes(self.setup.given):
            functions = [f for reached in self.users_code for f in reached.functions]
            require_strategies_follow(cards, number, functions)

    @property
    def bindings(self) -> set[Binding]:
        """Every strategy that may get to decide."""
        return {binding for entrant in self.entrants for binding in entrant.bindings}

    @property
    def users_code(self) -> list[Reach]:
        """What each of its strategies reaches, but for pomsim's own."""
        parts = (part for entrant in self.entrants for part in entrant.parts())
        written = (part for part in parts if not part.strategy.is_learned)
        own = (part for part in written if not is_trusted(part.strategy.function))
        return [one.reach for part in own for one in part.binding.reachable_with_defaults]

    @classmethod
    def of(cls, setup: Setup, lineup: Sequence[Player], seed: int, seats: str = "all") -> "Match":
        """`seats` is "rotate", "fixed", or "all" for every rotation even in self-play."""
        identities = [player.identity for player in lineup]
        distinct = list(dict.fromkeys(identities))
        entrants = [lineup[identities.index(identity)] for identity in distinct]
        once = seats == "fixed" or (seats == "rotate" and len(entrants) == 1)
        slots = [distinct.index(identity) for identity in identities]
        return cls(setup, entrants, [slots], seed, 1 if once else setup.players, seats != "fixed")

    @property
    def slots(self) -> list[list[int]]:
        """Each entrant's places in the first line-up."""
        places = list(enumerate(self.lineups[0]))
        return [[slot for slot, held in places if held == e] for e in range(len(self.entrants))]

    def lineup(self, deal: int) -> list[Player]:
        return [self.entrants[entrant] for entrant in self.lineups[deal % len(self.lineups)]]

    @cached_property
    def policies(self) -> list[Policy]:
        return [entrant.policy for entrant in self.entrants]

    def compile(self, batches: bool = True) -> None:
        """What the user wrote first, so that a mistake shows at once, and under the right name."""
        if not all(map(is_trusted, self.setup.game.source.functions.values())):
            batch_loop_of(self.setup.game)
        self.policies  # noqa: B018 - compiles the strategies
        if batches:
            batch_loop_of(self.setup.game)

    def play(
        self,
        start: int,
        stop: int,
        *,
        columns: bool = False,
        measures: bool = False,
        follow_until: int = 0,
        rotation: int | None = None,
        policies: Sequence[Policy] | None = None,
    ) -> Played:
        game, metrics, deals = self.setup.game, self.setup.game.measures.statistics, stop - start
        rotations = self.rotations if rotation is None else 1
        extra = len(metrics.columns) * columns
        followed = min(max(follow_until - start, 0), deals) if game.rules.standing else 0
        planes = np.empty((loop.PLANES + extra, rotations, self.setup.players, deals), np.int16)
        turns = np.empty((rotations, deals), np.int64)
        measured = np.empty((len(game.measures.metrics) if measures else 0, *planes.shape[1:]))
        leaders = np.empty((loop.STAGES, rotations, followed), np.int16)
        game_tallies = np.zeros(GROUPS, metrics.game_tally.dtype)
        seat_tallies = np.zeros((GROUPS, MAX_SEATS), metrics.seat_tally.dtype)
        output = loop.Output(
            first_deal=start,
            deals=deals,
            first_rotation=rotation or 0,
            rotations=rotations,
            columns=extra,
            followed=followed,
            seats=planes,
            turns=turns,
            measured=measured,
            measures=measures,
            leaders=leaders,
            game_tallies=game_tallies.ctypes.data,
            seat_tallies=seat_tallies.ctypes.data,
        )
        call = self.call_kernel(batch_loop_of(self.setup.game), output, policies)
        table = call.table
        arrays = planes, turns, measured, leaders, game_tallies, seat_tallies
        totals = table.digest, table.decisions, table.unfinished, table.replaced
        return Played(start, *arrays, *totals, call.state, table.chance, self)

    def table(self, policies: Sequence[Policy] | None = None) -> Table:
        lineups = np.zeros((len(self.lineups), MAX_SEATS), np.int64)
        lineups[:, : self.setup.players] = self.lineups
        return Table(
            seed=self.seed,
            players=self.setup.players,
            rotations=self.rotations,
            shuffled=self.shuffled,
            sides=self.setup.sides,
            seat_room=self.setup.game.seat_room,
            lineup_count=len(lineups),
            lineups=lineups,
            entrants=np.frombuffer(b"".join(map(bytes, policies or self.policies)), Policy.dtype),
        )

    def new_state(self) -> Any:
        """The set-up's start, with room for the memories of whoever may sit in each seat."""
        room = max(callee_of(policy).memory_size for policy in self.policies)
        start = self.setup.start
        return start._with_memories(bytes(start), bytes(room * start.players))

    def call_kernel(
        self,
        kernel: Kernel,
        output: Record,
        policies: Sequence[Policy] | None = None,
    ) -> KernelCall:
        """Run a kernel of (table, output) at a fresh table, and raise if a strategy fails."""
        call = self.fresh_call(policies, may_spare=not self.setup.usual)
        call.run(kernel.call, output)
        return call

    def fresh_call(
        self, policies: Sequence[Policy] | None = None, may_spare: bool = False
    ) -> KernelCall:
        """With `may_spare`, what the seats know is followed only if a strategy reads it."""
        start, dealt, state = (self.new_state() for _ in range(3))
        is_needed = any(policy.needs_knowledge for policy in policies or self.policies)
        if self.setup.game.knowledge.can_be_spared and may_spare and not is_needed:
            start._writable, start._is_followed = True, False
        table, notes = self.table(policies), self.setup.game.measures.statistics.notes()
        table.start, table.dealt, table.state = start._address, dealt._address, state._address
        table.notes = notes._address
        return KernelCall(self.setup, self.lineup, table, state, dealt, (start, notes))
