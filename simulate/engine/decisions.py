"""`--keep-decisions`: a compiled recorder in front of each strategy notes what it saw and chose.

The games are played once, by the usual loop. Most of an observation is 0, so until a chunk is
written only its other entries are held.
"""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.compiler.convention import Kernel, python_kernel
from simulate.core.addresses import reader
from simulate.core.arrays import aligned_zeros
from simulate.core.game import GameSpec
from simulate.core.kinds import Repeated, pointer
from simulate.core.policy import Callee, Policy, make_policy
from simulate.core.records import Record, Row
from simulate.core.rng import Rng
from simulate.engine.game_loops import game_loop
from simulate.engine.match import Match, Played
from simulate.engine.table import Table
from simulate.learning.inputs import inputs_of
from simulate.learning.observations import entries_only, observer_of
from simulate.learning.tape import Entry, Tape, lay_out, note

# A page is turned once it has so many of either.
_PAGE_DECISIONS, _PAGE_ENTRIES = 2**12, 2**17


class Decision(Record):
    game: int
    step: int
    seat: int
    action: int
    entries: int  # how many are its own: of the observation, and after those of the legal mask


@dataclass(frozen=True)
class Page:
    decisions: NDArray[Any]  # of `Decision.dtype`
    entries: NDArray[Any]  # of `Entry.dtype`


class _Buffer(Record):
    table: int  # this and the next are addresses
    tape: int
    decisions: Row[Decision] = pointer(Repeated(Decision, 0))
    count: int
    flush: Policy  # only a way for compiled code to call Python, which empties the page


class _RecorderParams(Record):
    """The parameters of the policy that stands in front of `policy`."""

    policy: Policy
    page: int  # an address


def _recorder_entry(game: GameSpec) -> Callable[[int, int, int], int]:
    recorder_at, rng_at, table_at = reader(_RecorderParams), reader(Rng), reader(Table)
    view_at, page_at, tape_at = reader(game.view), reader(_Buffer, True), reader(Tape, True)
    observe, width = inputs_of(game).observe, inputs_of(game).observed
    count_legal, nth_legal = game.actions.count_legal, game.actions.nth_legal
    to_dense = observer_of(game).to_dense

    def ask_and_note(view_address: int, recorder_address: int, rng_address: int) -> int:
        view, rng = view_at(view_address), rng_at(rng_address)
        recorder = recorder_at(recorder_address)
        page = page_at(recorder.page)
        table, tape = table_at(page.table), tape_at(page.tape)
        if page.count == _PAGE_DECISIONS or tape.entry_count >= _PAGE_ENTRIES:
            page.flush(view, rng)
        decision, first = page.decisions[page.count], tape.entry_count
        observe(tape, view)
        for index in range(count_legal(view)):
            note(tape, width + to_dense(view, nth_legal(view, index)), 1.0)
        decision.game, decision.step = table.deal * table.rotations + table.rotation, table.step
        decision.seat, decision.entries = view.seat, tape.entry_count - first
        decision.action = recorder.policy(view, rng)
        page.count += 1
        return decision.action

    return ask_and_note


@cache
def recorder_kernel(game: GameSpec) -> Kernel:
    entry: Any = _recorder_entry(game)
    return game_loop(game, entry)


@dataclass(frozen=True, eq=False, kw_only=True)
class _RecordedMatch(Match):
    """It tells the page where its table is, from which the recorder reads the game and the step."""

    page: _Buffer

    def table(self, policies: Sequence[Policy] | None = None) -> Table:
        table = super().table(policies)
        self.page.table = table._address
        return table


class _DecisionLog:
    """The page that is being written, and copies of those that are full."""

    def __init__(self, game: GameSpec) -> None:
        room = entries_only(_PAGE_ENTRIES + inputs_of(game).room.entries + len(game.actions.every))
        memory = aligned_zeros(room.offsets[-1], np.uint8)
        self._tape = Tape._at(memory.ctypes.data, memory, writable=True)
        lay_out(self._tape, memory.ctypes.data, room.offsets, 0)
        start = self._tape.entries._address - memory.ctypes.data
        self._entries = np.frombuffer(memory, Entry.dtype, room.entries, start)
        self._decisions = np.zeros(_PAGE_DECISIONS, Decision.dtype)
        self.page = _Buffer(tape=memory.ctypes.data, decisions=self._decisions)
        self.pages: list[Page] = []

    def flush(self) -> int:
        decisions = self._decisions[: self.page.count].copy()
        self.pages.append(Page(decisions, self._entries[: self._tape.entry_count].copy()))
        self.page.count = self._tape.entry_count = 0
        return 0


def play_noted(match: Match, start: int, stop: int, **wanted: Any) -> tuple[Played, list[Page]]:
    """As `Match.play`, with the decisions in the order of play. There is at least one page."""
    game, log = match.setup.game, _DecisionLog(match.setup.game)

    def policy_of(kernel: Kernel, parameters: Record) -> Policy:
        return make_policy(
            Callee(game.view, parameters, kernel.address, kernel.call, as_python=kernel.call)
        )

    # A ctypes callback lasts until a full garbage collection, and must not keep the pages so long.
    weak_log = weakref.proxy(log)
    flush = policy_of(python_kernel(lambda *_: weak_log.flush()), Record())
    log.page.flush = flush
    recorders = [
        policy_of(recorder_kernel(game), _RecorderParams(policy=policy, page=log.page._address))
        for policy in match.policies
    ]
    own = {field.name: getattr(match, field.name) for field in fields(Match)}
    played = _RecordedMatch(**own, page=log.page).play(start, stop, policies=recorders, **wanted)
    log.flush()
    return played, log.pages
