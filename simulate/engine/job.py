"""What a session needs of an experiment: deals in stages, and tallies that add up exactly."""

import time
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from simulate.core.game import Tallies

_REFERENCE_SECONDS = 0.25
ONE_UNIT_A_CHUNK = 1, 1e9  # limits for a stage whose units are large, however long they take


def with_prefix(tallies: Tallies, key: str) -> Tallies:
    return {f"{key}/{name}": tally for name, tally in tallies.items()}


def from_prefix(tallies: Tallies, key: str) -> Tallies:
    prefix = f"{key}/"
    return {n.removeprefix(prefix): t for n, t in tallies.items() if n.startswith(prefix)}


@dataclass(frozen=True)
class Stage:
    """Play up to deal `stop`, then ask again. `detail` is handed to each chunk."""

    stop: int
    detail: Any = None
    limits: tuple[int, float] | None = None  # as `Job.chunk_limits`, if it is work of a new kind


@dataclass(frozen=True)
class Chunk:
    start: int
    stop: int
    tallies: Tallies  # always with "digest" and "decisions"
    rows: bytes | None = None  # Parquet, for --keep-games
    seconds: float = 0.0
    decisions: bytes | None = None  # Parquet, for --keep-decisions
    kept: Tallies = field(default_factory=dict)  # these replace their namesakes, and are not added


@dataclass(frozen=True)
class Progress:
    """The sum of deals 0 to `deals` - 1. Immutable, so Ctrl-C can never leave half a sum."""

    deals: int = 0
    tallies: Tallies = field(default_factory=dict)
    play_seconds: float = 0.0
    # The digest of the first few deals: later code that gives it again still plays alike.
    reference_deals: int = 0
    reference_digest: int = 0

    def plus(self, chunk: Chunk, seconds: float, first_stage: bool) -> "Progress":
        sums = {n: self.tallies.get(n, 0) + tally for n, tally in chunk.tallies.items()}
        tallies = self.tallies | sums | chunk.kept
        grown = replace(self, deals=chunk.stop, tallies=tallies, play_seconds=seconds)
        if self.deals == 0 or (first_stage and seconds < _REFERENCE_SECONDS):
            return replace(
                grown, reference_deals=chunk.stop, reference_digest=int(tallies["digest"][0])
            )
        return grown


class Job(Protocol):
    @property
    def chunk_limits(self) -> tuple[int, float]:
        """The most deals in a chunk, and the seconds that it should take."""

    def stage(self, progress: Progress) -> Stage | None:
        """What to play next, or None if done. It may depend on the tallies, never on timing."""

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk: ...


def timed_chunk(job: Job, start: int, stop: int, detail: Any) -> Chunk:
    began = time.perf_counter()
    chunk = job.chunk(start, stop, detail)
    return replace(chunk, seconds=time.perf_counter() - began)
