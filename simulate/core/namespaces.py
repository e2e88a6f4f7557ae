"""What compiled code reads like a module: namespaces, and a game's published helpers."""

import functools
from numbers import Integral
from typing import Any, cast

from simulate.core.marks import F, primitive


def with_python_ints(function: F) -> F:
    """Read NumPy's narrow integers as whole ones, as compiled code does."""

    def whole(value: Any) -> Any:
        return value if isinstance(value, int) or not isinstance(value, Integral) else int(value)

    @functools.wraps(function, updated=())
    def widened(*values: Any, **named: Any) -> Any:
        if named:
            named = {name: whole(value) for name, value in named.items()}
        return function(*map(whole, values), **named)

    return cast(F, primitive("same as", function)(widened))


def publish_helpers(namespace: dict[str, Any]) -> None:
    """Apply `with_python_ints` to each function in a module's `__all__`."""
    for name in namespace["__all__"]:
        if name.islower() and callable(namespace[name]):
            namespace[name] = with_python_ints(namespace[name])
            namespace[name].__module__ = namespace["__name__"]
            namespace[name].__qualname__ = name


class Namespace:
    """Compiled code reads this object's attributes as constants, as it does a module's."""


class Numbered(Namespace):
    """A namespace that is also the numbers from 0, for `len`, `for`, `in` and `[name]`."""

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, name: str) -> int:
        raise NotImplementedError

    def _identity(self) -> object:
        """All that `len` and `[name]` depend on."""
        raise NotImplementedError
