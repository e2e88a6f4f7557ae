"""The same chunks on dask.distributed. A task carries all that it needs, users' files included."""

import hashlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from simulate.core.errors import InputError, PomsimError
from simulate.engine.faults import stall_warnings
from simulate.engine.job import Chunk, Job, timed_chunk

_PATIENCE_SECONDS = 5
Rebuild = Callable[[str], Job]  # from a job's description, on a worker


@cache
def _build() -> str:
    """The version, and a hash that tells apart two checkouts that carry the same one."""
    root = Path(__file__).parents[2]
    files = [file for part in ("simulate", "strategies") for file in (root / part).rglob("*.py")]
    texts = sorted(file.read_text("utf-8") for file in files)
    return f"{version('pomsim')} ({hashlib.sha256(repr(texts).encode()).hexdigest()[:8]})"


@lru_cache(maxsize=4)
def _job(rebuild: Rebuild, description: str) -> Job:
    return rebuild(description)


def _work(build: str, rebuild: Rebuild, description: str, *chunk: Any) -> Chunk:
    if build != _build():
        raise PomsimError(f"A worker has pomsim {_build()}, but this is {build}.")
    return timed_chunk(_job(rebuild, description), *chunk)


class ClusterPool:
    def __init__(self, cluster: Any, rebuild: Rebuild, description: str) -> None:
        """`cluster` is a scheduler's address, or a client that stays the caller's to close."""
        self._owned = isinstance(cluster, str)
        self._client = _connect(cluster) if self._owned else cluster
        self._task = _build(), rebuild, description
        self._asked_at = time.monotonic()
        try:
            self.workers = self._check_workers()
        except BaseException:
            self.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def _check_workers(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise PomsimError(
                "The cluster has no workers. Start some with `dask worker`."
            ) from None
        # A function of the standard library, so that a worker without pomsim can answer too.
        for worker, found in self._client.run(version, "pomsim", on_error="return").items():
            if found != version("pomsim"):
                theirs = f"pomsim {found}" if isinstance(found, str) else "no pomsim"
                raise PomsimError(
                    f"The worker {worker} has {theirs}; it needs {version('pomsim')}."
                )
        return int(sum(self._client.nthreads().values()))

    def submit(self, start: int, stop: int, detail: Any) -> Future[Chunk]:
        outer: Future[Chunk] = Future()

        def relay(inner: Future[Chunk]) -> None:
            if outer.set_running_or_notify_cancel():
                try:
                    outer.set_result(inner.result())
                except PomsimError as error:
                    outer.set_exception(
                        PomsimError(error) if isinstance(error, InputError) else error
                    )
                except BaseException as error:
                    outer.set_exception(_failure(error))

        try:
            inner = self._executor.submit(_work, *self._task, start, stop, detail)
        except Exception as error:
            raise _failure(error) from None
        inner.add_done_callback(relay)
        outer.add_done_callback(lambda _: inner.cancel())
        return outer

    def warnings(self) -> dict[str, str]:
        if time.monotonic() - self._asked_at < 1:
            return {}
        self._asked_at = time.monotonic()
        if self._client.status != "running":
            raise PomsimError("The connection to the cluster was lost.")
        try:
            answers = self._client.run(stall_warnings, on_error="ignore", callback_timeout=1)
            self.workers = sum(self._client.nthreads().values()) or 1
        except OSError:  # a worker or the scheduler just died; the futures will tell which
            return {}
        if not answers:
            return {"": "The cluster has no workers left. Waiting for one; Ctrl-C stops the run."}
        return {name: text for answer in answers.values() for name, text in answer.items()}

    def close(self) -> None:
        if self._owned:
            self._client.close(timeout=1)


def _failure(error: BaseException) -> PomsimError:
    return PomsimError(f"The cluster failed: {type(error).__name__}: {str(error)[:300]}")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask. In pomsim's folder, run: pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we word its failures ourselves
    try:
        return Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{address!r} is not a scheduler's address: {error}") from None
    except OSError:
        raise PomsimError(f"No Dask scheduler answers at {address}.") from None
