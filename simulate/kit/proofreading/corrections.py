"""The corrections that proofreading makes. Each gives the node that takes another's place."""

import ast
from typing import Any


def as_written(node: ast.expr) -> ast.expr:
    """No correction, in a place where one for another call of the function would do harm."""
    return node


def as_constant(node: ast.expr, value: Any) -> ast.expr:
    return ast.Constant(value)


def over_a_copy(zone: ast.expr) -> ast.expr:
    """For a loop that takes cards out of its own zone, and would pass over every other one."""
    loop = ast.comprehension(ast.Name("card", ast.Store()), zone, [], 0)
    return ast.ListComp(ast.Name("card", ast.Load()), [loop])


def as_equality(comparison: ast.Compare) -> ast.expr:
    """`is` between numbers, or `in` with an action that has no arguments."""
    is_negated = isinstance(comparison.ops[0], ast.NotIn | ast.IsNot)
    operator = ast.NotEq() if is_negated else ast.Eq()
    return ast.Compare(comparison.left, [operator], comparison.comparators)


def one_by_one(comparison: ast.Compare) -> ast.expr:
    """`action in (Do.take, Do.stop)`, whose items compiled code cannot hold in one tuple."""
    options: Any = comparison.comparators[0]
    tests: list[ast.expr] = [ast.Compare(comparison.left, [ast.Eq()], [o]) for o in options.elts]
    any_of = ast.BoolOp(ast.Or(), tests) if len(tests) > 1 else tests[0]
    return ast.UnaryOp(ast.Not(), any_of) if isinstance(comparison.ops[0], ast.NotIn) else any_of
