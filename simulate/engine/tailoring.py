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
from functools import lru_cache

from simulate.compiler.convention import Kernel
from simulate.compiler.kernel import load_tailored
from simulate.compiler.reach import Reach
from simulate.kit.strategy import Binding
from simulate.loading.players import Player

# Of the run that is left. Compiling takes 1 to 5 seconds, gains a tenth to a third, and is cached.
SECONDS_TO_COMPILE = 8.0
# A command may meet many line-ups for a moment each, so one must first have played this long.
SECONDS_OF_TRIAL = 0.2
_MOST_STRATEGIES = 8  # each is one more address to compare at every decision

_seconds_left: ContextVar[float] = ContextVar("seconds that the run has left", default=0.0)


@contextmanager
def expecting(seconds_left: float) -> Iterator[None]:
    """Around a chunk of a run that will go on for about so long."""
    token = _seconds_left.set(seconds_left)
    try:
        yield
    finally:
        _seconds_left.reset(token)


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop over a game's rules, which asks strategies for their moves."""

    entry: Callable[[int, int], int]
    shared: Kernel
    reach: Reach | None  # None if it runs as plain Python


@dataclass(eq=False)
class Tailor:
    """Runs one loop for one set of strategies, with the best kernel that has been worth getting."""

    loop: Loop
    strategies: Sequence[Binding]
    players: int
    tailored: Kernel | None = None
    _seconds_played: float = 0.0
    _has_tried_cache: bool = False
    _at_work: threading.Lock = field(default_factory=threading.Lock)

    def call(self, *addresses: int) -> int:
        began = time.perf_counter()
        status = (self.tailored or self.loop.shared).call(*addresses)
        self._seconds_played += time.perf_counter() - began
        return status

    def prepare(self) -> None:
        """Before a chunk. While one thread compiles, the others play on."""
        if self.tailored or not (self.strategies and self.loop.reach):
            return
        may_compile = self._would_repay_compiling
        if (may_compile or not self._has_tried_cache) and self._at_work.acquire(blocking=False):
            try:
                self._has_tried_cache = True
                guests = [strategy.as_guest() for strategy in self.strategies]
                self.tailored = load_tailored(
                    self.loop.entry, self.loop.reach, guests, self.players, may_compile
                )
            finally:
                self._at_work.release()

    @property
    def _would_repay_compiling(self) -> bool:
        # A run of many short stages cannot tell what it has left, so its past is the guide.
        seconds_left = max(_seconds_left.get(), self._seconds_played / 2)
        return self._seconds_played >= SECONDS_OF_TRIAL and seconds_left >= SECONDS_TO_COMPILE


@lru_cache(maxsize=256)
def _tailor_of(loop: Loop, strategies: frozenset[Binding], players: int) -> Tailor:
    can_merge = len(strategies) <= _MOST_STRATEGIES and all(s.is_compiled for s in strategies)
    chosen = strategies if can_merge else ()
    return Tailor(loop, sorted(chosen, key=lambda strategy: strategy.reach.fingerprint), players)


def tailor_for(loop: Loop, entrants: Sequence[Player], players: int) -> Tailor:
    """For these entrants and all that they hand decisions to, whatever their parameters."""
    parts = (part.binding for entrant in entrants for part in entrant.parts())
    return _tailor_of(
        loop, frozenset(own for part in parts for own in part.with_named_delegates), players
    )
