"""One writer for each run folder, on a disk that can see to that."""

import secrets
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, SoftFileLock, Timeout

from simulate.core.errors import InputError
from simulate.core.listener import listener


@contextmanager
def sole_writer(file: Path) -> Iterator[None]:
    """Hold the lock of the folder that `file` is in."""
    if not _has_locks(file):
        listener().notice(
            f"The disk of {file.parent} has no locks. Let only one command write there at a time."
        )
        yield
        return
    lock = FileLock(file, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is writing {file.parent}.") from None
    try:
        yield
    finally:
        lock.release()


def _has_locks(file: Path) -> bool:
    """Try a lock that nobody else can hold, since a busy lock and a broken one fail alike."""
    probe = file.with_name(f"{file.name}-{secrets.token_hex(4)}")
    probe.touch()  # a folder that cannot be written is an error of its own
    try:
        with warnings.catch_warnings(action="ignore"), FileLock(probe, blocking=False) as lock:
            # A soft lock, which filelock may fall back to, would outlive a killed run.
            return not isinstance(lock, SoftFileLock)
    except (OSError, NotImplementedError):
        return False
    finally:
        with suppress(OSError):
            probe.unlink()
