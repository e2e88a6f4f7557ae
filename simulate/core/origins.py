"""Whose code is this: pomsim's, a library's, or the user's?"""

import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).resolve().parents[1]
# The classics are written as a user would write them, and get the same care.
_CLASSICS = _PACKAGE / "games" / "classics"
_OURS = _PACKAGE, _PACKAGE.with_name("strategies")
_LIBRARIES = Path(np.__file__).resolve().parents[1], Path(sysconfig.get_path("stdlib")).resolve()


@cache
def _lies_in(file: str, *folders: Path) -> bool:
    return any(map(Path(file).resolve().is_relative_to, folders))


def is_shipped(function: Any) -> bool:
    """Whether pomsim brought this function along, and so its tests cover it."""
    return _lies_in(function.__code__.co_filename, *_OURS)


def is_trusted(function: Any) -> bool:
    """Shipped and not a classic, so compiled without the checks that users' code gets."""
    return is_shipped(function) and not _lies_in(function.__code__.co_filename, _CLASSICS)


def is_users_file(file: str) -> bool:
    if file.startswith("<frozen "):
        return False
    return _lies_in(file, _CLASSICS) or not _lies_in(file, *_OURS, *_LIBRARIES)
