"""Say which strategy failed or stalled, where, and how to see it again."""

import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulate.compiler.calls import NO_ACTION, take_raised
from simulate.compiler.diagnosis import is_users_file
from simulate.core.errors import StrategyError
from simulate.core.game import Setup
from simulate.core.rng import Rng
from simulate.core.settings import as_text
from simulate.core.shell import command_text
from simulate.engine.table import Table
from simulate.loading.players import Player

if TYPE_CHECKING:
    from simulate.engine.match import Match

STALL_SECONDS = 5
running_calls: set["KernelCall"] = set()  # the kernels running in this process


def legal_names(setup: Setup, view: Any) -> list[str]:
    game = setup.game
    actions = (game.nth_legal(view, index) for index in range(game.count_legal(view)))
    return [game.notation.action(setup.layout, action) for action in actions]


def rule_flags(given: dict[str, Any]) -> list[str]:
    return [word for n, v in given.items() for word in ("--rule", f"{n}={as_text(v)}")]


@dataclass(eq=False)
class KernelCall:
    """One kernel call, seen from outside while it runs or after it has failed."""

    match: "Match"
    table: Table
    state: Any
    _last_move: tuple[bytes, float] = field(default=(b"", 0.0))

    @property
    def player(self) -> Player:
        return self.match.lineup(self.table.deal)[self.table.slots[self.state.seat]]

    @property
    def place(self) -> str:
        index = self.table.deal * self.match.rotations + self.table.rotation
        title = self.match.setup.game.title
        return f"{title} game {index}, seat {self.state.seat}, step {self.table.step}"

    @property
    def command(self) -> str:
        match, table = self.match, self.table
        words = ["pomsim", "trace", match.setup.game.name]
        words += [player.name for player in match.lineup(table.deal)]
        words += ["--seed", str(match.seed), "--deal", str(table.deal)]
        words += ["--rotation", str(table.rotation)] * bool(table.rotation)
        words += ["--seats", "fixed"] * (not match.shuffled)
        return command_text(words + rule_flags(match.setup.given))

    def fault(self, error: BaseException | None) -> StrategyError:
        """`error` is what the strategy raised, or None if its action was illegal."""
        setup = self.match.setup
        notation, layout = setup.game.notation, setup.layout
        if error:
            what = f"raised {type(error).__name__}" + f": {error}" * bool(str(error))
            what += self._line_of(error)
        elif self.table.action == NO_ACTION:
            what = "returned None instead of an action"
        else:
            what = f"chose an illegal action: {notation.action(layout, self.table.action)}"
        fault = StrategyError(
            f"{self.player.name} {what}\n"
            f"Where: {self.place}\n"
            f"Legal actions: {', '.join(legal_names(setup, self.state))}\n"
            f"Reproduce: {self.command}"
        )
        scene = notation.scene(layout, self.state)
        fault.position = "\n".join(notation.narrate(layout, None, scene))
        return fault

    def _line_of(self, error: BaseException) -> str:
        """Compiled code keeps no line numbers, so let the same source fail again as Python."""
        strategy, frames = self.player.strategy, _users_frames(error)
        if not frames and strategy.compiled and not self.player.is_built_in:
            rng = Rng(key=self.table.streams[self.state.seat].key)
            try:
                strategy.run_as_python(
                    self.state._address, self.player.policy.parameters, rng._address
                )
            except Exception as again:
                frames = _users_frames(again) if type(again) is type(error) else []
            take_raised()
        return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""

    def is_stalled(self) -> bool:
        position, now = bytes(self.state), time.monotonic()
        if position != self._last_move[0]:
            self._last_move = position, now
        return now - self._last_move[1] >= STALL_SECONDS


def _users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [f for f in traceback.extract_tb(error.__traceback__) if is_users_file(f.filename)]


def stall_warnings() -> dict[str, str]:
    """By strategy, for each that has not answered since calls to this STALL_SECONDS ago."""
    return {
        call.player.name: f"{call.player.name} has not answered for {STALL_SECONDS} seconds "
        f"({call.place}). It may be in an endless loop; Ctrl-C stops the run."
        for call in running_calls.copy()
        if call.is_stalled()
    }
