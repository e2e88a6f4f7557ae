"""The `@strategy` and `@scorer` decorators: a function, its parameters, and its machine code."""

import inspect
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakSet

import numpy as np

from simulate.compiler.convention import Kernel, export_policy, python_kernel
from simulate.compiler.diagnosis import CompileError
from simulate.compiler.kernel import is_switched_off, load_kernel
from simulate.compiler.reach import Linked, Reach, reach
from simulate.core.arrays import ArraySetting, ArrayValue, Parameters
from simulate.core.card_numbers import with_numbers_in_force
from simulate.core.errors import InputError
from simulate.core.game import GameSpec, game_of, spec_of
from simulate.core.header import ViewHeader
from simulate.core.kinds import INT64, SCALARS, Kind
from simulate.core.memories import LABEL_SIZE
from simulate.core.origins import is_shipped, is_trusted
from simulate.core.policy import Callee, Decide, Policy, callee_of, make_policy
from simulate.core.records import Constant, Record, record_class
from simulate.core.rng import Rng
from simulate.core.settings import Setting, find_setting
from simulate.kit import entry_points
from simulate.kit.knowledge.readers import reads_knowledge
from simulate.kit.memories import declare_memory
from simulate.kit.proofreading import Declarations, proofread

_RESERVED = {"view", "rng", "_memory_owner", *dir(Record)}
_fingerprinting = threading.local()
_with_memory: WeakSet["Strategy"] = WeakSet()
MEMORY_LAYOUTS: dict[int, type[Constant]] = {}  # by the number that labels a strategy's memory


def ranged(default: float, low: float, high: float) -> Any:
    """A parameter's default and the values it may take; `tune` searches this range."""
    if not low <= default <= high:
        raise InputError(f"The default {default} is outside its range, {low} to {high}.")
    if any(isinstance(number, float) for number in (default, low, high)):
        default = float(default)
    return Setting("", default, low, high)


def _kind_of(parameter: Setting) -> Kind:
    if isinstance(parameter, ArraySetting):
        return parameter.kind
    return SCALARS.get(type(parameter.default), Policy)


class Strategy(Linked):
    """A way to play. Inside another strategy, call it as `name(view, rng, **overrides)`."""

    is_learned = False

    def __init__(
        self, game: Any, function: Any, defaults: dict[str, Any], compiled: bool, scores: bool
    ) -> None:
        self._game, self.function, self.compiled, self.is_scorer = game, function, compiled, scores
        self.name: str = function.__name__
        self.__doc__, self.__module__ = inspect.getdoc(function), function.__module__
        defaults = dict(defaults)
        memory = defaults.pop("memory") if isinstance(defaults.get("memory"), Mapping) else None
        self.parameters = {name: self._declare(name, value) for name, value in defaults.items()}
        self._require_arguments(has_memory=memory is not None)
        self.body, self._memory_size, self.memory = function, 0, None
        if memory is not None:
            self.memory, body = declare_memory(self.name, memory, function, compiled)
            self.body = entry_points.remembering(body, self.memory, scores)
            self._memory_size = LABEL_SIZE + self.memory.dtype.itemsize
            _with_memory.add(self)
        kinds = {name: _kind_of(setting) for name, setting in self.parameters.items()}
        self.params_class: type[Record] = record_class(
            "Params", Parameters, kinds | {"_memory_owner": INT64}
        )
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, kind) for name in ("view", "rng")]
            + [inspect.Parameter(name, kind, default=None) for name in self.parameters]
        )
        self._bindings: dict[GameSpec, Binding] = {}

    def _declare(self, name: str, default: Any) -> Setting:
        if name in _RESERVED:
            raise InputError(f"{self.name} cannot have a parameter called {name!r}.")
        if isinstance(default, Setting):
            return replace(default, name=name)
        if isinstance(default, np.ndarray):
            return ArraySetting.starting_at(name, default)
        if type(default) not in SCALARS and not isinstance(default, Strategy):
            raise InputError(
                f"The parameter {name} of {self.name} must be a bool, an int, a float, a "
                f"NumPy array or a strategy, not a {type(default).__name__}."
            )
        return Setting(name, default)

    def _require_arguments(self, has_memory: bool) -> None:
        expected = (
            ["view", "action", "params", "rng"] if self.is_scorer else ["view", "params", "rng"]
        )
        if has_memory:
            expected.append("memory")
        if len(inspect.signature(self.function).parameters) != len(expected):
            raise InputError(f"{self.name} must take ({', '.join(expected)}).")

    @property
    def game(self) -> GameSpec:
        """The game that it was written for. It also plays that game's variants."""
        return spec_of(self._game)

    @property
    def description(self) -> str:
        """The first paragraph of its docstring."""
        return " ".join((self.__doc__ or "").partition("\n\n")[0].split())

    def __repr__(self) -> str:
        return self.name

    def __call__(self, view: Any, rng: Rng, *values: Any, **overrides: Any) -> int:
        if not isinstance(view, ViewHeader):
            raise TypeError("call a strategy as name(view, rng)")
        binding = self.binding(game_of(type(view)))
        if not (values or overrides):
            return binding.default_policy(view, rng)
        given = self.__signature__.bind(view, rng, *values, **overrides).arguments
        changed = {name: given[name] for name in self.parameters if given.get(name) is not None}
        return binding.policy(changed)(view, rng)

    def parameter(self, name: str) -> Setting:
        return find_setting(f"parameter of {self.name}:", name, self.open_parameters)

    @property
    def open_parameters(self) -> dict[str, Setting]:
        """Those that a user may set."""
        return self.parameters

    def binding(self, game: GameSpec) -> "Binding":
        if game in self._bindings:
            return self._bindings[game]
        if not game.descends_from(self.game):
            raise InputError(f"{self.name} plays {self.game.title}, not {game.title}.")
        self._bindings[game] = Binding(self, game)
        return self._bindings[game]

    def symbol_in(self, game: GameSpec) -> str:
        return f"pomsim_{self.binding(game).fingerprint}"


