"""Our own functions' unoptimised LLVM code, kept on disk one function at a time.

An edit to a game or a strategy changes its kernel, but not the engine, the kit and the base game
that are linked into it. Translating those again would be most of the wait.
"""

import pickle
from dataclasses import dataclass
from functools import cache
from typing import Any

from llvmlite import binding
from numba.core import types

from simulate.compiler import cache as store
from simulate.compiler.lanes import LanesType
from simulate.compiler.reach import reach
from simulate.compiler.references import Reference
from simulate.compiler.wide import WideType
from simulate.core.game import GameSpec
from simulate.core.origins import is_trusted

_PLAIN = types.Number | types.Boolean | types.NoneType | WideType | LanesType


@dataclass(frozen=True)
class Piece:
    symbol: str
    returns: Any
    bitcode: bytes


class _NotKept(Exception):
    """Something in the function or its arguments is the user's, or cannot be described."""


@cache
def _fingerprint(root: Any, game: GameSpec | None) -> str | None:
    reached = reach(root, game=game, users_methods=False)
    return reached.fingerprint if all(map(is_trusted, reached.functions)) else None


def _described(given: Any, game: GameSpec | None) -> object:
    """A function or a numba type, in a way that means the same in another process."""
    if isinstance(given, _PLAIN):
        return str(given)
    if isinstance(given, types.BaseAnonymousTuple):
        return [_described(item, game) for item in given]
    if isinstance(given, Reference):
        return _described(given.kind, game), given.key[1:]
    if isinstance(given, types.Function):
        return _described(given.typing_key, game)
    if isinstance(given, types.Type) or not (found := _fingerprint(given, game)):
        raise _NotKept
    return found


def key_of(function: Any, arguments: tuple[Any, ...], game: GameSpec | None) -> str | None:
    try:
        return store.key_for(repr([_described(part, game) for part in (function, *arguments)]))
    except _NotKept:
        return None


def read(key: str) -> Piece | None:
    content = store.read(key, store.PIECE)
    return Piece(*pickle.loads(content)) if content else None


def write(key: str, name: str, module: Any, entry: str, returns: Any) -> None:
    """`entry` is the function's symbol in the LLVM module, which holds all that it calls too."""
    text = str(module)
    # Those two marks mean that it needs an object of this process.
    if (
        not isinstance(returns, _PLAIN)
        or "missing Environment" in text
        or "dynamic.globals" in text
    ):
        return
    copy, symbol = module.clone(), f"_ZN_{name}_{key}"
    for function in copy.functions:
        if function.name == entry:
            function.name = symbol
        elif function.name.startswith("_ZN") and not function.is_declaration:
            function.linkage = "internal"  # numba's names are unique only within one process
    store.write(key, pickle.dumps((symbol, returns, copy.as_bitcode())), store.PIECE)


def module_of(piece: Piece) -> Any:
    return binding.parse_bitcode(piece.bitcode)
