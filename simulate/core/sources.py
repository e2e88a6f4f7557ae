"""Users' files: each is read once, so that what was played is what is saved and sent to workers."""

import ast
import builtins
import hashlib
import importlib.util
import linecache
import posixpath
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from simulate.core.errors import InputError

MAX_FILE_BYTES = 10_000_000
# A file beside the strategy never shadows these, so it may itself be called random.py.
_NEVER_LOCAL = {"cli", "numba", "numpy", "reports", "simulate", "strategies"}
_NEVER_LOCAL |= sys.stdlib_module_names


class Sources:
    """Files by the path that the user gave. Built from saved files, it never reads the disk."""

    def __init__(self, saved: dict[str, bytes] | None = None, base: str | None = None) -> None:
        self.files = dict(saved or {})
        self.base = base or str(Path.cwd())  # what relative paths were relative to
        self._frozen = saved is not None

    def exists(self, path: str) -> bool:
        return path in self.files or (not self._frozen and self._on_disk(path).is_file())

    def _on_disk(self, path: str) -> Path:
        return Path(self.base, Path(path).expanduser())

    def read(self, path: str) -> bytes:
        path = Path(path).as_posix()
        if path not in self.files:
            try:
                if not self.exists(path):
                    raise InputError(f"There is no file {path}.")
                if self._on_disk(path).stat().st_size > MAX_FILE_BYTES:
                    raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
                self.files[path] = self._on_disk(path).read_bytes()
            except OSError as error:
                raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        return self.files[path]

    def modules_of(self, path: str) -> dict[str, str]:
        """The paths of a file and of all that it imports from beside it, by module name."""
        path = Path(path).as_posix()
        folder = posixpath.dirname(path)
        found = {Path(path).stem.replace(".", "_"): path}
        waiting = list(found)
        while waiting:
            name = waiting.pop()
            for imported in _imports(self.parse(found[name]), name, found[name]):
                stem = posixpath.join(folder, *imported.split("."))
                there = [p for p in (f"{stem}/__init__.py", f"{stem}.py") if self.exists(p)]
                if there and imported not in found and imported.split(".")[0] not in _NEVER_LOCAL:
                    found[imported] = there[0]
                    waiting.append(imported)
        return found

    def parse(self, path: str) -> ast.Module:
        try:
            return ast.parse(self.read(path), str(self._on_disk(path)))
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno or 1}: {error.msg}.") from None

    def load(self, path: str) -> ModuleType:
        """Run a file as a module of a private package, named after its content and its helpers'."""
        modules = self.modules_of(path)
        content = repr([(name, self.files[file]) for name, file in modules.items()])
        package = f"_pomsim_{hashlib.sha256(content.encode()).hexdigest()[:16]}"
        try:
            return _Package(package, modules, self).load(next(iter(modules)))
        except (Exception, SystemExit) as error:
            ours = {str(self._on_disk(file)): file for file in modules.values()}
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in ours]
            place = f"{ours[frames[-1].filename]}, line {frames[-1].lineno}" if frames else path
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            raise InputError(f"{place}: {kind}{error}") from None


def _imports(tree: ast.Module, name: str, path: str) -> Iterator[str]:
    """Every dotted name that the module's import statements might load."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            targets = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = _absolute(node.module or "", node.level, name, path)
            targets = [f"{parent}.{alias.name}".lstrip(".") for alias in node.names]
        else:
            continue
        for parts in (target.split(".") for target in targets):
            yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def _absolute(target: str, level: int, importer: str, path: str) -> str:
    if not level:
        return target
    parts = importer.split(".") + ["__init__"] * path.endswith("__init__.py")
    return ".".join(filter(None, [*parts[:-level], target]))


class _Package:
    """A user's modules, importing each other by their plain names but kept apart from all else."""

    def __init__(self, name: str, modules: dict[str, str], sources: Sources) -> None:
        self.name, self.modules, self.sources = name, modules, sources

    def holds(self, name: str) -> bool:
        return any(f"{module}.".startswith(f"{name}.") for module in self.modules)

    def load(self, name: str) -> ModuleType:
        private = f"{self.name}.{name}".rstrip(".")
        if private in sys.modules:
            return sys.modules[private]
        parent_name, _, last = name.rpartition(".")
        parent = self.load(parent_name) if name else None
        if private in sys.modules:  # its package imported it
            return sys.modules[private]
        module = sys.modules[private] = ModuleType(private)
        if name in self.modules:
            try:
                self._execute(module, name)
            except BaseException:
                del sys.modules[private]
                raise
        if parent:
            setattr(parent, last, module)
        return module

    def _execute(self, module: ModuleType, name: str) -> None:
        path = self.modules[name]

        def import_(
            target: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            target = _absolute(target, level, name, path)
            top = target.split(".")[0]
            if target and (top in _NEVER_LOCAL or not self.holds(target)):
                return builtins.__import__(target, fromlist=fromlist)
            loaded = self.load(target)
            for child in (f"{target}.{item}".lstrip(".") for item in fromlist or ()):
                if self.holds(child):
                    self.load(child)
            return loaded if fromlist else self.load(top)

        file = module.__file__ = str(self.sources._on_disk(path))
        text = importlib.util.decode_source(self.sources.files[path])
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_}
        exec(compile(self.sources.parse(path), file, "exec"), vars(module))
