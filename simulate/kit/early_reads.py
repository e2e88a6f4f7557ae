"""Numbers that Python reads from cards outside any game. What it makes of them follows no rule."""

import ast
import linecache
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

from simulate.compiler.reach import globals_read, nested_code
from simulate.core.namespaces import Namespace
from simulate.core.origins import is_users_file
from simulate.core.records import Row

_READING = {"simulate.core.records", "simulate.kit.card_descriptions", "simulate.kit.cards"}


@dataclass(frozen=True)
class _Place:
    file: str
    line: int
    is_import: bool = field(compare=False)  # at the top level of a module other than the script
    names: dict[str, Any] = field(compare=False, repr=False)  # its globals

    def statements(self) -> list[ast.stmt]:
        """Those that the line lies in, from the outermost."""
        with suppress(SyntaxError):
            tree = ast.parse("".join(linecache.getlines(self.file, self.names)))
            every = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
            return [node for node in every if node.lineno <= self.line <= (node.end_lineno or 0)]
        return []


@dataclass(frozen=True)
class EarlyRead:
    """The lines of the user's that led to it, from the innermost."""

    places: tuple[_Place, ...]

    @classmethod
    def now(cls) -> "EarlyRead | None":
        """None if it is pomsim that reads."""
        places: list[_Place] = []
        frame: FrameType | None = sys._getframe(1)
        while frame:
            code, module = frame.f_code, frame.f_globals.get("__name__")
            if is_users_file(code.co_filename):
                is_import = code.co_name == "<module>" and module != "__main__"
                places.append(_Place(code.co_filename, frame.f_lineno, is_import, frame.f_globals))
            elif str(module).startswith("simulate.") and module not in _READING and not places:
                return None
            frame = frame.f_back
        return cls(tuple(places)) if places else None

    def __str__(self) -> str:
        place = self.places[0]
        text = linecache.getline(place.file, place.line, place.names).strip()
        return f"{Path(place.file).name}, line {place.line}: {text}"

    @property
    def _own_places(self) -> Sequence[_Place]:
        """Without the lines that only imported the module which reads."""
        imports = (at for at, place in enumerate(self.places) if place.is_import)
        return self.places[: next(imports, len(self.places)) + 1]

    def reaches(self, functions: Sequence[FunctionType], was_with_game: bool) -> bool:
        """Whether these functions may use what was made of it.

        `was_with_game` says that they are the rules, and that it was read before those were used.
        """
        own = [(place, place.statements()) for place in self._own_places]
        if any(_keeps_nothing(statements[-1]) for _, statements in own if statements):
            return False
        homes = {id(function.__globals__) for function in functions}
        imports = [place for place in self.places if place.is_import]
        if imports and (was_with_game or any(id(place.names) in homes for place in imports)):
            return True
        place, statements = own[-1] if imports else own[0]
        declares = any(isinstance(statement, ast.ClassDef) for statement in statements[-2:])
        if was_with_game and (declares or _comes_before(place, functions)):
            return True
        kept = {name for at, found in own for last in found[-1:] for name in _kept_by(last, at)}
        return any(not kept.isdisjoint(_names_read(function)) for function in functions)


def _keeps_nothing(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    is_print = isinstance(call, ast.Call) and ast.unparse(call.func) == "print"
    return is_print or isinstance(statement, ast.Assert)


def _comes_before(place: _Place, functions: Sequence[FunctionType]) -> bool:
    codes = (function.__code__ for function in functions)
    return any(c.co_filename == place.file and c.co_firstlineno > place.line for c in codes)


def _kept_by(statement: ast.stmt, place: _Place) -> Iterator[str]:
    """The names that it sets, or whose objects it may change."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
            value = place.names.get(node.value.id)
            if value is not None and not isinstance(value, Namespace | ModuleType | Row):
                yield node.value.id


def _names_read(function: FunctionType) -> set[str]:
    """Its globals and free variables, and what it reads of any module of the user's."""
    code = function.__code__
    names = {*globals_read(code), *code.co_freevars}
    modules = (
        value for name in names if isinstance(value := function.__globals__.get(name), ModuleType)
    )
    if any(is_users_file(getattr(module, "__file__", None) or __file__) for module in modules):
        names |= {name for part in nested_code(code) for name in part.co_names}
    return names
