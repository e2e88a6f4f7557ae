"""Make ordinary Python functions callable from compiled code.

A function is compiled once for each set of argument types, to unoptimised LLVM code only. The
entry point that links it optimises everything in one pass, which is several times quicker than
numba's way of optimising and emitting every function on its own.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba.core import compiler, errors, types
from numba.core.codegen import JITCodeLibrary
from numba.core.cpu_options import ParallelOptions
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

F = TypeVar("F", bound=Callable[..., Any])
Emit = Callable[[Any, Any, list[Any]], Any]  # (target context, IR builder, arguments) -> value
Lowering = tuple[Any, Emit]  # a numba signature, and the code for a call that has it

# Numba buries an error inside a callee under pages of context; these are the errors themselves.
failures: list[Exception] = []


def native(lower: Callable[..., Lowering | None]) -> Callable[[F], F]:
    """Give a function hand-written LLVM code. Where `lower` returns None, its body is compiled."""

    def attach(function: F) -> F:
        vars(function)["lower"] = lower
        return function

    return attach


def inline(function: F) -> F:
    """Have the compiler copy this function into its callers, whatever its size."""
    vars(function)["inline"] = True
    return function


class _Unoptimised(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def is_ours(function: Any) -> bool:
    return (function.__module__ or "").partition(".")[0] in ("simulate", "strategies")


def compile_into(library: Any, function: Any, arguments: tuple[Any, ...], *, entry: bool) -> Any:
    flags = compiler.Flags()
    flags.nrt = flags.boundscheck = True
    flags.no_cfunc_wrapper = True
    flags.auto_parallel = ParallelOptions(False)
    flags.release_gil = entry
    flags.no_cpython_wrapper = flags.no_compile = not entry
    flags.forceinline = vars(function).get("inline", False)
    contexts = cpu_target.typing_context, cpu_target.target_context
    returns = types.int64 if entry else None
    pipeline = compiler.Compiler
    if not is_ours(function):
        # Imported here because it builds on this module.
        from simulate.compiler.fidelity import FaithfulCompiler as pipeline
    try:
        return compiler.compile_extra(
            *contexts, function, arguments, returns, flags, {}, library, pipeline
        )
    except errors.NumbaError as error:
        failures.append(error)
        raise


_unfinished: set[Any] = set()


@cache
def lower_call(function: Any, arguments: tuple[Any, ...]) -> Lowering:
    lower = vars(function).get("lower")
    if lower and (lowering := lower(*arguments)):
        return lowering  # type: ignore[no-any-return]
    if function in _unfinished:
        raise errors.TypingError(f"{function.__name__} calls itself, which does not compile")
    library = _Unoptimised(cpu_target.target_context.codegen(), function.__qualname__)
    _unfinished.add(function)
    try:
        compiled = compile_into(library, function, arguments, entry=False)
    finally:
        _unfinished.remove(function)

    def emit(context: Any, builder: Any, values: list[Any]) -> Any:
        context.add_linking_libs([library])
        return context.call_internal(builder, compiled.fndesc, compiled.signature, values)

    return compiled.signature, emit


@cache
def template_of(function: Any) -> Any:
    """Numba's typing rule for calls to `function`, as a plain call or as a record's method."""
    parameters = inspect.signature(function)
    emitters: dict[tuple[Any, ...], Emit] = {}

    class Template(AbstractTemplate):
        key = function
        this = None  # the record, once numba has bound the method to one

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            try:
                bound = parameters.bind(*([self.this] if self.this else []), *args, **kws)
            except TypeError as error:
                message = f"{function.__name__}({', '.join(parameters.parameters)}): {error}"
                failures.append(errors.TypingError(message))
                raise failures[-1] from None
            given = tuple(
                types.unliteral(bound.arguments[name])
                if name in bound.arguments
                else self.context.resolve_value_type(parameter.default)
                for name, parameter in parameters.parameters.items()
            )
            signature, emit = lower_call(function, given)
            emitters[signature.args] = emit
            signature = signature.replace(pysig=parameters)
            return signature.as_method() if self.this else signature

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        return emitters[signature.args](context, builder, values)

    return Template


@cache
def register(function: Any) -> None:
    """Let compiled code call `function` by its name."""
    infer_global(function, types.Function(template_of(function)))


def reject(message: str) -> Exception:
    """The error for a `lower` function to raise at arguments that it cannot take."""
    failures.append(errors.TypingError(message))
    return failures[-1]
