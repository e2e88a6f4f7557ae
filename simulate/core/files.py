"""Writing files so that nothing is lost."""

import errno
import os
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from simulate.core.errors import InputError

_PAUSES = (0.01, 0.03, 0.1, 0.3, *[0.5] * 19)  # about ten seconds in all
_CANNOT_SYNC = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)

Content = bytes | Callable[[BinaryIO], None]  # a function writes what is too large to hold twice


def retry_while_busy(change: Callable[[], object]) -> None:
    """Windows and network disks refuse to rename or remove a file while somebody is reading it."""
    for pause in _PAUSES:
        try:
            change()
        except OSError as error:
            if not (isinstance(error, PermissionError) or error.errno == errno.EBUSY):
                raise
            time.sleep(pause)
        else:
            return
    change()


def write_atomically(path: Path, content: Content, durable: bool = True) -> None:
    """A kill leaves the old content or the new, never a part; if `durable`, a power cut too."""
    # The leading dot keeps Parquet readers from picking up a draft that a kill left behind.
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        with draft.open("wb") as file:
            if callable(content):
                content(file)
            else:
                file.write(content)
            file.flush()
            if durable:
                _sync(file.fileno())
        retry_while_busy(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:  # as some network disks cannot
            raise


def write_new(path: Path, content: bytes) -> None:
    """Write a file that the user named, but never over one of theirs."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError as error:
        raise InputError(f"{error.filename} already exists. Choose another name.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
