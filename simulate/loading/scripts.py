"""Run a file again for its strategies, when it may be a script with no `__main__` guard.

Its statements run in order, up to the one that started the run. One that fails, or that is
refused because it would start something or change a file, is left out.
"""

import __future__

import ast
import builtins
import io
import random
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np

from simulate.compiler.reach import globals_read, reach
from simulate.kit import Game
from simulate.kit.strategy import Strategy
from simulate.loading.watch import FILE_CHANGES, PRIVATE_PREFIX, RUN, Refused


@dataclass
class Script:
    names: list[str]  # the strategies that are wanted from it
    line: int | None = None  # where it started the run, if that is known
    may_start_runs: bool = False
    # Each with the names that its statement would have defined.
    failures: dict[BaseException, set[str]] = field(default_factory=dict)

    def execute(self, module: ModuleType, source: bytes, file: str, is_main: bool) -> None:
        """`is_main` is false for the modules that the script imports."""
        flags = 0
        for statement in ast.parse(source, file).body:
            if is_main and self.line and self.line <= (statement.end_lineno or 0):
                return
            code = compile(ast.Module([statement], []), file, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            met_a_run = False
            try:
                exec(code, vars(module))
            except (Exception, SystemExit, Refused) as error:
                self.failures[error] = set(globals_read(code, "STORE_NAME"))
                met_a_run = isinstance(error, Refused) and error.event == RUN
            may_stop = is_main and not self.line and (met_a_run or self.may_start_runs)
            if may_stop and self.is_whole(module):
                return

    def lacks_a_result(self, module: ModuleType) -> bool:
        """Whether something that it was not allowed to start may be what the strategies need."""
        refused = {error.event for error in self.failures if isinstance(error, Refused)}
        return bool(refused - FILE_CHANGES) and not self.is_whole(module)

    def is_whole(self, module: ModuleType) -> bool:
        return not self.missing_names(module)

    def missing_names(self, module: ModuleType) -> list[str]:
        """Of the strategies, and of the globals that they use."""
        missing: list[str] = []
        for name in self.names:
            found = getattr(module, name, None)
            missing += _unbound_names(found) if isinstance(found, Strategy | Game) else [name]
        return missing

    def cause_of_missing(self, name: str) -> BaseException | None:
        cause = None
        for error, names in reversed(self.failures.items()):
            if name in names:
                cause = error
                if not (isinstance(error, NameError) and error.name):
                    break
                name = error.name
        return cause


@contextmanager
def undisturbed() -> Iterator[None]:
    """Keep a script's output, change of folder and random seeds from the program around it."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), chdir(Path.cwd()):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def functions_behind(given: Strategy | Game) -> list[FunctionType]:
    """Its own functions and those that they call, through other strategies too."""
    if isinstance(given, Game):
        return reach(tuple(given.written.values()), into_libraries=False).functions
    strategies, functions = [given], []
    for current in strategies:
        defaults = tuple(parameter.default for parameter in current.parameters.values())
        reached = reach(current.function, defaults, into_libraries=False)
        functions += reached.functions
        strategies += [s for s in reached.linked if isinstance(s, Strategy) and s not in strategies]
    return functions


def _unbound_names(given: Strategy | Game) -> Iterator[str]:
    for function in functions_behind(given):
        if function.__module__.startswith(PRIVATE_PREFIX):
            bound = function.__globals__.keys() | vars(builtins).keys()
            yield from (
                name for name in sorted(globals_read(function.__code__)) if name not in bound
            )
