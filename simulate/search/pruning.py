"""Taking the moves that are proved worse than another out of a search."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import GameSpec, game_of
from simulate.core.marks import primitive
from simulate.core.rng import Rng
from simulate.core.worlds import count_legal, is_legal, nth_legal, sample_world
from simulate.search.evaluator import Prior
from simulate.search.graph import NONE, Scope
from simulate.search.solver import Proofs, has_secrets, solver_of

_NODES_PER_SIMULATION = 6  # at most, in a compiled game whose lines keep meeting


def _worth(proofs: Proofs, node: int, seat: int) -> float:
    """A win is worth more than 1, the more the sooner it comes, and a loss less than 0."""
    payoff, nearness = float(proofs.payoffs[node, seat]), 1 / (1 + int(proofs.lengths[node]))
    if payoff == proofs.win:
        return payoff + nearness
    return -nearness if payoff == 0 and proofs.win == 1 else payoff


def _sound_moves(view: Any, proofs: Proofs) -> NDArray[np.int64]:
    """The best of the proved moves, and the others unless that wins. Any of them beats a loss."""
    children, best, has_open_move = proofs.children, -math.inf, False
    for child in children:
        if child == NONE:
            has_open_move = True
        else:
            best = max(best, _worth(proofs, child, view.seat))
    is_won, is_avoidable = best > proofs.win, best < 0 and proofs.win == 1 and has_open_move

    moves, found = np.empty(len(children), np.int64), 0
    for index, child in enumerate(children):
        is_best = child != NONE and _worth(proofs, child, view.seat) == best
        if (is_best and not is_avoidable) or (child == NONE and not is_won):
            moves[found], found = nth_legal(view, index), found + 1
    return moves[: 1 if is_won else found]


def _among(prior: Prior, moves: NDArray[np.int64]) -> Prior:
    """Its candidates that are among these moves or, if it has none, all of them as equals."""
    actions, leads, kept = np.empty(len(moves), np.int64), np.zeros(len(moves)), 0
    for place, action in enumerate(prior.actions):
        for move in moves:
            if move == action:
                actions[kept], leads[kept], kept = action, prior.leads[place], kept + 1
    if not kept:
        actions, kept = moves, len(moves)
    for place in range(kept - 1, -1, -1):
        leads[place] -= leads[0]
    return Prior(actions[:kept], leads[:kept], prior.worlds, prior.precision, prior.horizon)


def unpruned(view: Any, prior: Prior, simulations: int, rng: Rng) -> Prior:
    return prior


@cache
def _pruner(game: GameSpec) -> Callable[[Any, Prior, int, Rng], Prior]:
    if has_secrets(game):
        return unpruned
    solve, growth = solver_of(game), _NODES_PER_SIMULATION if game.rules.compiled else 1

    def prune(view: Any, prior: Prior, simulations: int, rng: Rng) -> Prior:
        # An illegal favourite is a strategy's fault, which must come to light.
        if count_legal(view) == 1 or not is_legal(view, int(prior.actions[0])):
            return prior
        nodes = simulations + count_legal(view)  # so a win at once is never missed
        proofs = solve(sample_world(view, rng, 0.0), rng, Scope(nodes, growth * nodes, False))
        return _among(prior, _sound_moves(view, proofs))

    return prune


@primitive("by game", _pruner)
def pruned(view: Any, prior: Prior, simulations: int, rng: Rng) -> Prior:
    """The prior without those moves. Its work is in proportion to the search's `simulations`."""
    return _pruner(game_of(type(view)))(view, prior, simulations, rng)
