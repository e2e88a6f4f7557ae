"""Looking ahead with a learned player's choices and values.

The moves that it likes are tried in the same sampled worlds. The player itself goes on in every
seat for a few turns, and its estimate of the position stands in for the rest of the game. The
budget is spent by sequential halving, and what the worlds show is weighed against the player's
own logit, as in Gumbel MuZero (Danihelka et al. 2022).
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from simulate.core.game import Game
from simulate.core.rng import Rng, subkey
from simulate.core.worlds import count_legal, payoff, play, sample_world, seeded_rng
from simulate.learning.predictor import Scratch, predictor_of

_MOST_CANDIDATES = 6
_LEAST_LOGIT = -12.0


def searcher(game: Game) -> Callable[[Any, Scratch, Any, Rng], int]:
    predictor = predictor_of(game)
    tape_of, rate_actions, predict_outcome, choose = (
        predictor.tape_of,
        predictor.rate_actions,
        predictor.predict_outcome,
        predictor.choose,
    )

    def worth(scratch: Scratch, world: Any, seat: int, params: Any, rng: Rng) -> float:
        """To a seat that has just moved, as judged from its own view some turns later."""
        turn, turns = world.turn, 0
        while not world.over:
            if world.seat == seat and world.turn != turn:
                turn, turns = world.turn, turns + 1
                if turns >= params.depth:
                    decision = predict_outcome(scratch, world)
                    return decision.points[0] / 2 if params._seeks_points else decision.wins[0]
            play(world, choose(scratch, world, params.temperature, rng))
        result: float = payoff(world, seat)
        return (result - params._centre) / params._unit / 2 if params._seeks_points else result

    def search(view: Any, scratch: Scratch, params: Any, rng: Rng) -> int:
        decision = (
            rate_actions(scratch, view) if count_legal(view) > 1 else predict_outcome(scratch, view)
        )
        if decision.option_count < 2:
            return choose(scratch, view, params.temperature, rng)
        options, count = tape_of(scratch).options, 0
        actions, logits = np.zeros(_MOST_CANDIDATES, np.int64), np.zeros(_MOST_CANDIDATES)
        while count < _MOST_CANDIDATES:
            best = 0
            for place in range(decision.option_count):
                best = place if options[place].logit > options[best].logit else best
            if options[best].logit < _LEAST_LOGIT:
                break
            actions[count], logits[count] = options[best].action, options[best].logit
            options[best].logit, count = -math.inf, count + 1
        sums, luck, worlds = np.zeros(_MOST_CANDIDATES), rng.below(2**31), 0
        rounds = 1 + int(count > 2) + int(count > 4)
        while count > 1:
            for _ in range(max(params.simulations // (rounds * count), 1)):
                for candidate in range(count):
                    stream = seeded_rng(subkey(luck, worlds))
                    world = sample_world(view, stream, params.inference)
                    play(world, actions[candidate])
                    sums[candidate] += worth(scratch, world, view.seat, params, stream)
                worlds += 1
            count = _keep_better_half(actions, logits, sums, count, params.weight)
        return int(actions[0])

    return search


def _keep_better_half(actions: Any, logits: Any, sums: Any, count: int, weight: float) -> int:
    """Move it to the front, best first, and give its size."""
    for place in range(count):
        for other in range(place + 1, count):
            if logits[other] + weight * sums[other] > logits[place] + weight * sums[place]:
                actions[place], actions[other] = actions[other], actions[place]
                logits[place], logits[other] = logits[other], logits[place]
                sums[place], sums[other] = sums[other], sums[place]
    return (count + 1) // 2
