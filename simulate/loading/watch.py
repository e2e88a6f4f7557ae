"""See which files users' code opens as it loads, whatever library opens them for it."""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

PRIVATE_PREFIX = "_pomsim_"  # of the names of users' modules
ASK_FOR_GUARD = (
    "Keep definitions at the file's top level, and put what starts a run or a process, asks for "
    'input or changes a file under `if __name__ == "__main__":`.'
)

RUN = "pomsim.run"  # our own audit event, raised as a command starts
FILE_CHANGES = frozenset(
    {"open", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink"}
    | {"os.truncate", "shutil.rmtree", "shutil.move"}
)
STARTS = frozenset(
    {RUN, "_thread.start_new_thread", "_thread.start_joinable_thread", "builtins.input"}
    | {"os.exec", "os.fork", "os.posix_spawn", "os.startfile", "os.system", "subprocess.Popen"}
    | {"webbrowser.open"}
)
_EVENTS = FILE_CHANGES | STARTS | {"sqlite3.connect"}
_SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share")
_NOT_FOR_THE_USER = ("simulate.loading.", "simulate.compiler.", "linecache")

_on_read: ContextVar[Callable[[str], None] | None] = ContextVar("on_read", default=None)
_refused: ContextVar[frozenset[str]] = ContextVar("refused", default=frozenset())


class Refused(BaseException):
    """Users' code tried what it must not do a second time. `except Exception` lets this by."""

    def __init__(self, event: str) -> None:
        super().__init__(f"Loading the file again would repeat this ({event}). {ASK_FOR_GUARD}")
        self.event = event


@contextmanager
def watching(on_read: Callable[[str], None], refused: frozenset[str]) -> Iterator[None]:
    """Report each path opened for reading, and raise `Refused` at the given audit events."""
    _install_hook()
    reading, refusing = _on_read.set(on_read), _refused.set(refused)
    try:
        yield
    finally:
        _on_read.reset(reading)
        _refused.reset(refusing)


def is_repeating_a_script() -> bool:
    return bool(_refused.get())


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (on_read := _on_read.get()):
        return
    if not _is_for_the_user(sys._getframe(1)):
        return
    if event not in ("open", "sqlite3.connect"):
        if event in _refused.get():
            raise Refused(event)
        return
    if isinstance(arguments[0], int) or is_installed(path := os.fsdecode(arguments[0])):
        return
    flags = arguments[2] if event == "open" else os.O_RDONLY
    if flags & (os.O_WRONLY | os.O_RDWR) and event in _refused.get():
        raise Refused(event)
    if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        on_read(path)


def _is_for_the_user(frame: FrameType | None) -> bool:
    """Whether users' code caused the event, rather than we or a library being imported."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(PRIVATE_PREFIX):
            return True
        importing = frame.f_code.co_filename.startswith("<frozen importlib")
        if importing or module.startswith(_NOT_FOR_THE_USER):
            return False
        frame = frame.f_back
    return False


def is_installed(path: str) -> bool:
    file, ours = Path(path).absolute(), Path(__file__).parents[1]
    folders = [Path(folder) for folder in (*_SYSTEM_FOLDERS, sysconfig.get_path("stdlib"))]
    folders += [ours, ours.with_name("strategies")]
    in_a_package = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    in_memory = file.is_relative_to("/dev/shm")  # an ordinary disk, to its users
    return in_a_package or (any(map(file.is_relative_to, folders)) and not in_memory)
