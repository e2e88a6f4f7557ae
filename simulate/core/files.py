"""Writing files so that nothing is lost."""

import os
import secrets
from pathlib import Path

from simulate.core.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """A crash leaves the old content or the new, never a part."""
    # The leading dot keeps Parquet readers from picking up a draft that a kill left behind.
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
