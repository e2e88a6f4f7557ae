"""Many games at full speed: do the rules fail, go on for ever, or play otherwise a second time?"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import closing
from contextvars import copy_context
from functools import partial

import numpy as np

from simulate.core.errors import GameError
from simulate.engine.effort import effort_of
from simulate.engine.faults import KernelCall, running_calls
from simulate.engine.match import Match
from simulate.engine.pools import DaemonThreads
from simulate.engine.wording import position_text
from simulate.experiments.check.findings import Finding, quoting, start_of, trace_command
from simulate.experiments.check.played_states import PlayedStates

STUCK_SECONDS = 10
_LARGEST_BATCH = 4096


class Batch:
    """It stops at the first fault, or at the first game that reaches the limit of steps.

    `seconds` only tells the speed.
    """

    def __init__(self, match: Match, games: int, effort: float) -> None:
        self.match, self.games, self.decisions, self.seconds = match, 0, 0, 0.0
        self.finding: Finding | None = None
        self.has_turns = False
        try:
            while self.games < games and self._spent < effort and not self.finding:
                self._play(min(max(self.games, 1), _LARGEST_BATCH, games - self.games))
        except GameError as error:
            at = error.file, error.line
            self.finding = Finding(error.kind, error.headline, at, error.position, error.command)

    @property
    def _spent(self) -> float:
        return effort_of(self.match, self.decisions, self.games)

    def _play(self, games: int) -> None:
        deals, began = range(self.games, self.games + games), time.thread_time()
        played = self.match.play(deals.start, deals.stop, measures=True)
        self.seconds += time.thread_time() - began
        self.games, self.decisions = deals.stop, self.decisions + played.decisions
        self.has_turns |= bool(played.turns.max() > 1)
        if played.unfinished:
            self.finding = self._unfinished(deals, played.unfinished)

    def _unfinished(self, deals: range, count: int) -> Finding:
        match, game = self.match, self.match.setup.game
        message = (
            f"{count:,} of {self.games:,} games of random play reached the limit of "
            f"{game.rules.max_steps:,} steps.\n"
            "See that the rules set state.over however badly the seats play. "
            "If such a game would have ended, give the game a larger max_steps."
        )
        for deal in deals:
            if (played := match.play(deal, deal + 1)).unfinished:
                position = position_text(match.setup, played.last_state)
                return Finding("does not end", message, None, position, trace_command(match, deal))
        return Finding("does not end", message)  # nor does it repeat


def unrepeatable_games(positions: PlayedStates, effort: float) -> Iterator[Finding]:
    """Play the recorded games a second time."""
    again = PlayedStates(positions.match, range(positions.games), effort)
    length = min(len(positions), len(again))
    differs = positions.rows[:length] != again.rows[:length] if length else np.zeros((0, 2))
    for index, byte in np.argwhere(differs)[:1].tolist():
        yield positions.finding(
            index,
            "does not repeat",
            "The same seed and the same actions gave another game the second time",
            "Draw from `chance`, never from random or np.random, and keep all that changes in the "
            "state. Run the command twice to see it.",
            _line_that_varies(positions, index, byte),
        )


def _line_that_varies(positions: PlayedStates, index: int, byte: int) -> tuple[str, int] | None:
    """By chance the byte may stay as it was, so there are several tries."""
    tries = (positions.line_that_changes(index, lambda rows: rows[:, byte]) for _ in range(8))
    return next(filter(None, tries), None)


def unless_stuck(work: Callable[[], None]) -> Finding | None:
    """Do it on another thread, and give that up if one step of a game takes too long."""
    others, since = running_calls.copy(), dict[tuple[KernelCall, int, int], float]()
    with closing(DaemonThreads(1)) as thread:
        future = thread.call(partial(copy_context().run, work))
        while not wait([future], 0.25).done:
            steps = ((c, c.table.deal, c.table.step) for c in running_calls.copy() - others)
            since = {step: since.get(step, time.process_time()) for step in steps}
            for (call, _, _), began in since.items():
                if time.process_time() - began > STUCK_SECONDS:
                    return _stuck(call)
        future.result()
    return None


def _stuck(call: KernelCall) -> Finding:
    game, step = call.setup.game, call.table.step
    roles = ("apply", "reveal") if step else ("setup", "legal")
    state, at = call.state if step else call.dealt, start_of(game, *roles)
    where = f"step {step - 1}" if step else "in the set-up"
    message = (
        f"The rules have not come back for {STUCK_SECONDS} seconds{quoting(at)}\n"
        f"Where: {game.title} game {call.table.deal}, {where}\n"
        "Look for a `while` whose condition stays true. The check stopped here."
    )
    return Finding("endless loop", message, at, position_text(call.setup, state), call.command)
