"""The store of compiled code. It is only ever a shortcut: any failure means compiling again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from simulate.core.files import write_atomically

MAX_ENTRIES = 300  # of each kind
KERNEL, COMPARISON = "kernel", "compared"
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("POMSIM_CACHE") or user_cache_path("pomsim"))


def read(key: str, kind: str = KERNEL) -> bytes | None:
    path = folder() / f"{key}.{kind}"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        path.touch()  # the least recently used entries are the first to go
    checksum, content = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    return content if hashlib.sha256(content).digest() == checksum else None


def write(key: str, content: bytes, kind: str = KERNEL) -> None:
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        write_atomically(folder() / f"{key}.{kind}", hashlib.sha256(content).digest() + content)
        entries = sorted(folder().glob(f"*.{kind}*"), key=lambda path: path.stat().st_mtime)
        for path in entries[:-MAX_ENTRIES]:
            path.unlink()
