"""When to give a line-up a kernel of its own.

A new line-up starts on the shared kernel, which calls strategies by address and so never waits for
a line-up to compile. A run with long enough to go has its strategies compiled into the loop, and
takes that kernel up at the next chunk. The games are the same either way.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, partial

from simulate.compiler.convention import Kernel
from simulate.compiler.kernel import LinkedStrategy, load_tailored
from simulate.compiler.reach import Reach
from simulate.loading.players import Player

# Compile only for a run with this long to go. That takes 1 to 5 seconds, and the result is cached.
SECONDS_TO_COMPILE = 8.0
# A command may meet many line-ups for a moment each, so one must first have played this long.
SECONDS_OF_TRIAL = 0.2
_MOST_STRATEGIES = 8  # each is one more address to compare at every decision
_THREAD_NAME = "pomsim tailoring"

_seconds_left: ContextVar[float] = ContextVar("seconds that the run has left", default=0.0)


@contextmanager
def with_seconds_left(seconds_left: float) -> Iterator[None]:
    """Around a chunk of a run that will go on for about so long."""
    token = _seconds_left.set(seconds_left)
    try:
        yield
    finally:
        _seconds_left.reset(token)


def in_background(work: Callable[[], None]) -> None:
    """Python waits for this thread before it exits, since LLVM would crash if it were cut off."""
    threading.Thread(target=work, name=_THREAD_NAME, daemon=False).start()


def wait_for_background() -> None:
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join()


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop over a game's rules, which asks strategies for their moves."""

    entry: Callable[[int, int], int]
    shared: Kernel
    reach: Reach | None  # None if it runs as plain Python


@dataclass(eq=False)
class Tailor:
    """Runs a loop for some strategies: on their tailored kernel, or else on the shared one."""

    loop: Loop
    strategies: Sequence[LinkedStrategy]
    players: int
    tailored: Kernel | None = None
    _seconds_played: float = 0.0
    _has_tried_cache: bool = False
    _has_begun_compiling: bool = False
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def call(self, *addresses: int) -> int:
        began = time.perf_counter()
        status = (self.tailored or self.loop.shared).call(*addresses)
        self._seconds_played += time.perf_counter() - began
        return status

    def prepare(self) -> None:
        """Call this before each chunk."""
        if self.tailored or not (self.strategies and self.loop.reach):
            return
        with self._lock:
            if not self._has_tried_cache:
                self._has_tried_cache = True
                self._load(may_compile=False)
            is_long = _seconds_left.get() >= SECONDS_TO_COMPILE
            has_played = self._seconds_played >= SECONDS_OF_TRIAL
            if is_long and has_played and not (self.tailored or self._has_begun_compiling):
                self._has_begun_compiling = True
                in_background(partial(self._load, may_compile=True))

    def _load(self, may_compile: bool) -> None:
        assert self.loop.reach
        self.tailored = load_tailored(
            self.loop.entry, self.loop.reach, self.strategies, self.players, may_compile
        )


@lru_cache(maxsize=256)
def _tailor_of(loop: Loop, strategies: frozenset[LinkedStrategy], players: int) -> Tailor:
    """It keeps the strategies' code alone, so that a learned player's weights can be freed."""
    in_order = sorted(strategies, key=lambda strategy: strategy.reach.fingerprint)
    return Tailor(loop, in_order if len(in_order) <= _MOST_STRATEGIES else [], players)


def tailor_for(loop: Loop, entrants: Sequence[Player], players: int) -> Tailor:
    """For these entrants and all that they hand decisions to, whatever their parameters."""
    parts = (part.binding for entrant in entrants for part in entrant.parts())
    bindings = {own for part in parts for own in part.reachable_by_name}
    if not all(binding.is_compiled for binding in bindings):
        return _tailor_of(loop, frozenset(), players)
    return _tailor_of(loop, frozenset(binding.for_linking() for binding in bindings), players)
