"""What a cluster's worker does with a chunk. It builds each job once, and proves it first."""

import hashlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from simulate.core.errors import Fault, PomsimError
from simulate.engine.job import Chunk, Job, Progress, timed_chunk

Rebuild = Callable[[str], Job]  # from a job's description
_REFERENCE_SECONDS = 0.1
_MOST_REFERENCE_DEALS = 1024
_JOBS_KEPT = 4


@cache
def build() -> str:
    """The version, and a hash that tells apart two checkouts that carry the same one."""
    root = Path(__file__).parents[2]
    files = [file for part in ("simulate", "strategies") for file in (root / part).rglob("*.py")]
    texts = sorted(file.read_text("utf-8") for file in files)
    return f"{version('pomsim')} ({hashlib.sha256(repr(texts).encode()).hexdigest()[:8]})"


@dataclass(frozen=True)
class ReferenceDeals:
    """How the job's first deals went on the client."""

    deals: int
    detail: Any
    digest: int

    @classmethod
    def of(cls, job: Job) -> "ReferenceDeals":
        stage = job.stage(Progress())
        assert stage
        most = min(stage.stop, job.chunk_limits[0], _MOST_REFERENCE_DEALS)
        began, progress = time.perf_counter(), Progress()
        while progress.deals < most and progress.play_seconds < _REFERENCE_SECONDS:
            chunk = job.chunk(progress.deals, min(2 * progress.deals + 1, most), stage.detail)
            progress = progress.plus(chunk, time.perf_counter() - began, first_stage=True)
        return cls(progress.deals, stage.detail, int(progress.tallies["digest"][0]))

    def is_reproduced_by(self, job: Job) -> bool:
        try:
            return int(job.chunk(0, self.deals, self.detail).tallies["digest"][0]) == self.digest
        except Fault:
            return False


@dataclass(frozen=True)
class Order:
    """One run, as workers see it."""

    key: str  # new for each run, so a worker's earlier jobs never stand in for it
    build: str
    rebuild: Rebuild
    reference: ReferenceDeals
    description: str | None  # users' files included; None where the worker should have it


_jobs: dict[str, Job] = {}
_building = threading.Lock()


def work(order: Order, start: int, stop: int, detail: Any) -> Chunk | PomsimError | None:
    """None asks for the description. A failure is returned, to tell it from the cluster's own."""
    try:
        job = _jobs.get(order.key) or _take_on(order)
        return timed_chunk(job, start, stop, detail) if job else None
    except Fault as error:
        return error
    except PomsimError as error:
        return PomsimError(f"On the worker {_address()}: {error}")
    except Exception as error:
        return PomsimError(f"On the worker {_address()}: {type(error).__name__}: {error}")


def _take_on(order: Order) -> Job | None:
    if order.build != build():
        raise PomsimError(f"It has pomsim {build()}, but this is {order.build}.")
    with _building:
        if order.key not in _jobs and order.description is not None:
            job = order.rebuild(order.description)
            if not order.reference.is_reproduced_by(job):
                raise PomsimError(
                    "The first deals go differently there than here, so its games cannot count.\n"
                    "A strategy may depend on a file that it reads during play, the environment, "
                    "a library's version, chance other than `rng`, or what a script does under "
                    "its `__main__` guard."
                )
            _jobs[order.key] = job
            for old in list(_jobs)[:-_JOBS_KEPT]:
                del _jobs[old]
        return _jobs.get(order.key)


def _address() -> str:
    from distributed import get_worker

    return str(get_worker().address)
