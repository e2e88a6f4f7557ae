"""Where chunks run: the interface, and this machine's threads."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from simulate.core.listener import listener
from simulate.engine.faults import stall_warnings
from simulate.engine.heap import reuse_freed_arrays
from simulate.engine.job import Chunk, Job, timed_chunk

T = TypeVar("T")
MAX_THREADS = 1024


class Pool(Protocol):
    @property
    def workers(self) -> int: ...

    def submit(self, start: int, stop: int, detail: Any) -> Future[Chunk]: ...

    def warnings(self) -> dict[str, str]:
        """What holds the work up, by a key under which each is shown once."""

    def close(self) -> None: ...


def available_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class DaemonThreads:
    """Never joined, unlike ThreadPoolExecutor's, so an endless strategy cannot block the exit."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._started = 0

    def call(self, function: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        self._waiting.put((future, function))
        if self._started < self.workers:
            threading.Thread(target=self._work, daemon=True).start()
            self._started += 1
        return future

    def _work(self) -> None:
        for future, function in iter(self._waiting.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function())
                except BaseException as error:
                    future.set_exception(error)
            del future, function  # a waiting thread must not keep its last work alive

    def close(self) -> None:
        for _ in range(self._started):
            self._waiting.put(None)


def _awaited(thread: DaemonThreads, function: Callable[[], T], meanwhile: Callable[[], None]) -> T:
    listener().waiting()
    future = thread.call(partial(copy_context().run, function))
    while not wait([future], 0.25).done:
        listener().waiting()
        meanwhile()
    result: T = future.result()
    return result


def interruptibly(function: Callable[[], T], meanwhile: Callable[[], None] = lambda: None) -> T:
    """Call it on another thread: Ctrl-C cannot stop a thread that is in compiled code."""
    with closing(DaemonThreads(1)) as thread:
        return _awaited(thread, function, meanwhile)


_idle_compilers: list[DaemonThreads] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_compilers.clear)  # a child has none of the threads


def compile_apart(function: Callable[[], T]) -> T:
    """As `interruptibly`, on a thread that is kept for compiling and never plays.

    Compiling leaves a thread's heap in fragments, and glibc hands the heap of a thread that ends
    to the next that starts. There, a learned player would spend a fifth of its time in malloc.
    """
    try:
        thread = _idle_compilers.pop()
    except IndexError:
        thread = DaemonThreads(1)
    try:
        result = _awaited(thread, function, lambda: None)
    except BaseException:
        thread.close()  # after Ctrl-C it is still busy
        raise
    _idle_compilers.append(thread)
    return result


class ThreadPool(DaemonThreads):
    def __init__(self, job: Job, workers: int) -> None:
        super().__init__(workers)
        self._job = job
        reuse_freed_arrays()

    def submit(self, start: int, stop: int, detail: Any) -> Future[Chunk]:
        return self.call(lambda: timed_chunk(self._job, start, stop, detail))

    def warnings(self) -> dict[str, str]:
        return stall_warnings()
