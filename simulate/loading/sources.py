"""A run's files, and the modules that they make."""

import io
import posixpath
import random
import re
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from simulate.core.errors import InputError
from simulate.loading.format1 import StoredScript
from simulate.loading.home import Home, Load
from simulate.loading.mirror import mirrored
from simulate.loading.modules import LOADING
from simulate.loading.paths import portable
from simulate.loading.store import Store
from simulate.loading.watch import ASK_FOR_GUARD, FILE_CHANGES, PRIVATE_PREFIX, STARTS, Refused


class Sources(Store):
    def __init__(
        self,
        saved: dict[str, bytes] | None = None,
        base: str | None = None,
        data: Iterable[str] = (),
    ) -> None:
        super().__init__(saved, base, data)
        self._homes: dict[str, Home] = {}
        self._objects: dict[str, list[Mapping[str, Any]]] = {}  # by place
        self._loaded: dict[str, ModuleType] = {}

    def expect_object(self, origin: Mapping[str, Any]) -> None:
        """Say that the user's program has run a file already, so its side effects are refused."""
        require_guard(origin)
        self._objects.setdefault(self.place(origin["file"]), []).append(origin)

    def load(self, path: str) -> ModuleType:
        """Run a file as a module. Within a run each file is one module, loaded or imported.

        The files that it opens meanwhile join the run. If the run was saved, it finds its copies.
        """
        path = portable(path)
        with LOADING:
            if path not in self._loaded:
                self.read(path)
                origins = self._objects.get(self.place(path))
                module = self._load_again(path, origins) if origins else self._run(Load(path))
                self._loaded[path] = module
            return self._loaded[path]

    def _home_of(self, path: str) -> Home:
        folder = posixpath.dirname(path)
        return self._homes.setdefault(self.place(folder), Home(self, folder))

    def _load_again(self, path: str, origins: list[Mapping[str, Any]]) -> ModuleType:
        names = [origin["name"] for origin in origins]
        with _undisturbed():
            if "guarded" in origins[0]:
                module = self._run(Load(path, FILE_CHANGES | STARTS))
            else:
                module = self._load_stored_script(path, StoredScript(names, origins[0].get("line")))
        for name in names:
            if not hasattr(module, name):
                raise InputError(
                    f"{path} does not define {name} when it is imported. Define it "
                    "at the top level, above the `__main__` guard."
                )
        return module

    def _load_stored_script(self, path: str, script: StoredScript) -> ModuleType:
        home = self._home_of(path)
        before = dict(home.packages)
        module = self._run(Load(path, FILE_CHANGES | STARTS, script))
        was_refused = any(isinstance(error, Refused) for error in script.failures.values())
        if was_refused and any(script.missing(module)):
            home.packages, script.failures, script.may_start_runs = before, {}, True
            module = self._run(Load(path, FILE_CHANGES, script))
        for name in script.missing(module):
            if name in script.failures:
                raise self._blame(path, script.failures[name])
        return module

    def _run(self, how: Load) -> ModuleType:
        with ExitStack() as stack:
            if self.frozen and self.data:
                how.mirror = stack.enter_context(mirrored(self))
            try:
                module = self._home_of(how.path).load(how.path, how)
            except (Exception, SystemExit, Refused) as error:
                if not how.differing:
                    raise self._blame(how.path, error) from None
        if how.differing:
            raise InputError(
                f"{how.path} opens {how.differing[0]} by its full path, and that file is missing "
                "or has changed since the run began. Only a path that is relative to the working "
                "directory or to __file__ leads to the run's own copy."
            )
        return module

    def _blame(self, path: str, error: BaseException) -> InputError:
        """The error as an InputError that names the user's file and line."""
        ours = {str(self.on_disk(file)): file for file in self.files}
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in ours]
        if isinstance(error, InputError) and not frames:
            return error
        place = f"{ours[frames[-1].filename]}, line {frames[-1].lineno}" if frames else path
        kind = "" if isinstance(error, InputError | Refused) else f"{type(error).__name__}: "
        # Python's own messages name a user's module by its private package.
        text = re.sub(rf"{PRIVATE_PREFIX}\w+\.", "", str(error))
        if self.frozen and isinstance(error, FileNotFoundError):
            text += "\nThe run holds no copy of this file."
        return InputError(f"{place}: {kind}{text}")


def require_guard(origin: Mapping[str, Any]) -> None:
    if origin.get("guarded") is False:
        file = Path(origin["file"]).name
        raise InputError(f"{file} has no guard, so it cannot be loaded again. {ASK_FOR_GUARD}")


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Keep a script's output, change of folder and random seeds from the program around it."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), chdir(Path.cwd()):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
