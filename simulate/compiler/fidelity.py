"""Where numba's integers would quietly differ from Python's, make users' code agree, or raise."""

import operator
from types import ModuleType
from typing import Any

from numba.core import ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.utils import OPERATORS_TO_BUILTINS

from simulate.compiler.diagnosis import TEXT_FOR_NUMBER, reject_lines
from simulate.compiler.lowerings import Lowering, lowers
from simulate.compiler.wide import WideType, exact_left_shift, wider
from simulate.core.bits import WideSet
from simulate.core.marks import primitive

_TOO_WIDE = "an int has 64 bits; for a set of squares, use only() and has()"
_CONSTANTS = ir.Global | ir.FreeVar | ir.Const
_ARITHMETIC = {"*", "*=", "+", "+=", "%", "%=", "//", "//="}


@lowers("for ints only")
def _for_ints_only(left: Any, right: Any) -> Lowering | None:
    if left == right == types.int64:
        return None
    return types.none(left, right), lambda context, _, values: context.get_dummy_value()


@primitive("for ints only")
def _check_shift(value: int, places: int) -> None:
    if not 0 <= places < 64:
        raise OverflowError(_TOO_WIDE)


@primitive("for ints only")
def _check_left_shift(value: int, places: int) -> None:
    if not 0 <= places < 64 or value << places >> places != value:
        raise OverflowError(_TOO_WIDE)


@primitive("for ints only")
def _check_power(base: int, exponent: int) -> None:
    if exponent < 0:
        raise ValueError("a negative power needs a float, as in 2.0 ** n")


@primitive("exact left shift")
def _left_shift(value: Any, places: Any) -> Any:
    _check_left_shift(value, places)
    return value << places


@primitive("exact left shift")
def _left_shift_in_place(value: Any, places: Any) -> Any:
    _check_left_shift(value, places)
    value <<= places
    return value


@lowers("exact left shift")
def _lower_left_shift(value: Any, places: Any) -> Lowering | None:
    is_wide = isinstance(value, WideType) or isinstance(places, WideType)
    return (wider(wider, wider), exact_left_shift) if is_wide else None


_CHECKS = {
    **dict.fromkeys((operator.rshift, operator.irshift), _check_shift),
    **dict.fromkeys((operator.pow, operator.ipow), _check_power),
}
_REPLACEMENTS = {operator.lshift: _left_shift, operator.ilshift: _left_shift_in_place}
INSERTED = (_check_left_shift, *_CHECKS.values(), *_REPLACEMENTS.values())


def _has_wide_set(value: Any, limit: int) -> bool:
    if isinstance(value, tuple):
        return any(_has_wide_set(item, limit) for item in value)
    return type(value) is int and not -(2**63) <= value < limit and value.bit_length() < 256


def _widened(value: Any) -> Any:
    """All of a tuple's numbers, so that its items have one type and any of them can be picked."""
    if not isinstance(value, tuple):
        return WideSet(value) if type(value) is int else value
    if hasattr(value, "_make"):  # a named tuple, whose fields are of any types
        return value._make(_widened(v) if _has_wide_set(v, 2**63) else v for v in value)
    return tuple(map(_widened, value))


@register_pass(mutates_CFG=False, analysis_only=False)
class GuardIntegers(FunctionPass):
    _name = "pomsim_guard_integers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        function._definitions = build_definitions(function.blocks)
        numbers = _used_as_numbers(function)
        for block in function.blocks.values():
            statements, block.body = block.body, []
            for statement in statements:
                if isinstance(statement, ir.Assign):
                    _widen_constant(function, statement, numbers)
                    _guard_operation(block, statement)
                block.append(statement)
        function._definitions = build_definitions(function.blocks)
        return True


def refuse_text_for_numbers(function: Any, typemap: Any) -> None:
    """Numba, like Python, finds any number unequal to any text, and says nothing."""

    def sort_of(variable: Any) -> type | None:
        held = typemap[variable.name]
        held = held.types[0] if isinstance(held, types.BaseTuple) and held.types else held
        held = types.unliteral(held.dtype if isinstance(held, types.List | types.Set) else held)
        return int if isinstance(held, types.Integer) else str if held == types.string else None

    slips = [
        expression.loc
        for block in function.blocks.values()
        for expression in block.find_exprs("binop")
        if expression.fn in (operator.eq, operator.ne, operator.contains)
        and {sort_of(expression.lhs), sort_of(expression.rhs)} == {int, str}
    ]
    if slips:
        raise reject_lines(TEXT_FOR_NUMBER, slips)


def constant_value(function: Any, expression: Any) -> Any:
    """The value of a global, a literal or a module's attribute; None for anything else."""
    if isinstance(expression, ir.Var):
        expression = guard(get_definition, function, expression)
    if isinstance(expression, _CONSTANTS):
        return expression.value
    if isinstance(expression, ir.Expr) and expression.op == "getattr":
        module = constant_value(function, expression.value)
        return vars(module).get(expression.attr) if isinstance(module, ModuleType) else None
    return None


def _used_as_numbers(function: Any) -> set[str]:
    """Variables in arithmetic or handed to a type. From 2**63, those stay unsigned 64-bit."""
    names: set[str] = set()
    for expression in (e for block in function.blocks.values() for e in block.find_exprs()):
        if expression.op in ("binop", "inplace_binop"):
            if OPERATORS_TO_BUILTINS.get(expression.fn) in _ARITHMETIC:
                names |= {expression.lhs.name, expression.rhs.name}
        elif expression.op == "call" and isinstance(
            constant_value(function, expression.func), type
        ):
            names |= {argument.name for argument in expression.args}
    return names


def _widen_constant(function: Any, assignment: Any, numbers: set[str]) -> None:
    if isinstance(assignment.value, ir.Var):
        return
    value = constant_value(function, assignment.value)
    if _has_wide_set(value, 2**64 if assignment.target.name in numbers else 2**63):
        assignment.value = ir.Global("a set", _widened(value), assignment.loc)


def _guard_operation(block: Any, assignment: Any) -> None:
    value, place = assignment.value, assignment.loc

    def stored(expression: Any) -> Any:
        variable = block.scope.make_temp(place)
        block.append(ir.Assign(expression, variable, place))
        return variable

    def call(function: Any) -> Any:
        callee = stored(ir.Global(function.__name__, function, place))
        return ir.Expr.call(callee, (value.lhs, value.rhs), (), place)

    if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
        if value.fn in _CHECKS:
            stored(call(_CHECKS[value.fn]))
        elif value.fn in _REPLACEMENTS:
            assignment.value = call(_REPLACEMENTS[value.fn])
