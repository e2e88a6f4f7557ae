"""Looking ahead with a learned player's choices and values.

The moves that it likes race each other in the same sampled worlds. The player itself goes on in
every seat for a few turns, and its estimate of the position stands in for the rest of the game.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from simulate.core.addresses import alias
from simulate.core.bits import count, each
from simulate.core.game import GameSpec, game_of
from simulate.core.marks import primitive
from simulate.core.rng import Rng, subkey
from simulate.core.worlds import copy_world, count_legal, payoff, play, sample_world, seeded_rng
from simulate.learning.predictor import Scratch, predictor_of
from simulate.learning.race import add_world, leader_of, start_race, still_racing
from simulate.learning.tape import Decision, Tape

_MOST_CANDIDATES = 6
_LEAST_LOGIT = -12.0
_SETTLING = 3  # guesses that are thrown away, as they are still too like the first


@cache
def _guesser(game: GameSpec) -> Callable[[Any, Any, Rng, float], Any]:
    improver = game.knowledge.guess_improver

    def afresh(view: Any, last: Any, rng: Rng, inference: float) -> Any:
        return sample_world(view, rng, inference)

    if not improver:
        return afresh
    improve, unlocked = improver(), alias(game.state, "a world from sample_world")

    def improved(view: Any, last: Any, rng: Rng, inference: float) -> Any:
        improve(unlocked(last), rng, inference)
        return last

    return improved


@primitive("by game", _guesser)
def _next_guess(view: Any, last: Any, rng: Rng, inference: float) -> Any:
    return _guesser(game_of(type(view)))(view, last, rng, inference)


def searcher(game: GameSpec) -> Callable[[Any, Scratch, Any, Rng], int]:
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
        actions, logits = _candidates(tape_of(scratch), decision)
        race, results = start_race(logits, params.weight), np.zeros(len(actions))
        racing, worlds, spent = (1 << len(actions)) - 1, 0, 0
        guess, luck = sample_world(view, rng, params.inference), rng.below(2**31)
        for _ in range(_SETTLING):
            guess = _next_guess(view, guess, rng, params.inference)
        while count(racing) > 1 and spent < params.simulations:
            guess = _next_guess(view, guess, rng, params.inference)
            for move in each(racing):
                world, stream = copy_world(guess), seeded_rng(subkey(luck, worlds))
                play(world, actions[move])
                results[move] = worth(scratch, world, view.seat, params, stream)
            add_world(race, racing, results)
            worlds, spent = worlds + 1, spent + count(racing)
            racing = still_racing(race, racing, worlds)
        return int(actions[leader_of(race, racing)])

    return search


def _candidates(tape: Tape, decision: Decision) -> tuple[Any, Any]:
    """The actions that the player likes, best first, and their logits."""
    options, found = tape.options, 0
    actions, logits = np.zeros(_MOST_CANDIDATES, np.int64), np.zeros(_MOST_CANDIDATES)
    while found < _MOST_CANDIDATES:
        best = 0
        for place in range(decision.option_count):
            best = place if options[place].logit > options[best].logit else best
        if options[best].logit < _LEAST_LOGIT:
            break
        actions[found], logits[found] = options[best].action, options[best].logit
        options[best].logit, found = -math.inf, found + 1
    return actions[:found], logits[:found]
