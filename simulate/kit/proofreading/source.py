"""A function's syntax tree, and the function compiled anew with corrections."""

import ast
import linecache
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from simulate.compiler.reach import nested_code, written_code

Definition = ast.FunctionDef | ast.Lambda
# A function from a node, and then from these further arguments, to the node that replaces it.
Correction = tuple[Callable[..., ast.expr], *tuple[Any, ...]]


@dataclass(frozen=True)
class Source:
    module: ast.Module
    definition: Definition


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
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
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


def corrected_code(function: FunctionType, corrections: Mapping[ast.AST, Correction]) -> CodeType:
    def rebuilt(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(rebuilt, part))
        if not isinstance(part, ast.AST):
            return part
        node = type(part)(**{name: rebuilt(value) for name, value in ast.iter_fields(part)})
        if part in corrections:
            correct, *details = corrections[part]
            node = correct(ast.copy_location(node, part), *details)
        return ast.copy_location(node, part)

    source, code = source_of(function), written_code(function)
    assert source
    module = ast.fix_missing_locations(rebuilt(source.module))
    return _namesakes(code, _compiled(module, code.co_filename))[0]
