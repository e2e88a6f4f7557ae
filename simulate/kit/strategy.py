"""The `@strategy` and `@scorer` decorators: a function, its parameters, and its machine code."""

import inspect
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from simulate.compiler import calls
from simulate.compiler.calls import Policy, as_action
from simulate.compiler.diagnosis import CompileError
from simulate.compiler.kernel import Kernel, load_kernel
from simulate.compiler.memory import reader
from simulate.compiler.reach import Linked, Reach, reach
from simulate.core.errors import InputError
from simulate.core.game import Game
from simulate.core.records import SCALARS, Record
from simulate.core.rng import Rng
from simulate.core.settings import Setting, find_setting

_RESERVED = {"view", "rng", *dir(Record)}
_fingerprinting = threading.local()


def ranged(default: float, low: float, high: float) -> Any:
    """A parameter's default and the values it may take; `tune` searches this range."""
    if not low <= default <= high:
        raise InputError(f"The default {default} is outside its range, {low} to {high}.")
    if any(isinstance(number, float) for number in (default, low, high)):
        default = float(default)
    return Setting("", default, low, high)


class Strategy(Linked):
    """A way to play. Inside another strategy, call it as `name(view, rng, **overrides)`."""

    def __init__(
        self, game: Game, function: Any, defaults: dict[str, Any], compiled: bool, scores: bool
    ) -> None:
        self.game, self.function, self.compiled = game, function, compiled
        self.name: str = function.__name__
        self.__doc__, self.__module__ = inspect.getdoc(function), function.__module__
        self.parameters = {name: self._declare(name, value) for name, value in defaults.items()}
        expected = ["view", *["action"] * scores, "params", "rng"]
        if len(inspect.signature(function).parameters) != len(expected):
            raise InputError(f"{self.name} must take ({', '.join(expected)}).")
        self._choose = _best_scoring(game, function) if scores else function
        kinds = {n: SCALARS.get(type(p.default), Policy) for n, p in self.parameters.items()}
        self._params: type[Record] = type("Params", (Record,), {"__annotations__": kinds})
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, kind) for name in ("view", "rng")]
            + [inspect.Parameter(name, kind, default=None) for name in self.parameters]
        )

    def _declare(self, name: str, default: Any) -> Setting:
        if name in _RESERVED:
            raise InputError(f"{self.name} cannot have a parameter called {name!r}.")
        if isinstance(default, Setting):
            return replace(default, name=name)
        if type(default) not in SCALARS and not isinstance(default, Strategy):
            raise InputError(
                f"The parameter {name} of {self.name} must be a bool, an int, a float or a "
                f"strategy, not a {type(default).__name__}."
            )
        return Setting(name, default)

    @property
    def description(self) -> str:
        """The first paragraph of its docstring."""
        return " ".join((self.__doc__ or "").partition("\n\n")[0].split())

    def __repr__(self) -> str:
        return self.name

    def __call__(self, view: Any, rng: Rng, *values: Any, **overrides: Any) -> int:
        given = self.__signature__.bind(view, rng, *values, **overrides).arguments
        changed = {name: given[name] for name in self.parameters if given.get(name) is not None}
        return (self.policy(changed) if changed else self._default_policy)(view, rng)

    def parameter(self, name: str) -> Setting:
        return find_setting(f"parameter of {self.name}:", name, self.parameters)

    def policy(self, values: dict[str, Any]) -> Policy:
        """Compiled if need be, with these parameter values and the defaults for the rest."""
        values = {name: p.default for name, p in self.parameters.items()} | values
        stored = {n: v._default_policy if isinstance(v, Strategy) else v for n, v in values.items()}
        return calls.make_policy(self._kernel, self._params(**stored))

    @cached_property
    def _default_policy(self) -> Policy:
        policy = self.policy({})
        calls.export(self, f"pomsim_{self.fingerprint}", policy, self._params)
        return policy

    @cached_property
    def _entry(self) -> Callable[[int, int, int], int]:
        view_at, params_at, rng_at = reader(self.game.view), reader(self._params), reader(Rng)
        choose = self._choose

        def entry(view: int, params: int, rng: int) -> int:
            return as_action(choose(view_at(view), params_at(params), rng_at(rng)))

        return entry

    @cached_property
    def _reach(self) -> Reach:
        under_way = vars(_fingerprinting).setdefault("strategies", set())
        if self in under_way:
            raise InputError(f"The strategy {self.name} hands decisions back to itself.")
        under_way.add(self)
        try:
            return reach(self._entry, into_libraries=self.compiled)
        finally:
            under_way.remove(self)

    @cached_property
    def fingerprint(self) -> str:
        defaults = tuple(parameter.default for parameter in self.parameters.values())
        return reach(self._reach.fingerprint, self.compiled, defaults).fingerprint

    @property
    def delegates(self) -> list["Strategy"]:
        return [other for other in self._reach.linked if isinstance(other, Strategy)]

    def run_as_python(self, view: int, params: int, rng: int) -> int:
        # A copy of the view alone: Python code could otherwise keep it, or read past its end.
        seen = self.game.view._copied_from(view)
        return as_action(self._choose(seen, self._params._copied_from(params), Rng._at(rng)))

    @cached_property
    def _kernel(self) -> Kernel:
        if not self.compiled:
            return calls.python_kernel(lambda *addresses: self.run_as_python(*addresses))
        for other in self.delegates:
            if other.game is not self.game:
                raise InputError(f"{self.name} uses {other.name}, which plays {other.game.title}.")
            other._default_policy  # noqa: B018 - its address must be known before ours is linked
        try:
            return load_kernel(self._entry, self._reach)
        except CompileError as error:
            code = self.function.__code__
            file, line = error.place or (code.co_filename, code.co_firstlineno)
            raise InputError(
                f"{self.name} does not compile: {Path(file).name}, line {line}: {error.cause}\n"
                "To run it as plain Python, add compiled=False to its decorator."
            ) from None


def _best_scoring(game: Game, score: Any) -> Callable[[Any, Any, Rng], int]:
    count_legal, nth_legal = game.count_legal, game.nth_legal

    def choose(view: Any, params: Any, rng: Rng) -> int:
        best, best_value, ties = 0, 0.0, 0
        for index in range(count_legal(view)):
            action = nth_legal(view, index)
            value = float(score(view, action, params, rng))
            if value != value:
                raise ValueError("an action's score is not a number")
            if ties == 0 or value > best_value:
                best, best_value, ties = action, value, 1
            elif value == best_value:
                ties += 1
                if rng.below(ties) == 0:
                    best = action
        return best

    return choose


def _decorator(
    game: ModuleType, defaults: dict[str, Any], compiled: bool, scores: bool
) -> Callable[[Callable[..., Any]], Strategy]:
    contract = getattr(game, "GAME", None)
    if not isinstance(contract, Game):
        raise InputError("Name the game first, as in @strategy(pompom).")
    return lambda function: Strategy(contract, function, defaults, compiled, scores)


def strategy(
    game: ModuleType, /, *, compiled: bool = True, **defaults: Any
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make a strategy of a function `(view, params, rng)` that returns an action."""
    return _decorator(game, defaults, compiled, scores=False)


def scorer(
    game: ModuleType, /, *, compiled: bool = True, **defaults: Any
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make a strategy of a function `(view, action, params, rng)` that scores one legal action.

    The highest score is played, and ties are broken at random.
    """
    return _decorator(game, defaults, compiled, scores=True)
