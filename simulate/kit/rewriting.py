"""A function's syntax tree, and the function compiled anew with corrections."""

import ast
import builtins
import linecache
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from simulate.compiler.reach import nested_code, written_code

Definition = ast.FunctionDef | ast.Lambda
# A function from a node, and then from these further arguments, to what replaces the node.
Correction = tuple[Callable[..., Any], *tuple[Any, ...]]
Key = tuple[Any, ...]  # of a node, in any parsing of its file


@dataclass(frozen=True)
class Source:
    module: ast.Module
    definition: Definition


@dataclass(frozen=True, eq=False)
class Same:
    """Equal for one and the same object."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


def _compiled(module: ast.Module, file: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):  # Python has given them once already
        return compile(module, file, "exec", dont_inherit=True)


@lru_cache(maxsize=64)
def _parsed(text: str, file: str) -> tuple[ast.Module, CodeType] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text, file)
        return module, _compiled(module, file)
    except SyntaxError:  # the file has changed since it was imported
        return None


def _namesakes(code: CodeType, module: CodeType) -> list[CodeType]:
    start = code.co_name, code.co_firstlineno
    return [c for c in nested_code(module) if (c.co_name, c.co_firstlineno) == start]


def _content(code: CodeType) -> list[object]:
    """Not the byte code, which depends on what else was compiled along with the function."""
    return [
        (part.co_names, part.co_freevars, [c for c in part.co_consts if type(c) is not CodeType])
        for part in nested_code(code)
    ]


def source_of(function: FunctionType) -> Source | None:
    """None if there is no text that gives this function, as for one made by `exec`."""
    code = written_code(function)
    return _source_in("".join(linecache.getlines(code.co_filename, function.__globals__)), code)


@lru_cache(maxsize=1024)
def _source_in(text: str, code: CodeType) -> Source | None:
    if not (parsed := _parsed(text, code.co_filename)):
        return None
    module, compiled = parsed
    if list(map(_content, _namesakes(code, compiled))) != [_content(code)]:
        return None
    for node in ast.walk(module):
        if isinstance(node, Definition) and getattr(node, "name", "<lambda>") == code.co_name:
            first = next(iter(getattr(node, "decorator_list", [])), node)
            if first.lineno == code.co_firstlineno:
                return Source(module, node)
    return None


def outer_value(function: FunctionType, name: str) -> Iterator[Any]:
    """What a name that is none of the function's variables stands for, if it has a value yet."""
    code = written_code(function)
    if name in code.co_freevars:
        with suppress(ValueError):
            yield (function.__closure__ or ())[code.co_freevars.index(name)].cell_contents
    elif name not in (*code.co_varnames, *code.co_cellvars):
        yield from (
            names[name] for names in (function.__globals__, vars(builtins)) if name in names
        )


def key_of(node: Any) -> Key:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset, type(node).__name__


def corrections_of(function: FunctionType) -> dict[tuple[Key, str], Correction]:
    """By node and purpose. They stay with the function, as games and strategies may share it."""
    made: dict[tuple[Key, str], Correction] = vars(function).setdefault("corrections", {})
    return made


def correct_function(function: FunctionType, more: Mapping[tuple[Key, str], Correction]) -> None:
    """Give it new code, with these corrections and all earlier ones."""
    corrections_of(function).update(more)
    by_node: dict[Key, list[Correction]] = {}
    for (key, _), correction in sorted(corrections_of(function).items(), key=lambda item: item[0]):
        by_node.setdefault(key, []).append(correction)

    def rebuilt(part: Any) -> Any:
        if isinstance(part, list):  # a statement may become several
            items = map(rebuilt, part)
            return [one for item in items for one in (item if isinstance(item, list) else [item])]
        if not isinstance(part, ast.AST):
            return part
        node: Any = type(part)(**{name: rebuilt(value) for name, value in ast.iter_fields(part)})
        node = ast.copy_location(node, part)
        for correct, *details in by_node.get(key_of(part), []) if hasattr(part, "lineno") else []:
            node = correct(node, *details)
            node = node if isinstance(node, list) else ast.copy_location(node, part)
        return node

    source, code = source_of(function), written_code(function)
    assert source
    body = [
        rebuilt(part) if source.definition in ast.walk(part) else part
        for part in source.module.body
    ]
    module = ast.fix_missing_locations(ast.Module(body, []))
    vars(function).setdefault("written_code", code)
    function.__code__ = _namesakes(code, _compiled(module, code.co_filename))[0]
