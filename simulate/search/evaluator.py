"""What a search asks about positions: a prior over the moves, and a value.

The answers come from play-outs by a strategy, as here, or from a learned player's network.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulate.core.rng import Rng
from simulate.core.worlds import (
    count_legal,
    is_legal,
    nth_legal,
    payoff,
    play,
    play_out,
    prepare_for,
    win_share,
)

_STEP_COST = 1e-10  # so little that it only breaks ties


class Prior(NamedTuple):
    """What is believed of the moves before any is tried. Its two weights add up."""

    actions: NDArray[np.int64]  # the candidates, the favourite first
    leads: NDArray[np.float64]  # of each one's value over the favourite's
    worlds: float  # the leads count for as much as so many sampled worlds
    precision: float  # or for one over their variance, on a game's last turn
    horizon: float  # so many turns before that, a lead is expected to be half as large


def _as_it_is(context: Any, world: Any) -> None:
    pass


@dataclass(frozen=True)
class Evaluator:
    """Each function first takes a context, which is whatever this kind of evaluator needs."""

    prior: Callable[[Any, Any, Rng], Prior]  # (context, view, rng)
    choose: Callable[[Any, Any, Rng], int]  # (context, world, rng): the move that it would play
    play_on: Callable[[Any, Any, int, Rng], None]  # (context, world, seat, rng): until it can judge
    value: Callable[[Any, Any, int], float]  # (context, world, seat), after `play_on`
    prepare: Callable[[Any, Any], None] = _as_it_is  # (context, world), as it has been sampled


class Rollouts(NamedTuple):
    """The context of `ROLLOUTS`."""

    policy: Any
    trust: float  # how far its own choice is believed to lead every other move
    precision: float  # this and the next are as in `Prior`
    horizon: float
    lookahead: int  # so many decisions are played, and scored as they stand; or with 0, all


def _choose(rollouts: Rollouts, world: Any, rng: Rng) -> int:
    action: int = rollouts.policy(world, rng)
    return action


def _prior(rollouts: Rollouts, view: Any, rng: Rng) -> Prior:
    """The policy's choice, then the other moves in random order, in case not all can be tried."""
    favourite = _choose(rollouts, view, rng)
    # An illegal choice stands alone, so that it is played and reported.
    legal = count_legal(view) if is_legal(view, favourite) else 0
    actions, leads = np.zeros(max(legal, 1), np.int64), np.zeros(max(legal, 1))
    actions[0], filled = favourite, 1
    for index in range(legal):
        action = nth_legal(view, index)
        if action != favourite:
            place = 1 + rng.below(filled)
            actions[filled], actions[place] = actions[place], action
            leads[filled], filled = -rollouts.trust, filled + 1
    return Prior(actions, leads, 0.0, rollouts.precision, rollouts.horizon)


def _play_out(rollouts: Rollouts, world: Any, seat: int, rng: Rng) -> None:
    if not rollouts.lookahead:
        play_out(world, rollouts.policy, rng)
    for _ in range(rollouts.lookahead):
        if world.over:
            break
        play(world, _choose(rollouts, world, rng))


def _payoff(rollouts: Rollouts, world: Any, seat: int) -> float:
    """Between equal results, a loss is better later and any other sooner."""
    result, steps = float(payoff(world, seat)), int(world._steps)  # not all games count those
    is_loss = steps > 0 and result == 0 and win_share(world, seat) == 0
    return result + (_STEP_COST if is_loss else -_STEP_COST) * steps


def _prepare(rollouts: Rollouts, world: Any) -> None:
    prepare_for(world, rollouts.policy)


ROLLOUTS = Evaluator(_prior, _choose, _play_out, _payoff, _prepare)
