"""The store of compiled code. It is only ever a shortcut: any failure means compiling again."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

import numba
import numpy as np
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

from simulate.core.files import write_atomically

KERNEL, COMPARISON, PIECE = "kernel", "compared", "piece"
MAX_ENTRIES = {KERNEL: 300, COMPARISON: 1000, PIECE: 3000}
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def folder() -> Path:
    return Path(os.environ.get("POMSIM_CACHE") or user_cache_path("pomsim"))


def key_for(fingerprint: str) -> str:
    """For what depends on some code, and on all that compiles it for this machine."""
    target = cpu_target.target_context.codegen().magic_tuple()
    machine = target, sys.version, numba.__version__, np.__version__
    return hashlib.sha256(f"{fingerprint}{machine}".encode()).hexdigest()[:32]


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
    """Not flushed to the disk, which is slow: the checksum shows what a crash has torn."""
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        stored = hashlib.sha256(content).digest() + content
        write_atomically(folder() / f"{key}.{kind}", stored, durable=False)


def prune() -> None:
    for kind, most in MAX_ENTRIES.items():
        with suppress(OSError):
            entries = list(folder().glob(f"*.{kind}*"))
            if len(entries) > most:
                for path in sorted(entries, key=lambda path: path.stat().st_mtime)[:-most]:
                    path.unlink()
