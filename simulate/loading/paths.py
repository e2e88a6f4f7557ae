"""Users' paths in one form, so that a run made on one system is understood on another."""

import os
import posixpath
import re
from functools import lru_cache
from pathlib import PurePosixPath

_DRIVE = re.compile(r"[A-Za-z]:/")


def portable(path: str) -> str:
    """With forward slashes, and no `./`. A run knows its files by these paths."""
    return PurePosixPath(path.replace("\\", "/")).as_posix()


@lru_cache(maxsize=2**16)
def place_of(path: str, base: str) -> str:
    """The path from the root, which is equal for all ways to write it. A drive is a folder."""
    parts = (f"/{p[0]}{p[2:]}" if _DRIVE.match(f"{p}/") else p for p in map(portable, (base, path)))
    return posixpath.normpath("/" + posixpath.join(*parts).lstrip("/"))


def seen_from(folder: str, path: str) -> str:
    """A path of this machine, relative to a folder of it if both are on one drive."""
    try:
        return portable(os.path.relpath(path, folder))
    except ValueError:
        return portable(path)


def is_from_windows(base: str) -> bool:
    return bool(_DRIVE.match(f"{portable(base)}/")) or base.startswith("\\\\")
