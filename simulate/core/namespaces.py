"""What compiled code reads like a module: namespaces, and a game's published helpers."""

import functools
from numbers import Integral
from types import ModuleType
from typing import Any, cast

from simulate.core.marks import F, primitive

_NOT_FOR_AUTHORS = "GAME", "TYPE_CHECKING", "publish_helpers"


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


def publish_helpers(namespace: dict[str, Any]) -> list[str]:
    """The public names that a game's package has imported. Functions get `with_python_ints`."""
    names = [
        name
        for name, value in sorted(namespace.items())
        if not (name.startswith("_") or name in _NOT_FOR_AUTHORS or isinstance(value, ModuleType))
    ]
    for name in names:
        if name.islower() and callable(namespace[name]):
            namespace[name] = with_python_ints(namespace[name])
            namespace[name].__module__ = namespace["__name__"]
            namespace[name].__qualname__ = name
    return names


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
