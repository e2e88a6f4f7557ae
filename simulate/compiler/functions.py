"""Make ordinary Python functions callable from compiled code.

A function is compiled once for each set of argument types, to unoptimised LLVM code only. The
entry point that links it optimises everything in one pass, which is several times quicker than
numba's way of optimising and emitting every function on its own.
"""

import inspect
from contextvars import ContextVar
from functools import cache
from typing import Any

from numba.core import cgutils, compiler, errors, types
from numba.core.cpu_options import ParallelOptions
from numba.core.imputils import fix_returning_optional
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from simulate.compiler import card_numbers, pieces
from simulate.compiler.diagnosis import boiled_down
from simulate.compiler.lowerings import LOWERINGS, Emit, Lowering, lowers, reject
from simulate.compiler.pipelines import pipeline_for
from simulate.compiler.references import address_in
from simulate.compiler.unoptimised import Unoptimised
from simulate.core.game import GameSpec


def _compile(library: Any, function: Any, arguments: tuple[Any, ...], *, entry: bool) -> Any:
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
        failed[function, arguments] = boiled_down(error)
        raise failed[function, arguments] from error


# Numba tries a call that fails again and again, which would multiply with each level of helpers.
failed: dict[tuple[Any, ...], Exception] = {}
_unfinished: set[tuple[Any, ...]] = set()
# Numba holds environments weakly. If one is freed, code that prints returns with the GIL held.
_environments: list[Any] = []
_game: ContextVar[GameSpec | None] = ContextVar("the game being compiled for", default=None)


def compile_kernel(
    library: Any, entry: Any, arguments: tuple[Any, ...], game: GameSpec | None
) -> Any:
    _game.set(game)
    return _compile(library, entry, arguments, entry=True)


@cache
def _translate(function: Any, arguments: tuple[Any, ...]) -> tuple[Any, str, Any]:
    """A library with the function in it, its symbol there, and the type that it returns."""
    library = Unoptimised(cpu_target.target_context.codegen(), function.__qualname__)
    key = pieces.key_of(function, arguments, _game.get())
    if key and (piece := pieces.read(key)):
        library.add_llvm_module(pieces.module_of(piece))
        return library, piece.symbol, piece.returns
    if (function, arguments) in _unfinished:
        raise reject(
            f"{function.__name__} calls itself; recursion does not compile, so write a loop"
        )
    if (function, arguments) in failed:
        raise errors.TypingError(failed[function, arguments].args[0])
    _unfinished.add((function, arguments))
    try:
        compiled = _compile(library, function, arguments, entry=False)
    finally:
        _unfinished.remove((function, arguments))
    _environments.append(compiled.environment)
    symbol, returns = compiled.fndesc.mangled_name, compiled.signature.return_type
    if key:
        library._ensure_finalized()
        pieces.write(key, function.__name__, library._final_module, symbol, returns)
    return library, symbol, returns


@cache
def lower_call(function: Any, arguments: tuple[Any, ...]) -> Lowering:
    mark = vars(function).get("primitive")
    if mark and (lowering := LOWERINGS[mark.name](*mark.details, *arguments)):
        return lowering
    return _lower_call_to(*_translate(function, arguments), arguments, "rarely" in vars(function))


def _lower_call_to(
    library: Any, symbol: str, returns: Any, arguments: tuple[Any, ...], is_rare: bool
) -> Lowering:
    signature = templates.signature(returns, *arguments)

    def emit(context: Any, builder: Any, values: list[Any]) -> Any:
        context.add_linking_libs([library])
        convention = context.call_conv
        shape = convention.get_function_type(returns, arguments)
        callee = cgutils.get_or_insert_function(builder.module, shape, symbol)
        marks = ("noinline",) if is_rare else None
        status, result = convention.call_function(
            builder, callee, returns, arguments, values, marks
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return fix_returning_optional(context, builder, signature, status, result)

    return signature, emit


@lowers("same as")
def _with_whole_ints(function: Any, *arguments: Any) -> Lowering:
    def whole(given: Any) -> Any:
        return types.int64 if isinstance(given, types.Integer) and given.bitwidth < 64 else given

    return lower_call(function, tuple(map(whole, arguments)))


@lowers("with numbers in force")
def _with_numbers_in_force(function: Any, *arguments: Any) -> Lowering:
    signature, call_as_written = lower_call(function, arguments)
    library, symbol, returns = _translate(function, arguments)
    library._ensure_finalized()
    if not (twin := card_numbers.twin_of(library._final_module, symbol, f"{symbol}_twin")):
        return signature, call_as_written
    holder = Unoptimised(cpu_target.target_context.codegen(), f"{function.__qualname__} twin")
    holder.add_llvm_module(twin)
    _, call_twin = _lower_call_to(holder, f"{symbol}_twin", returns, arguments, is_rare=True)

    def emit(context: Any, builder: Any, values: list[Any]) -> Any:
        table = card_numbers.load_table(builder, arguments[0].kind, address_in(builder, values[0]))
        result = cgutils.alloca_once(builder, context.get_value_type(returns))
        with builder.if_else(cgutils.is_null(builder, table), likely=True) as (usual, changed):
            with usual:
                builder.store(call_as_written(context, builder, values), result)
            with changed:
                card_numbers.put_in_force(builder, table)
                builder.store(call_twin(context, builder, values), result)
        return builder.load(result)

    return signature, emit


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
