"""A learned player as the evaluator of a search.

The moves that it likes are the candidates. The player itself goes on in every seat for a few turns,
and its estimate of the position stands in for the rest of the game.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simulate.core.addresses import alias
from simulate.core.game import GameSpec, game_of
from simulate.core.marks import primitive
from simulate.core.rng import Rng
from simulate.core.worlds import count_legal, payoff, play
from simulate.learning.predictor import Scratch, predictor_of
from simulate.learning.tape import Tape
from simulate.search.evaluator import Evaluator, Prior
from simulate.search.search import NextWorld, Settings, fresh_world, searcher

_MOST_CANDIDATES = 6
_LEAST_LOGIT = -12.0
_LOGIT_WORLDS = 100.0  # a logit tells about as much as so many worlds
_DOUBT = 2.5
_TOLERANCE = 0.005  # of a win
_BURN_IN = 3  # guesses that are thrown away, as they are still too like the first


class _Context(NamedTuple):
    scratch: Scratch
    params: Any


@cache
def _guesser(game: GameSpec) -> NextWorld:
    improver = game.knowledge.guess_improver
    if not improver:
        return fresh_world
    improve, unlocked = improver(), alias(game.state, "a world from sample_world")

    def improved(view: Any, last: Any, worlds: int, rng: Rng, inference: float) -> Any:
        for _ in range(1 if worlds else 1 + _BURN_IN):
            improve(unlocked(last), rng, inference)
        return last

    return improved


@primitive("by game", _guesser)
def _next_guess(view: Any, last: Any, worlds: int, rng: Rng, inference: float) -> Any:
    return _guesser(game_of(type(view)))(view, last, worlds, rng, inference)


def _prior_from_logits(tape: Tape, option_count: int, weight: float) -> Prior:
    """Moves then rank by logit plus `weight` times their results' sum (Danihelka et al. 2022)."""
    options, found = tape.options, 0
    actions, leads = np.zeros(_MOST_CANDIDATES, np.int64), np.zeros(_MOST_CANDIDATES)
    while found < _MOST_CANDIDATES:
        best = 0
        for place in range(option_count):
            best = place if options[place].logit > options[best].logit else best
        if options[best].logit < _LEAST_LOGIT:
            break
        actions[found] = options[best].action
        leads[found] = options[best].logit / max(weight, 1e-9) / _LOGIT_WORLDS
        options[best].logit, found = -math.inf, found + 1
    return Prior(actions[:found], leads[:found], _LOGIT_WORLDS, 0.0, math.inf)


def _evaluator_of(game: GameSpec) -> Evaluator:
    predictor = predictor_of(game)
    tape_of, rate_actions = predictor.tape_of, predictor.rate_actions
    predict_outcome, draw = predictor.predict_outcome, predictor.choose

    def choose(context: _Context, world: Any, rng: Rng) -> int:
        return draw(context.scratch, world, context.params.temperature, rng)

    def prior(context: _Context, view: Any, rng: Rng) -> Prior:
        options = rate_actions(context.scratch, view).option_count if count_legal(view) > 1 else 0
        if options > 1:
            return _prior_from_logits(tape_of(context.scratch), options, context.params.weight)
        only = np.zeros(1, np.int64)
        only[0] = choose(context, view, rng)
        return Prior(only, np.zeros(1), 0.0, 0.0, math.inf)

    def play_on(context: _Context, world: Any, seat: int, rng: Rng) -> None:
        """It stops at a turn of this seat, so that the position is judged from its own view."""
        turn, turns = world.turn, 0
        while not world.over:
            if world.seat == seat and world.turn != turn:
                turn, turns = world.turn, turns + 1
                if turns >= context.params.depth:
                    return
            play(world, choose(context, world, rng))

    def value(context: _Context, world: Any, seat: int) -> float:
        """Points are put on about the scale of a win."""
        params = context.params
        if world.over:
            result: float = payoff(world, seat)
            return (result - params._centre) / params._unit / 2 if params._seeks_points else result
        decision = predict_outcome(context.scratch, world)
        place = (seat - world.seat) % world.players
        return decision.points[place] / 2 if params._seeks_points else decision.wins[place]

    return Evaluator(prior, choose, play_on, value)


def learned_searcher(game: GameSpec) -> Callable[[Any, Scratch, Any, Rng], int]:
    search = searcher(_evaluator_of(game), tolerance=_TOLERANCE, next_world=_next_guess)

    def learned_search(view: Any, scratch: Scratch, params: Any, rng: Rng) -> int:
        settings = Settings(params.simulations, params.inference, _DOUBT, exploration=0.0)
        return search(_Context(scratch, params), view, settings, rng)

    return learned_search
