"""Where numba's integers would quietly differ from Python's, make users' code agree, or raise."""

import operator
from typing import Any

from numba.core import compiler, ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import InlineClosureLikes

from simulate.compiler.functions import Lowering, native, register
from simulate.compiler.wide import I128, wide

_TOO_WIDE = "an int has 64 bits; for a set of squares, use only() and has()"


def _for_ints_only(left: Any, right: Any) -> Lowering | None:
    if left == right == types.int64:
        return None
    return types.none(left, right), lambda context, _, values: context.get_dummy_value()


@native(_for_ints_only)
def _check_shift(value: int, places: int) -> None:
    if not 0 <= places < 64:
        raise OverflowError(_TOO_WIDE)


@native(_for_ints_only)
def _check_left_shift(value: int, places: int) -> None:
    if not 0 <= places < 64 or value << places >> places != value:
        raise OverflowError(_TOO_WIDE)


@native(_for_ints_only)
def _check_power(base: int, exponent: int) -> None:
    if exponent < 0:
        raise ValueError("a negative power needs a float, as in 2.0 ** n")


_CHECKS = {
    **dict.fromkeys((operator.rshift, operator.irshift), _check_shift),
    **dict.fromkeys((operator.lshift, operator.ilshift), _check_left_shift),
    **dict.fromkeys((operator.pow, operator.ipow), _check_power),
}


def _needs_128_bits(value: object) -> bool:
    return type(value) is int and not -(2**63) <= value < 2**64 and value.bit_length() <= 128


def _constant_set(members: int) -> Any:
    @native(lambda: (wide(), lambda *_: I128(members & 2**128 - 1)))
    def constant() -> int:
        return members

    return constant


@register_pass(mutates_CFG=False, analysis_only=False)
class _Guard(FunctionPass):
    _name = "pomsim_guard"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            statements, block.body = block.body, []
            for statement in statements:
                if isinstance(statement, ir.Assign):
                    _guard(block, statement)
                block.append(statement)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        state.typingctx.refresh()  # for the functions that were just registered
        state.targetctx.refresh()
        return True


def _guard(block: Any, assignment: Any) -> None:
    value, place = assignment.value, assignment.loc

    def stored(expression: Any) -> Any:
        variable = block.scope.make_temp(place)
        block.append(ir.Assign(expression, variable, place))
        return variable

    def call(function: Any, *arguments: Any) -> Any:
        register(function)
        callee = stored(ir.Global(function.__name__, function, place))
        return ir.Expr.call(callee, arguments, (), place)

    if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
        if value.fn in _CHECKS:
            stored(call(_CHECKS[value.fn], value.lhs, value.rhs))
    elif isinstance(value, ir.Global | ir.FreeVar | ir.Const) and _needs_128_bits(value.value):
        assignment.value = call(_constant_set(value.value))


class FaithfulCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Guard, InlineClosureLikes)
        passes.finalize()
        return [passes]
