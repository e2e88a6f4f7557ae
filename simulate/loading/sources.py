"""Users' files: each is read once, so that what was played is what is saved and sent to workers."""

import ast
import hashlib
import importlib.util
import linecache
import posixpath
import traceback
from pathlib import Path
from types import CodeType, ModuleType

from simulate.core.errors import InputError
from simulate.loading.modules import NEVER_LOCAL, Package, imports_of, statements_behind

MAX_FILE_BYTES = 10_000_000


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
            for imported in imports_of(self.parse(found[name]), name, found[name]):
                stem = posixpath.join(folder, *imported.split("."))
                there = [p for p in (f"{stem}/__init__.py", f"{stem}.py") if self.exists(p)]
                if there and imported not in found and imported.split(".")[0] not in NEVER_LOCAL:
                    found[imported] = there[0]
                    waiting.append(imported)
        return found

    def parse(self, path: str) -> ast.Module:
        try:
            return ast.parse(self.read(path), str(self._on_disk(path)))
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno or 1}: {error.msg}.") from None

    def load(self, path: str, only: str | None = None) -> ModuleType:
        """Run a file as a module of a private package, named after its content and its helpers'.

        With `only`, run just what defining that name takes: a script must not start its run again.
        """
        modules = self.modules_of(path)
        content = repr([only] + [(name, self.files[file]) for name, file in modules.items()])
        package = f"_pomsim_{hashlib.sha256(content.encode()).hexdigest()[:16]}"
        try:
            return Package(package, self._code_of(modules, only)).load(next(iter(modules)))
        except (Exception, SystemExit) as error:
            ours = {str(self._on_disk(file)): file for file in modules.values()}
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in ours]
            place = f"{ours[frames[-1].filename]}, line {frames[-1].lineno}" if frames else path
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            raise InputError(f"{place}: {kind}{error}") from None

    def _code_of(self, modules: dict[str, str], only: str | None) -> dict[str, CodeType]:
        code: dict[str, CodeType] = {}
        for name, path in modules.items():
            file, tree = str(self._on_disk(path)), self.parse(path)
            if only and not code:
                tree.body = statements_behind(only, tree.body)
            # Tracebacks and pdb must show the text that ran, whatever the file holds by now.
            text = importlib.util.decode_source(self.files[path])
            linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
            code[name] = compile(tree, file, "exec", dont_inherit=True)
        return code
