"""A run's saved files, laid out as they once lay, for code that opens them by their paths."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from simulate.core.errors import PomsimError
from simulate.loading.paths import is_from_windows
from simulate.loading.store import Store
from simulate.loading.watch import is_installed


class Mirror(MetaPathFinder):
    def __init__(self, store: Store, root: Path) -> None:
        self._store, self._root, self._outside = store, root, Path.cwd()

    def copy_of(self, path: str) -> Path:
        return self._root / self._store.place(path).lstrip("/")

    def holds(self, path: str) -> bool:
        return Path(path).resolve().is_relative_to(self._root)

    def fill(self) -> None:
        here = self.copy_of(".")
        here.mkdir(parents=True, exist_ok=True)
        for path, content in self._store.files.items():
            self.copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            self.copy_of(path).write_bytes(content)
            if "/" in path and os.sep == "/" and is_from_windows(self._store.base):
                # Code written on Windows may open `data\w.npy`, which is one name here.
                (here / path.replace("/", "\\")).write_bytes(content)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """A library is not saved, so it is found and run where the original code would have."""
        for index, entry in enumerate(sys.path):
            if Path(entry).is_absolute() and self.holds(entry):
                relative = os.path.relpath(entry, self.copy_of("."))
                sys.path[index] = os.path.normpath(self._store.on_disk(relative))
        with chdir(self._outside):
            spec = PathFinder.find_spec(name, path, target)
        is_source = spec and type(spec.loader) is SourceFileLoader
        if spec and spec.origin and is_source and not is_installed(spec.origin):
            spec.loader = _LoaderInFolder(name, spec.origin, self._outside)
        return spec


class _LoaderInFolder(SourceFileLoader):
    def __init__(self, name: str, path: str, folder: Path) -> None:
        super().__init__(name, path)
        self._folder = folder

    def exec_module(self, module: ModuleType) -> None:
        with chdir(self._folder):
            super().exec_module(module)


@contextmanager
def mirrored(store: Store) -> Iterator[Mirror]:
    """Work in the copy of the folder where the command first ran."""
    with TemporaryDirectory(prefix="pomsim-", ignore_cleanup_errors=True) as root:
        mirror = Mirror(store, Path(root).resolve())
        try:
            mirror.fill()
        except OSError as error:
            raise PomsimError(f"Cannot copy the run's files to {root}: {error.strerror}.") from None
        sys.meta_path.insert(sys.meta_path.index(PathFinder), mirror)
        try:
            with chdir(mirror.copy_of(".")):
                yield mirror
        finally:
            sys.meta_path.remove(mirror)
