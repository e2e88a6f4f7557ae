"""Say what failed or stalled, where, and how to see it again."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simulate.core.errors import StrategyError
from simulate.core.failures import Frame, frames_of
from simulate.core.game import Setup
from simulate.core.origins import is_users_file
from simulate.core.policy import NO_ACTION
from simulate.core.records import ReadOnlyError
from simulate.core.settings import as_text
from simulate.core.shell import command_text
from simulate.engine.table import Table
from simulate.loading.players import Player

STALL_SECONDS = 5
running_calls: set["KernelCall"] = set()  # in this process


def legal_names(setup: Setup, view: Any) -> list[str]:
    game = setup.game
    actions = (game.nth_legal(view, index) for index in range(game.count_legal(view)))
    return [game.notation.action(setup.layout, action) for action in actions]


def position_text(setup: Setup, state: Any) -> str:
    notation = setup.game.notation
    return "\n".join(notation.narrate(setup.layout, None, notation.scene(setup.layout, state)))


def rule_flags(given: dict[str, Any]) -> list[str]:
    return [word for n, v in given.items() for word in ("--rule", f"{n}={as_text(v)}")]


def raised(error: BaseException) -> str:
    """As in "raised IndexError: too far (my.py, line 7)"."""
    text = f"raised {type(error).__name__}: {error}".removesuffix(": ")
    if frame := _users_frame(error):
        return f"{text} ({Path(frame.file).name}, line {frame.line})"
    return text


def _users_frame(error: BaseException) -> Frame | None:
    return next((f for f in reversed(frames_of(error)) if is_users_file(f.file)), None)


@dataclass(eq=False)
class KernelCall:
    """One kernel call, seen from outside while it runs or after it has failed."""

    setup: Setup
    lineup: Callable[[int], list[Player]]  # of a deal
    table: Table
    state: Any
    _last_move: tuple[bytes, float] = field(default=(b"", 0.0))

    @property
    def player(self) -> Player:
        return self.lineup(self.table.deal)[self.table.slots[self.state.seat]]

    @property
    def place(self) -> str:
        index = self.table.deal * self.table.rotations + self.table.rotation
        title = self.setup.game.title
        return f"{title} game {index}, seat {self.state.seat}, step {self.table.step}"

    @property
    def command(self) -> str:
        table = self.table
        words = ["pomsim", "trace", self.setup.game.name]
        words += [player.name for player in self.lineup(table.deal)]
        words += ["--seed", str(table.seed), "--deal", str(table.deal)]
        if table.rotation:
            words += ["--rotation", str(table.rotation)]
        if not table.shuffled:
            words += ["--seats", "fixed"]
        return command_text(words + rule_flags(self.setup.given))

    def fault(self, error: BaseException | None) -> StrategyError:
        """`error` is what the strategy raised, or None if its action was illegal."""
        setup, kind = self.setup, "illegal action"
        if error:
            what = raised(error)
            kind = "write to the view" if isinstance(error, ReadOnlyError) else "error"
        elif self.table.action == NO_ACTION:
            what = "returned None instead of an action"
        else:
            action = setup.game.notation.action(setup.layout, self.table.action)
            what = f"chose an illegal action: {action}"
        fault = StrategyError(
            f"{self.player.name} {what}\n"
            f"Where: {self.place}\n"
            f"Legal actions: {', '.join(legal_names(setup, self.state))}\n"
            f"Reproduce: {self.command}"
        )
        fault.kind, fault.position = kind, position_text(setup, self.state)
        return fault

    def is_stalled(self) -> bool:
        position, now = bytes(self.state), time.monotonic()
        if position != self._last_move[0]:
            self._last_move = position, now
        return now - self._last_move[1] >= STALL_SECONDS


def stall_warnings() -> dict[str, str]:
    """By strategy, for each that has not answered since calls to this STALL_SECONDS ago."""
    return {
        call.player.name: f"{call.player.name} has not answered for {STALL_SECONDS} seconds "
        f"({call.place}). It may be in an endless loop; Ctrl-C stops the run."
        for call in running_calls.copy()
        if call.is_stalled()
    }
