"""Compile a function with all that it reaches as one program, and put it in the cache."""

import pickle
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

from llvmlite import binding
from numba.core import config, errors, ir, ir_utils, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from simulate.compiler import cache as store
from simulate.compiler import functions, policies, unoptimised
from simulate.compiler.diagnosis import CompileError, forget_faults
from simulate.compiler.pipelines import INSERTED
from simulate.compiler.reach import Reach

# Importing each teaches numba something.
_EXTENSIONS = (
    "addresses",
    "builtins",
    "fields",
    "instructions",
    "lanes",
    "namespaces",
    "numbers",
    "rows",
    "zones",
)


_register_strategy = cache(policies.register_strategy)


class _WholeProgram(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Private copies inline better, and cannot be mistaken for a namesake in another kernel.
        # Numba starts the names of the functions that it makes with _ZN.
        for function in self._final_module.functions:
            linked_in = function.linkage == binding.Linkage.linkonce_odr
            if linked_in and function.name.startswith("_ZN"):
                function.linkage = "internal"
        super()._optimize_final_module()


@contextmanager
def _our_own_index_checks() -> Iterator[None]:
    """NUMBA_BOUNDSCHECK would override them, and the result would stay in the cache."""
    config.reload_config()
    theirs, config.BOUNDSCHECK = config.BOUNDSCHECK, None
    try:
        yield
    finally:
        config.BOUNDSCHECK = theirs


@contextmanager
def _keeping_stores() -> Iterator[None]:
    """After inlining a lambda or a comprehension, numba drops each `x[i] = y` that it thinks
    nobody reads, and it cannot see that x is part of a record.
    """

    def keep(store: Any, *analysis: Any) -> None:
        analysis[-1].add(store.target.name)  # the variables that may alias an argument

    kinds = ir.SetItem, ir.StaticSetItem
    ir_utils.alias_analysis_extensions.update(dict.fromkeys(kinds, keep))
    try:
        yield
    finally:
        for kind in kinds:
            del ir_utils.alias_analysis_extensions[kind]


def _named(function: Any, name: str) -> Any:
    """A copy under another name. A kernel's symbol must be unique among all that are cached."""
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    vars(copy).update(vars(function))
    copy.__qualname__ = name
    return copy


def build_kernel(entry: Any, reached: Reach, key: str) -> Any:
    for name in _EXTENSIONS:
        import_module(f"simulate.compiler.{name}")
    for function in (*INSERTED, *reached.functions):
        functions.register(function)
    for strategy in reached.linked:
        _register_strategy(strategy)
    library = _WholeProgram(cpu_target.target_context.codegen(), key)
    library.enable_object_caching()
    arguments = (types.int64,) * entry.__code__.co_argcount
    forget_faults()
    functions.failed.clear()
    try:
        with warnings.catch_warnings(), _our_own_index_checks(), _keeping_stores():
            warnings.simplefilter("ignore", errors.NumbaWarning)
            result = functions.compile_kernel(
                library, _named(entry, f"kernel_{key}"), arguments, reached.game
            )
    except Exception as error:
        raise CompileError(error) from error
    finally:
        unoptimised.pack_all()
    for environment in result._find_referenced_environments():
        library.codegen.set_env(environment.env_name, environment)
    module = library._final_module
    needed = [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration and not symbol.name.startswith("llvm.")
    ]
    # Code with an address of this process in it would crash the next one.
    if not any(v.name.startswith("numba.dynamic.globals") for v in module.global_variables):
        with suppress(pickle.PicklingError):
            store.write(key, dumps((needed, result._reduce())))
    store.prune()
    return result