@dataclass(eq=False)
class Binding:
    """A strategy in one game: its own, or a variant, for whose view and rules it compiles anew."""

    strategy: Strategy
    game: GameSpec

    @property
    def is_compiled(self) -> bool:
        return self.strategy.compiled and self.game.rules.compiled and not is_switched_off()

    @property
    def is_users(self) -> bool:
        return not is_shipped(self.strategy.function)

    @cached_property
    def _choose(self) -> entry_points.Choose:
        strategy = self.strategy
        choose: entry_points.Choose = strategy.body
        if strategy.is_scorer:
            choose = entry_points.best_scoring(self.game, strategy.body)
        may_read_cards = self.game.cards.sets and not is_trusted(strategy.function)
        return with_numbers_in_force(choose) if may_read_cards else choose

    def _adapted(self, entry: Decide) -> Decide:
        is_at_home = self.game.is_same(self.strategy.game)
        return entry if is_at_home else entry_points.kept_legal(self.game, entry)

    @cached_property
    def _entry(self) -> Decide:
        return self._adapted(
            entry_points.entry_for(self.game, self.strategy.params_class, self._choose)
        )

    def _proofread(self) -> None:
        if self.is_users:
            arguments = ("view", "action") if self.strategy.is_scorer else ("view",)
            declarations = Declarations(self.game.records, self.game.actions.stretches)
            proofread(declarations, [(self.strategy.function, arguments)], self.is_compiled)

    @cached_property
    def reach(self) -> Reach:
        under_way = vars(_fingerprinting).setdefault("bindings", set())
        if self in under_way:
            raise InputError(f"The strategy {self.strategy.name} hands decisions back to itself.")
        self._proofread()
        under_way.add(self)
        try:
            return reach(self._entry, game=self.game, into_libraries=self.strategy.compiled)
        finally:
            under_way.remove(self)

    @cached_property
    def fingerprint(self) -> str:
        defaults = tuple(parameter.default for parameter in self.strategy.parameters.values())
        identity = self.reach.fingerprint, self.is_compiled, defaults
        return reach(identity, game=self.game).fingerprint

    @cached_property
    def delegates(self) -> list["Binding"]:
        return [
            other.binding(self.game) for other in self.reach.linked if isinstance(other, Strategy)
        ]

    @cached_property
    def reachable_with_defaults(self) -> set["Binding"]:
        """Itself, and every strategy that its code or its defaults may hand a decision to."""
        defaults = (parameter.default for parameter in self.strategy.parameters.values())
        others = [other.binding(self.game) for other in defaults if isinstance(other, Strategy)]
        return {self}.union(
            *(other.reachable_with_defaults for other in (*self.delegates, *others))
        )

    @cached_property
    def _memory_size(self) -> int:
        strategies = {binding.strategy for binding in self.reachable_with_defaults}
        if not all(strategy.compiled for strategy in strategies):
            strategies |= {*_with_memory}  # plain Python can reach any of them, say through a dict
        return sum(strategy._memory_size for strategy in strategies)

    @property
    def memory_owner(self) -> int:
        """The number that labels its memory."""
        return int(self.fingerprint[:15], 16) + 1

    @cached_property
    def _called_by_name(self) -> set["Binding"]:
        return set[Binding]().union(*(other.reachable_with_defaults for other in self.delegates))

    @cached_property
    def reads_knowledge(self) -> bool:
        """A user's plain Python can get at it in ways that its code does not show."""
        is_open_ended = self.is_users and not self.strategy.compiled
        return (
            self.strategy.is_learned
            or is_open_ended
            or reads_knowledge(self.game.records, self.reach)
        )

    def policy(self, values: Mapping[str, Any]) -> Policy:
        strategy = self.strategy
        stored = {
            name: self._stored(setting, values.get(name, setting.default))
            for name, setting in strategy.parameters.items()
        }
        inner = [callee_of(value) for value in stored.values() if isinstance(value, Policy)]
        if strategy.memory:
            stored["_memory_owner"] = self.memory_owner
            MEMORY_LAYOUTS[self.memory_owner] = type(strategy.memory)
        params = strategy.params_class(**stored)
        params._owner = params._owner, inner
        size = self._memory_size + sum(callee.memory_size for callee in inner)
        own = (other.reads_knowledge for other in (self, *self._called_by_name))
        needs = any(own) or any(callee.needs_knowledge for callee in inner)
        calls = self._kernel.address, self._kernel.call, self._as_python
        return make_policy(Callee(self.game.view, params, *calls, self.is_users, size, needs))

    def _stored(self, setting: Setting, value: Any) -> Any:
        if isinstance(value, Strategy):
            return value.binding(self.game).default_policy
        if isinstance(setting, ArraySetting):
            is_checked = isinstance(value, ArrayValue)
            return (value if is_checked else setting.fitted("The array", np.asarray(value))).values
        if isinstance(value, Policy) and callee_of(value).view is not self.game.view:
            raise TypeError(f"{setting.name} must be a strategy for {self.game.title}")
        if setting.low is not None and not setting.low <= value <= setting.high:
            raise setting.out_of_range(self.strategy.name).error(value)
        return value

    @cached_property
    def default_policy(self) -> Policy:
        policy = self.policy({})
        export_policy(self.strategy.symbol_in(self.game), policy)
        return policy

    @cached_property
    def _as_python(self) -> Decide:
        return self._adapted(
            entry_points.python_entry_for(self.game, self.strategy.params_class, self._choose)
        )

    @cached_property
    def _kernel(self) -> Kernel:
        if not self.is_compiled:
            return python_kernel(self._as_python)
        for other in self.delegates:
            other.default_policy  # noqa: B018 - its address must be known before ours is linked
        try:
            return load_kernel(self._entry, self.reach)
        except CompileError as error:
            if self.strategy.is_learned:  # the only code in it that a user wrote is the game's
                raise error.blamed_on(self.game) from None
            raise error.explained(
                self.strategy.name,
                self.strategy.function,
                "To run it as plain Python, add compiled=False to its decorator.",
            ) from None


def _decorator(
    game: Any, defaults: dict[str, Any], compiled: bool, scores: bool
) -> Callable[[Callable[..., Any]], Strategy]:
    # A kit's game is not finished here: its file may go on to mark more of its functions.
    if not (hasattr(type(game), "GAME") or isinstance(spec_of(game), GameSpec)):
        raise InputError("Name the game first, as in @strategy(pompom).")
    return lambda function: Strategy(game, function, defaults, compiled, scores)


def strategy(
    game: Any, /, *, compiled: bool = True, **defaults: Any
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make a strategy of a function `(view, params, rng)` that returns an action.

    With `memory={"name": start, ...}` it takes a fourth argument, which it may write to: one for
    each seat, fresh in each game.
    """
    return _decorator(game, defaults, compiled, scores=False)


def scorer(
    game: Any, /, *, compiled: bool = True, **defaults: Any
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make a strategy of a function `(view, action, params, rng)` that scores one legal action.

    The highest score is played, and ties are broken at random. `memory` is as for `strategy`.
    """
    return _decorator(game, defaults, compiled, scores=True)
