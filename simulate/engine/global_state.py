"""Does plain Python keep anything outside its memory or the state? Every game would share it."""

import pickle
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from simulate.compiler.reach import globals_read, nested_code
from simulate.core.namespaces import Namespace
from simulate.core.origins import is_users_file
from simulate.engine.effort import MILLION
from simulate.engine.game_loops import rules_reach
from simulate.engine.match import Match
from simulate.engine.trial_decisions import gather
from simulate.kit.strategy import Strategy

_DEALS, _EFFORT = 2, MILLION
_SNAPSHOT_EVERY = 7  # decisions; what is cleared after each game would look unchanged at its end


def _content(value: Any) -> object:
    """Something that compares equal for as long as the value is unchanged."""
    if isinstance(value, ModuleType | Strategy | Namespace):
        return None
    if isinstance(value, type):
        return [_content(v) for n, v in vars(value).items() if not n.startswith("__")]
    if isinstance(value, FunctionType):
        return _content((value.__defaults__, value.__kwdefaults__, vars(value)))
    try:
        return pickle.dumps(value)
    except Exception:  # it holds a lock, a lambda or the like
        return repr(getattr(value, "__dict__", value))


def _outside(function: Any) -> Iterator[tuple[str, Any]]:
    """What a function can reach without its arguments."""
    code = function.__code__
    names = {name: function.__globals__.get(name) for name in globals_read(code)}
    names |= {n: function.__globals__.get(n) for n in globals_read(code, "STORE_GLOBAL")}
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    names |= {name: cell.cell_contents for name, cell in cells}
    yield function.__name__, function
    attributes = {name for part in nested_code(code) for name in part.co_names}
    for name, value in names.items():
        if not isinstance(value, ModuleType):
            yield name, value
        elif is_users_file(getattr(value, "__file__", None) or __file__):
            yield from ((f"{name}.{n}", v) for n, v in vars(value).items() if n in attributes)


def changed_outside_memory(match: Match) -> list[str]:
    """The names of the globals and the like that change as the match's strategies play."""
    functions = [
        function
        for binding in match.bindings
        if binding.is_users and not binding.is_compiled
        for function in binding.reach.functions
    ]
    return list(_changed(functions, match))


def changed_outside_state(match: Match) -> dict[str, tuple[str, int]]:
    """The same for the game's rules, each with the file and line of a function that uses it."""
    changed = _changed(rules_reach(match.setup.game).functions, match)
    return {n: (f.__code__.co_filename, f.__code__.co_firstlineno) for n, f in changed.items()}


def _changed(reached: list[FunctionType], match: Match) -> dict[str, FunctionType]:
    functions = [function for function in reached if is_users_file(function.__code__.co_filename)]

    def contents() -> dict[tuple[Any, str], object]:
        return {(f, name): _content(value) for f in functions for name, value in _outside(f)}

    before, changed, decisions = contents(), dict[str, FunctionType](), 0

    def look(deal: int, seat: int) -> bool:
        nonlocal decisions
        decisions += 1
        if decisions % _SNAPSHOT_EVERY == 2:
            changed.update(
                (n, f) for (f, n), now in contents().items() if now != before.get((f, n))
            )
        return True

    if functions:
        gather(match, _DEALS, _EFFORT, look)
    return dict(sorted(changed.items()))
