"""Wraps a strategy as the engine calls it: with the addresses of a view, parameters and stream."""

import math
from collections.abc import Callable
from typing import Any

from simulate.core.addresses import reader
from simulate.core.game import GameSpec
from simulate.core.memories import copy_own_memories, memory_finder
from simulate.core.policy import Decide, as_action
from simulate.core.records import Constant, Record
from simulate.core.rng import Rng, start_stream

Choose = Callable[[Any, Any, Rng], Any]  # (view, params, rng) -> action
_rng_at = reader(Rng)


def remembering(function: Any, start: Constant, scores: bool) -> Any:
    """The function without its last argument, the memory, which it then finds by itself."""
    memory_of = memory_finder(start)

    def choose(view: Any, params: Any, rng: Rng) -> Any:
        return function(view, params, rng, memory_of(view, params._memory_owner))

    def score(view: Any, action: int, params: Any, rng: Rng) -> Any:
        return function(view, action, params, rng, memory_of(view, params._memory_owner))

    return score if scores else choose


def best_scoring(game: GameSpec, score: Any) -> Choose:
    count_legal, nth_legal = game.actions.count_legal, game.actions.nth_legal

    def choose(view: Any, params: Any, rng: Rng) -> int:
        best, best_value, ties = 0, 0.0, 0
        for index in range(count_legal(view)):
            action = nth_legal(view, index)
            value = float(score(view, action, params, rng))
            if math.isnan(value):
                raise ValueError("an action's score is not a number")
            if ties == 0 or value > best_value:
                best, best_value, ties = action, value, 1
            elif value == best_value:
                ties += 1
                if rng.below(ties) == 0:
                    best = action
        return best

    return choose


def entry_for(game: GameSpec, params: type[Record], choose: Choose) -> Decide:
    """The strategy as a function of three addresses, for the compiler."""
    view_at, params_at = reader(game.view), reader(params)

    def entry(view: int, params: int, rng: int) -> int:
        return as_action(choose(view_at(view), params_at(params), _rng_at(rng)))

    return entry


def python_entry_for(game: GameSpec, params: type[Record], choose: Choose) -> Decide:
    """Python code gets copies: it could otherwise keep an address, or read past the view's end."""

    def entry(view: int, values: int, rng: int) -> int:
        seen, stream = game.view._copied_from(view), Rng._copied_from(rng)
        answer = choose(seen, params._copied_from(values), stream)
        start_stream(Rng._at(rng), stream.key)
        copy_own_memories(game.view._at(view), seen)
        if seen._replaced:  # by a strategy that this one handed the decision to
            game.view._at(view, writable=True)._replaced = True
        return as_action(answer)

    return entry


def kept_legal(game: GameSpec, entry: Decide) -> Decide:
    """For a strategy in a variant that it does not know: a forbidden choice becomes random."""
    view_at = reader(game.view, writable=True)
    count_legal, nth_legal, is_legal = (
        game.actions.count_legal,
        game.actions.nth_legal,
        game.actions.is_legal,
    )

    def adapted(view_address: int, params: int, rng: int) -> int:
        action, view = entry(view_address, params, rng), view_at(view_address)
        if is_legal(view, action) or view.over:
            return action
        view._replaced = True
        return nth_legal(view, _rng_at(rng).below(count_legal(view)))

    return adapted
