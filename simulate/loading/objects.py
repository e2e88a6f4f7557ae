"""The files behind a strategy that was given as an object.

Its module was loaded before anybody watched, so it is loaded once more to see what it reads.
"""

import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from simulate.compiler.reach import globals_read, reach
from simulate.core.errors import InputError
from simulate.core.origins import is_ours, is_users_file
from simulate.kit.strategy import Strategy
from simulate.loading.scripts import functions_behind
from simulate.loading.sources import Sources


@dataclass(frozen=True)
class _Copy:
    sources: Sources
    problem: str | None  # why these files do not give the object


# An object keeps what it has read, so its first copy stays right when the files change.
_copies: WeakKeyDictionary[Strategy, dict[tuple[str, int | None], _Copy]] = WeakKeyDictionary()


def origin_of(strategy: Strategy) -> dict[str, Any] | None:
    """Where to find it again, as the manifest says it, or None if it has no file."""
    module = sys.modules.get(strategy.__module__)
    file = getattr(module, "__file__", None)
    if not (file and Path(file).is_file() and getattr(module, strategy.name, 0) is strategy):
        return None
    origin = {"file": file, "name": strategy.name, "script": strategy.__module__ == "__main__"}
    return origin | {"line": _running_line(vars(module))}


def _running_line(namespace: dict[str, Any]) -> int | None:
    """How far the module's top level has got, if that is what started the run."""
    frame = inspect.currentframe()
    while frame:
        if frame.f_globals is namespace and frame.f_code.co_name == "<module>":
            return frame.f_lineno
        frame = frame.f_back
    return None


def gather_files(strategy: Strategy, origin: dict[str, Any], sources: Sources) -> Iterator[str]:
    """Add the strategy's source and data to a run's files, and yield any warnings."""
    copies, key = _copies.setdefault(strategy, {}), (sources.base, origin["line"])
    if key not in copies:
        copies[key] = _load_again(strategy, origin, sources.base)
    copy, disk = copies[key], Sources(base=sources.base)
    for path, content in copy.sources.files.items():
        if path in copy.sources.data:
            sources.keep_data(path, content)
        else:
            sources.files.setdefault(path, content)
        if disk.peek(path) not in (content, None):
            yield (
                f"{path} has changed since {strategy.name} was imported, which still plays as it "
                "did. Import it afresh to use the change."
            )
    sources.left_out |= copy.sources.left_out
    if copy.problem:
        yield (
            f"Loading {Path(origin['file']).name} again does not give the {strategy.name} that is "
            f"playing, so replay, resume and a cluster may refuse this run: {copy.problem}"
        )


def _load_again(strategy: Strategy, origin: dict[str, Any], base: str) -> _Copy:
    sources = Sources(base=base)
    sources.expect_object(origin["file"], origin["name"], origin["line"])
    try:
        again = getattr(sources.load(origin["file"]), origin["name"])
    except InputError as error:
        return _Copy(sources, str(error))
    if not isinstance(again, Strategy):
        return _Copy(sources, "it is not a strategy there.")
    ours, theirs = dict(_ingredients(strategy)), dict(_ingredients(again))
    differing = [name for name in ours if ours[name] != theirs.get(name)]
    return _Copy(sources, f"{differing[0]} differs." if differing else None)


def _ingredients(strategy: Strategy) -> Iterator[tuple[str, str]]:
    """A hash of each function of the user's that it calls, and of each value that those read."""
    for function in functions_behind(strategy):
        code = function.__code__
        if is_ours(function) or not is_users_file(code.co_filename):
            continue
        file = Path(code.co_filename).name
        # Not the byte code, which depends on what else was compiled along with the function.
        constants = tuple(value for value in code.co_consts if not inspect.iscode(value))
        yield f"{code.co_qualname} in {file}", reach(code.co_names, constants).fingerprint
        for name in sorted(globals_read(code)):
            value = function.__globals__.get(name)
            values = {name: value}
            if isinstance(value, ModuleType):
                values = {f"{name}.{n}": vars(value)[n] for n in code.co_names if n in vars(value)}
            for label, item in values.items():
                if not (isinstance(item, ModuleType) or callable(item)):
                    yield f"{label} in {file}", reach(item).fingerprint
