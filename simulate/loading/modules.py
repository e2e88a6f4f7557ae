"""Import a user's modules from memory, apart from every other module in the process."""

import ast
import builtins
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

# A file beside the strategy never shadows these, so it may itself be called random.py.
NEVER_LOCAL = {"cli", "numba", "numpy", "reports", "simulate", "strategies"}
NEVER_LOCAL |= sys.stdlib_module_names


def imports_of(tree: ast.Module, name: str, path: str) -> Iterator[str]:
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


class Package:
    """A user's modules, importing each other by their plain names but kept apart from all else."""

    def __init__(self, name: str, modules: dict[str, CodeType]) -> None:
        self.name, self.modules = name, modules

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
        path = module.__file__ = self.modules[name].co_filename

        def import_(
            target: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            target = _absolute(target, level, name, path)
            top = target.split(".")[0]
            if target and (top in NEVER_LOCAL or not self.holds(target)):
                return builtins.__import__(target, fromlist=fromlist)
            loaded = self.load(target)
            for child in (f"{target}.{item}".lstrip(".") for item in fromlist or ()):
                if self.holds(child):
                    self.load(child)
            return loaded if fromlist else self.load(top)

        vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_}
        exec(self.modules[name], vars(module))


def statements_behind(name: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements of a script that `name` is made from, directly or not."""
    needed, kept = {name, "*"}, set()
    while fresh := [s for s in body if s not in kept and needed.intersection(_bound_by(s))]:
        kept.update(fresh)
        needed |= {n.id for s in fresh for n in ast.walk(s) if isinstance(n, ast.Name)}
    return [statement for statement in body if statement in kept]


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.split(".")[0]
    elif isinstance(getattr(node, "ctx", None), ast.Store):
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        yield from (name.id for name in ast.walk(node) if isinstance(name, ast.Name))
    elif not (isinstance(node, ast.If) and "__main__" in ast.unparse(node.test)):
        for child in ast.iter_child_nodes(node):
            yield from _bound_by(child)
