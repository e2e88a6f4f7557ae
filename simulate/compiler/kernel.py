"""Compile a function of addresses to machine code that runs without the GIL, and cache it."""

import hashlib
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba.core import errors, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from simulate.compiler import cache, functions
from simulate.compiler.diagnosis import CompileError
from simulate.compiler.reach import Reach
from simulate.core.listener import listener


@dataclass(frozen=True)
class Kernel:
    call: Callable[..., int]  # for Python
    address: int  # for compiled code, in numba's calling convention


class _WholeProgram(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Private copies inline better, and cannot be mistaken for a namesake in another kernel.
        for function in self._final_module.functions:
            linked_in = function.linkage == binding.Linkage.linkonce_odr
            if linked_in and function.name.startswith("_ZN"):
                function.linkage = "internal"
        super()._optimize_final_module()


_loaded: dict[str, Kernel] = {}


def load_kernel(entry: Any, reached: Reach) -> Kernel:
    """Machine code for `entry`, which takes and returns ints. `reached` is `reach(entry)`."""
    context = cpu_target.target_context
    machine = context.codegen().magic_tuple(), sys.version, numba.__version__, np.__version__
    key = hashlib.sha256(f"{reached.fingerprint}{machine}".encode()).hexdigest()[:32]
    with global_compiler_lock:
        if key not in _loaded:
            rtsys.initialize(context)
            result = _restore(key)
            if result is None:
                listener().compiling()
                result = _compile(entry, reached, key)
            address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
            _loaded[key] = Kernel(result.entry_point, address)
        return _loaded[key]


def _compile(entry: Any, reached: Reach, key: str) -> Any:
    for function in reached.functions:
        functions.register(function)
    entry.__qualname__ = f"kernel_{key}"  # its symbol must be unique among all cached kernels
    library = _WholeProgram(cpu_target.target_context.codegen(), key)
    library.enable_object_caching()
    arguments = (types.int64,) * entry.__code__.co_argcount
    functions.failures.clear()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", errors.NumbaWarning)
            result = functions.compile_into(library, entry, arguments, entry=True)
    except Exception as error:
        raise CompileError([*functions.failures, error]) from error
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
            cache.write(key, dumps((needed, result._reduce())))
    return result


def _restore(key: str) -> Any:
    if (content := cache.read(key)) is None:
        return None
    context = cpu_target.target_context
    try:
        needed, parts = pickle.loads(content)
    except (ImportError, AttributeError):
        return None
    # Loading all of numba's libraries takes longer than a short run, so only do it on need.
    if not all(map(binding.address_of_symbol, needed)):
        context.refresh()
    return CompileResult._rebuild(context, *parts)
