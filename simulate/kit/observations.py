"""What `simulate.env` shows a learner, for a strategy that plays back what was learned."""

import functools
from collections.abc import Callable
from importlib import import_module
from typing import Any, cast

from simulate.core.game import GameSpec, game_of
from simulate.core.marks import F, primitive


def _by_observer(declared: F) -> F:
    """Call the function of the same name in the observer of the game that the view is from."""

    def resolve(game: GameSpec) -> Callable[..., Any]:
        # Observers are derived from finished games, and few runs need one, so they load on demand.
        observer = import_module("simulate.learning.observations").observer_of(game)
        return cast(Callable[..., Any], getattr(observer, declared.__name__))

    @functools.wraps(declared)
    def for_its_game(view: Any, *values: Any, **named: Any) -> Any:
        return resolve(game_of(type(view)))(view, *values, **named)

    return cast(F, primitive("by game", resolve)(for_its_game))


@_by_observer
def observe(view: Any) -> Any:
    """The view as a new float32 array: the observation of `simulate.env` and of kept decisions."""


@_by_observer
def to_dense(view: Any, action: int) -> Any:
    """An action's dense number, which is its place in a legal mask."""


@_by_observer
def from_dense(view: Any, number: int) -> Any:
    """The action that has this dense number."""
