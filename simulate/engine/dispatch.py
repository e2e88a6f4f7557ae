"""Get each chunk back from a cluster, whatever happens to its workers.

Dask gives a task up once a few workers have died holding it, though it may only have been waiting
there. Such a suspect is played again with nothing else in flight, where it alone can be at fault.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from simulate.core.errors import PomsimError
from simulate.engine.job import Chunk
from simulate.engine.pools import DaemonThreads
from simulate.engine.worker import Order, work

LOST = "The connection to the cluster was lost."
_SMALL_DESCRIPTION = 100_000  # characters; a longer one goes only to a worker that asks for it
_DEATHS_TO_BLAME = 4
_MOST_MISHAPS = 10
_FETCHING_THREADS = 8


@dataclass(eq=False)
class _Task:
    start: int
    stop: int
    detail: Any
    outcome: Future[Chunk] = field(default_factory=Future)
    asked_by: list[str] | None = None  # the workers that lacked the description
    suspect: bool = False
    deaths: int = 0  # of workers that had nothing else to do
    mishaps: int = 0

    def settle(self, result: Chunk | BaseException) -> None:
        with suppress(InvalidStateError):  # the run has stopped meanwhile
            if isinstance(result, Chunk):
                self.outcome.set_result(result)
            else:
                self.outcome.set_exception(result)


class Dispatcher:
    def __init__(self, client: Any, make_order: Callable[[], Order]) -> None:
        """`make_order` plays games, so it is called on another thread, where it may stall."""
        self._client, self._make_order = client, make_order
        self._sender, self._fetchers = DaemonThreads(1), DaemonThreads(_FETCHING_THREADS)
        self._lock = threading.Lock()
        self._waiting: list[_Task] = []
        self._running: dict[_Task, Any] = {}  # with Dask's future for each
        self._closed = False

    @cached_property
    def _order(self) -> Future[Order]:
        return self._sender.call(self._make_order)

    def submit(self, start: int, stop: int, detail: Any) -> Future[Chunk]:
        task = _Task(start, stop, detail)
        with self._lock:
            self._waiting.append(task)
        self._order.add_done_callback(lambda _: self._send_what_may_go())
        return task.outcome

    def _send_what_may_go(self) -> None:
        with self._lock:
            suspects = [task for task in self._waiting if task.suspect]
            is_suspect_running = any(task.suspect for task in self._running)
            if self._closed or is_suspect_running or (suspects and self._running):
                return
            to_send = [min(suspects, key=lambda task: task.start)] if suspects else self._waiting[:]
            for task in to_send:
                self._waiting.remove(task)
                if error := self._order.exception():
                    task.settle(error)
                else:
                    self._send(task, self._order.result())

    def _send(self, task: _Task, order: Order) -> None:
        if task.asked_by is None and len(order.description or "") > _SMALL_DESCRIPTION:
            order = replace(order, description=None)
        where = {"workers": task.asked_by, "allow_other_workers": True} if task.asked_by else {}
        # One opaque callable, or Dask would search the arguments for tasks of its own.
        call = partial(work, order, task.start, task.stop, task.detail)
        try:
            future = self._running[task] = self._client.submit(call, pure=False, **where)
            future.add_done_callback(lambda _: self._on_done(task, future))
        except Exception as error:
            task.settle(self._failure(error))

    def _on_done(self, task: _Task, future: Any) -> None:
        # Fetching waits for a new result if the worker has died since, and Dask has one thread.
        with self._lock:
            if not self._closed:
                self._fetchers.call(partial(self._fetch, task, future))

    def _fetch(self, task: _Task, future: Any) -> None:
        try:
            result = future.result()
            if result is None:
                task.asked_by = list(self._client.who_has([future]).get(future.key, ()))
        except BaseException as error:
            result = self._verdict(task, error)
        with self._lock:
            self._running.pop(task, None)
            if result is None:
                self._waiting.append(task)
        future.release()
        if result is not None:
            task.settle(result)
        self._send_what_may_go()

    def _verdict(self, task: _Task, error: BaseException) -> PomsimError | None:
        """None if the chunk deserves another try."""
        from distributed import KilledWorker

        if not isinstance(error, KilledWorker):
            task.mishaps += 1
            hopeless = task.mishaps >= _MOST_MISHAPS or self._client.status != "running"
            return self._failure(error) if hopeless else None
        if task.suspect:
            task.deaths += error.allowed_failures + 1
        task.suspect = True
        if task.deaths < _DEATHS_TO_BLAME:
            return None
        last = task.stop - 1
        deals = f"deal {last}" if last == task.start else f"deals {task.start} to {last}"
        return PomsimError(
            f"Playing {deals} killed {task.deaths} workers in a row, the last at "
            f"{error.last_worker.address}. A strategy may crash there, or run out of memory."
        )

    def _failure(self, error: BaseException) -> PomsimError:
        if self._client.status != "running":
            return PomsimError(LOST)
        return PomsimError(f"The cluster failed: {type(error).__name__}: {str(error)[:300]}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for future in self._running.values():
                future.release()  # Dask drops a task that nobody waits for
            self._sender.close()
            self._fetchers.close()
