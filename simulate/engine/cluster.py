"""The same chunks on dask.distributed. Workers get all that they need, users' files included."""

import logging
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from typing import Any

from simulate.core.errors import InputError, PomsimError
from simulate.engine.dispatch import LOST, Dispatcher
from simulate.engine.faults import stall_warnings
from simulate.engine.job import Chunk, Job
from simulate.engine.worker import Order, Rebuild, ReferenceDeals, build

_PATIENCE_SECONDS = 5
# An adaptive cluster keeps a thread only for each 5 seconds of work that are waiting.
_ADAPTIVE_DEMAND = 16
_NO_WORKERS = (
    "The cluster has no workers at present. Waiting for one; Ctrl-C stops the run. If none is on "
    "its way, start some with `dask worker`, or with the cluster's scale() or adapt()."
)


class ClusterPool:
    def __init__(self, cluster: Any, job: Job, rebuild: Rebuild, description: str) -> None:
        """`cluster` is a scheduler's address, or a client or cluster that stays the caller's."""

        def make_order() -> Order:
            return Order(
                secrets.token_hex(16), build(), rebuild, ReferenceDeals.of(job), description
            )

        with ExitStack() as stack:
            self._client = stack.enter_context(_client_of(cluster))
            self._check_versions()
            self._count_workers()
            self._dispatcher = stack.enter_context(closing(Dispatcher(self._client, make_order)))
            self._opened = stack.pop_all()

    def _check_versions(self) -> None:
        """Of the workers that are there by now. Each later one is checked by its first chunk."""
        # A function of the standard library, so that a worker without pomsim can answer too.
        for worker, found in self._client.run(version, "pomsim", on_error="return").items():
            if found != version("pomsim") and not isinstance(found, OSError):
                theirs = f"pomsim {found}" if isinstance(found, str) else "no pomsim"
                raise PomsimError(
                    f"The worker {worker} has {theirs}; it needs {version('pomsim')}."
                )

    def _count_workers(self) -> None:
        self._threads = int(sum(self._client.nthreads().values()))
        self._counted_at = time.monotonic()

    @property
    def workers(self) -> int:
        """How many threads to keep busy. It is never 0, as waiting work is what brings workers."""
        self._count_when_due()
        adaptive = getattr(self._client.cluster, "_adaptive", None)
        adapts = adaptive and adaptive.periodic_callback
        return max(self._threads, 1) * (_ADAPTIVE_DEMAND if adapts else 1)

    def _count_when_due(self) -> None:
        if time.monotonic() - self._counted_at < 1:
            return
        if self._client.status != "running":
            raise PomsimError(LOST)
        try:
            self._count_workers()
        except Exception:  # the scheduler has just died, which the client's status will soon say
            self._counted_at = time.monotonic()

    def submit(self, start: int, stop: int, detail: Any) -> Future[Chunk]:
        return self._dispatcher.submit(start, stop, detail)

    def warnings(self) -> dict[str, str]:
        counted_at = self._counted_at
        self._count_when_due()
        found = stall_warnings()  # the client plays the first deals too
        if not self._threads:
            return found | {"": _NO_WORKERS}
        if counted_at == self._counted_at:
            return found
        try:
            answers = self._client.run(stall_warnings, on_error="ignore", callback_timeout=1)
        except Exception:  # a worker or the scheduler has just died; the chunks will tell which
            return found
        return found | {name: text for answer in answers.values() for name, text in answer.items()}

    def close(self) -> None:
        self._opened.close()


@contextmanager
def _client_of(cluster: Any) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--cluster needs Dask. In pomsim's folder, run: pip install '.[cluster]'"
        ) from None
    if isinstance(cluster, Client):
        if cluster.status != "running":
            raise InputError("The client that was given as the cluster is closed.")
        yield cluster
        return
    address = cluster if isinstance(cluster, str) else getattr(cluster, "scheduler_address", None)
    if not isinstance(address, str):
        raise InputError(
            f"cluster must be a scheduler's address, a Client or a Dask cluster, not {cluster!r}."
        )
    if isinstance(cluster, str):
        cluster = address = address.strip()
        _require_certificates(address)
    with _without_client_logs():
        try:
            client = Client(cluster, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(f"{address!r} is not a scheduler's address: {error}") from None
        except (OSError, RuntimeError) as error:
            cause = f" ({error.__cause__ or error})" if address.startswith("tls://") else ""
            raise PomsimError(f"No Dask scheduler answers at {address}{cause}.") from None
        try:
            yield client
        finally:
            client.close(timeout=1)


def _require_certificates(address: str) -> None:
    from distributed import Security

    if not address.startswith("tls://"):
        return
    try:
        context = Security().get_connection_args("client")["ssl_context"]
    except OSError as error:
        raise InputError(f"Cannot use the certificates in Dask's configuration: {error}") from None
    if context is None:
        raise InputError(
            f"{address} needs certificates. Name their files in the environment variables\n"
            "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and\n"
            "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY, or pass a Client that has its `security`."
        )


@contextmanager
def _without_client_logs() -> Iterator[None]:
    """We word a lost connection ourselves. No level is changed, and nothing stays behind."""

    def is_wanted(record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], OSError))

    loggers = [logging.getLogger(f"distributed.{name}") for name in ("client", "batched")]
    for logger in loggers:
        logger.addFilter(is_wanted)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(is_wanted)
