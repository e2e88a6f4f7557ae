"""Loading the scripts of stored run folders that were saved without asking for a guard.

Such a script's statements run in order, up to the one that started the run. One that fails, or that
is refused because it would start something or change a file, is left out.
"""

import __future__

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import ModuleType

from simulate.compiler.reach import globals_read
from simulate.kit import Game
from simulate.kit.strategy import Strategy
from simulate.loading.functions import functions_behind
from simulate.loading.watch import PRIVATE_PREFIX, RUN, Refused


@dataclass
class StoredScript:
    names: list[str]  # the strategies and games that are wanted from it
    line: int | None  # where it started the run, if the folder says
    may_start_runs: bool = False  # true on a second try, for a strategy that needs a run's result
    failures: dict[str, BaseException] = field(default_factory=dict)  # by the name left undefined

    def execute(self, tree: ast.Module, module: ModuleType, file: str, is_main: bool) -> None:
        """`is_main` is false for the modules that the script imports."""
        flags = 0
        for statement in tree.body:
            if is_main and self.line and self.line <= (statement.end_lineno or 0):
                return
            code = compile(ast.Module([statement], []), file, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            may_be_the_run = self.may_start_runs
            try:
                exec(code, vars(module))
            except (Exception, SystemExit, Refused) as error:
                earlier = isinstance(error, NameError) and self.failures.get(error.name or "")
                for name in globals_read(code, "STORE_NAME"):
                    self.failures.setdefault(name, earlier or error)
                may_be_the_run |= isinstance(error, Refused) and error.event == RUN
            if is_main and not self.line and may_be_the_run and not any(self.missing(module)):
                return

    def missing(self, module: ModuleType) -> Iterator[str]:
        """The wanted names that are not defined, and the globals that their code lacks."""
        for name in self.names:
            found = getattr(module, name, None)
            if not isinstance(found, Strategy | Game):
                yield name
                continue
            for function in functions_behind(found):
                if function.__module__.startswith(PRIVATE_PREFIX):
                    bound = function.__globals__.keys() | vars(builtins).keys()
                    yield from sorted(globals_read(function.__code__) - bound)
