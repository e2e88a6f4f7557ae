"""A run's files, and the modules that they make."""

import posixpath
import re
import traceback
from collections.abc import Iterable
from contextlib import ExitStack
from types import ModuleType

from simulate.core.errors import InputError
from simulate.loading.home import Home, Load
from simulate.loading.mirror import mirrored
from simulate.loading.modules import LOADING
from simulate.loading.paths import portable
from simulate.loading.scripts import Script, undisturbed
from simulate.loading.store import Store
from simulate.loading.watch import FILE_CHANGES, PRIVATE_PREFIX, STARTS


class Sources(Store):
    def __init__(
        self,
        saved: dict[str, bytes] | None = None,
        base: str | None = None,
        data: Iterable[str] = (),
    ) -> None:
        super().__init__(saved, base, data)
        self._homes: dict[str, Home] = {}
        self._scripts: dict[str, Script] = {}
        self._loaded: dict[str, ModuleType] = {}

    def expect_object(self, path: str, name: str, line: int | None) -> None:
        """Say that `name` in this file was given as an object.

        The user's program has run the file already, so it is loaded as a `Script`, without its side
        effects.
        """
        self._scripts.setdefault(self.place(path), Script([], line)).names.append(name)

    def load(self, path: str) -> ModuleType:
        """Run a file as a module. Within a run each file is one module, loaded or imported.

        The files that it opens meanwhile join the run. If the run was saved, it finds its copies.
        """
        path = portable(path)
        with LOADING:
            if path not in self._loaded:
                self.read(path)
                script = self._scripts.get(self.place(path))
                module = self._load_script(path, script) if script else self._run(Load(path))
                self._loaded[path] = module
            return self._loaded[path]

    def _home_of(self, path: str) -> Home:
        folder = posixpath.dirname(path)
        return self._homes.setdefault(self.place(folder), Home(self, folder))

    def _load_script(self, path: str, script: Script) -> ModuleType:
        home = self._home_of(path)
        before = dict(home.packages)
        with undisturbed():
            module = self._run(Load(path, script, FILE_CHANGES | STARTS))
        if script.lacks_a_result(module):
            # The strategy is built on something that was refused, such as a call of `tune`.
            home.packages, script.failures, script.may_start_runs = before, {}, True
            with undisturbed():
                module = self._run(Load(path, script, FILE_CHANGES))
        for name in script.missing_names(module):
            if cause := script.cause_of_missing(name):
                raise self._blame(path, cause)
            if name in script.names:
                raise InputError(
                    f"{path} does not define {name} when it is imported. Define it "
                    "at the top level, above the `__main__` guard."
                )
        return module

    def _run(self, how: Load) -> ModuleType:
        with ExitStack() as stack:
            if self.frozen and self.data:
                how.mirror = stack.enter_context(mirrored(self))
            try:
                module = self._home_of(how.path).load(how.path, how)
            except (Exception, SystemExit) as error:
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
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        # Python's own messages name a user's module by its private package.
        text = re.sub(rf"{PRIVATE_PREFIX}\w+\.", "", str(error))
        if self.frozen and isinstance(error, FileNotFoundError):
            text += "\nThe run holds no copy of this file."
        return InputError(f"{place}: {kind}{text}")
