"""Real decisions to try code on, gathered and tried within a budget of processor time."""

import ctypes
import math
import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar

from simulate.core.errors import PomsimError
from simulate.core.policy import Policy
from simulate.core.rng import Rng
from simulate.engine.match import Match
from simulate.engine.recording import intercepted

T = TypeVar("T")
_LOOK_SECONDS = 0.01
_raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc


class OutOfTime(BaseException):
    """Not an Exception, so that neither the user's code nor the engine catches it."""


@dataclass(frozen=True)
class Decision:
    state: Any  # with the seats' memories, before the decision
    key: int  # of the seat's random stream
    action: int  # what the game went on with
    deal: int


def _let_it_arrive() -> None:
    """Does nothing. Any call makes a pending exception fire, here inside the caller's `try`.

    Taking it back instead leaves a flag set in Python 3.11, on which a traced thread spins forever.
    """


class Watchdog:
    """Stops Python code that takes too long on the thread that made it, without slowing it down."""

    def __init__(self) -> None:
        self._thread, self._deadline = ctypes.c_ulong(threading.get_ident()), math.inf
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._closed.wait(_LOOK_SECONDS):
            with self._lock:
                if time.process_time() > self._deadline:
                    self._deadline = math.inf
                    _raise_in_thread(self._thread, ctypes.py_object(OutOfTime))

    def within(self, seconds: float, function: Callable[[], T]) -> T | None:
        """None if the function did not finish in so much processor time."""
        try:
            self._deadline = time.process_time() + seconds
            result = function()
            with self._lock:
                self._deadline = math.inf
            _let_it_arrive()
        except OutOfTime:
            return None
        return result

    def close(self) -> None:
        self._closed.set()


def gather(
    match: Match, deals: int, seconds: float, asks: Callable[[int, int], bool]
) -> list[Decision]:
    """Play some deals. The seats that `asks(deal, seat)` names use the match's strategy.

    The others play at random, which leads into positions that sensible play never reaches. So does
    a strategy that fails, so that the game goes on. Only the named seats' decisions are kept.
    """
    game, found, chance = match.setup.game, list[Decision](), random.Random(match.seed)
    deadline, deal = time.thread_time() + seconds, 0

    def decide(policy: Policy, state: Any, rng: Rng) -> int:
        if time.thread_time() > deadline:
            raise OutOfTime
        is_asked, action = asks(deal, state.seat), -1
        if is_asked:
            before, key = state._copied_from(state._address), rng.key
            with suppress(Exception):
                action = policy(state, rng)
        if not game.is_legal(state, action):
            action = game.nth_legal(state, chance.randrange(game.count_legal(state)))
        if is_asked:
            found.append(Decision(before, key, action, deal))
        return action

    policies = intercepted(match, decide)
    with suppress(OutOfTime):
        for deal in range(deals):
            with suppress(PomsimError):  # the run itself will report it
                match.play(deal, deal + 1, rotation=0, policies=policies)
    return found


def kind_of(decision: Decision) -> int:
    phase = decision.state.phase if "phase" in decision.state._fields else 0
    return phase if isinstance(phase, int) else 0


def spread(decisions: list[Decision]) -> list[Decision]:
    """In an order in which any first few cover the game: each phase, both early and late."""
    by_kind = defaultdict(list)
    for decision in random.Random(0).sample(decisions, len(decisions)):
        by_kind[kind_of(decision), decision.state.turn.bit_length()].append(decision)
    return [each for turn in zip_longest(*by_kind.values()) for each in turn if each]
