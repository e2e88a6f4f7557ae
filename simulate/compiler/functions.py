"""Make ordinary Python functions callable from compiled code.

A function is compiled once for each set of argument types, to unoptimised LLVM code only. The
entry point that links it optimises everything in one pass, which is several times quicker than
numba's way of optimising and emitting every function on its own.
"""

import inspect
from functools import cache
from typing import Any

from numba.core import compiler, errors, types
from numba.core.codegen import JITCodeLibrary
from numba.core.cpu_options import ParallelOptions
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from simulate.compiler.lowerings import LOWERINGS, Emit, Lowering, failures, lowers, reject
from simulate.compiler.pipelines import pipeline_for


class _Unoptimised(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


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
    try:
        return compiler.compile_extra(
            *contexts, function, arguments, returns, flags, {}, library, pipeline_for(function)
        )
    except errors.NumbaError as error:
        failures.append(error)
        raise


_unfinished: set[tuple[Any, ...]] = set()


@cache
def lower_call(function: Any, arguments: tuple[Any, ...]) -> Lowering:
    mark = vars(function).get("primitive")
    if mark and (lowering := LOWERINGS[mark.name](*mark.details, *arguments)):
        return lowering
    if (function, arguments) in _unfinished:
        raise errors.TypingError(f"{function.__name__} calls itself, which does not compile")
    library = _Unoptimised(cpu_target.target_context.codegen(), function.__qualname__)
    _unfinished.add((function, arguments))
    try:
        compiled = compile_into(library, function, arguments, entry=False)
    finally:
        _unfinished.remove((function, arguments))

    def emit(context: Any, builder: Any, values: list[Any]) -> Any:
        context.add_linking_libs([library])
        return context.call_internal(builder, compiled.fndesc, compiled.signature, values)

    return compiled.signature, emit


@lowers("same as")
def _with_whole_ints(function: Any, *arguments: Any) -> Lowering:
    def whole(given: Any) -> Any:
        return types.int64 if isinstance(given, types.Integer) and given.bitwidth < 64 else given

    return lower_call(function, tuple(map(whole, arguments)))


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
                names = ", ".join(name for name in parameters.parameters if name != "self")
                raise reject(f"{function.__name__}({names}): {error}") from None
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
