"""Python's built-in functions, for the arguments with which numba lacks them."""

from typing import Any

from numba.core import types
from numba.extending import overload

from simulate.compiler.references import RowReference


@overload(sum)
def _sum(row: Any) -> Any:
    def add_up(row: Any) -> Any:
        total = 0
        for item in row:
            total += item
        return total

    return add_up if isinstance(row, RowReference) else None


@overload(float)
def _float_of_bool(value: Any) -> Any:
    def one_or_zero(value: Any) -> float:
        return 1.0 if value else 0.0

    return one_or_zero if isinstance(value, types.Boolean) else None


@overload(any)
def _any(items: Any) -> Any:
    def is_any(items: Any) -> bool:
        for item in items:  # noqa: SIM110 - this is `any` itself
            if item:
                return True
        return False

    return is_any if isinstance(items, RowReference | types.List) else None


@overload(all)
def _all(items: Any) -> Any:
    def are_all(items: Any) -> bool:
        for item in items:  # noqa: SIM110 - this is `all` itself
            if not item:
                return False
        return True

    return are_all if isinstance(items, RowReference | types.List) else None
