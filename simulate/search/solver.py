"""Exact results, where neither chance nor a secret lies ahead.

The rules are those of MCTS-Solver (Winands et al. 2008): a position is proved once one move is
proved to win, or all moves are proved. Proofs spread back from the ends of the game, the shortest
first. So each knows how many moves it takes, and a circle of positions never proves itself.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulate.core.addresses import address_of_array, reader
from simulate.core.game import GameSpec
from simulate.core.marks import inline
from simulate.core.rng import Rng
from simulate.search.graph import NONE, Graph, Scope, explorer, nowhere


class Proofs(NamedTuple):
    """By node of the graph."""

    lengths: NDArray[np.int64]  # the most moves that best play takes, or NONE if it is not proved
    payoffs: NDArray[np.float64]  # to each seat
    children: NDArray[np.int64]  # the node after each of the root's moves, or NONE if not proved
    win: float  # a payoff that nothing beats, if there is one


def has_secrets(game: GameSpec) -> bool:
    return any(field.visibility != "public" for field in game.records.fields.values())


@inline
def _take_best(payoffs: Any, is_ambiguous: Any, parent: int, child: int, mover: int) -> None:
    """If the mover's best moves give the others different payoffs, none of them is sure."""
    if payoffs[child, mover] > payoffs[parent, mover]:
        is_ambiguous[parent] = False
        for seat in range(payoffs.shape[1]):
            payoffs[parent, seat] = payoffs[child, seat]
    elif payoffs[child, mover] == payoffs[parent, mover]:
        for seat in range(payoffs.shape[1]):
            is_ambiguous[parent] |= payoffs[parent, seat] != payoffs[child, seat]


def _back_up(graph: Graph, proofs: Proofs, steps_left: int) -> None:
    """From the finished games, prove all that can be forced within so many steps.

    It counts the graph's `moves` down to those that are not proved.
    """
    lengths, payoffs = proofs.lengths, proofs.payoffs
    open_moves, is_ambiguous = graph.moves, np.zeros(len(lengths), np.int64)
    queue, done, proved = np.empty(len(lengths), np.int64), 0, 0
    for node in range(len(lengths)):
        if lengths[node] == 0:
            queue[proved], proved = node, proved + 1

    while done < proved and lengths[queue[done]] < steps_left:
        child, done = queue[done], done + 1
        edge = graph.last_edges[child]
        while edge != NONE:
            parent, edge = graph.parents[edge], graph.earlier_edges[edge]
            if lengths[parent] != NONE:
                continue
            mover = graph.movers[parent]
            _take_best(payoffs, is_ambiguous, parent, child, mover)
            open_moves[parent] -= 1
            is_complete = open_moves[parent] == 0 and not is_ambiguous[parent]
            if is_complete or payoffs[parent, mover] == proofs.win:
                lengths[parent] = lengths[child] + 1
                queue[proved], proved = parent, proved + 1


@cache
def solver_of(game: GameSpec) -> Callable[[Any, Rng, Scope], Proofs]:
    """Its function takes what that of `explorer` does."""
    explore, state_at, size = explorer(game), reader(game.state, True), game.state.dtype.itemsize
    payoff, seeks_score, max_steps = game.rules.payoff, game.rules.seeks_score, game.rules.max_steps

    def solve(root: Any, rng: Rng, scope: Scope) -> Proofs:
        graph = explore(root, rng, scope)
        nodes, steps_left = len(graph.movers), max_steps - root._steps
        lengths, payoffs = nowhere(nodes), np.empty((nodes, root.players))
        for node in range(nodes):
            state = state_at(address_of_array(graph.states) + node * size)
            lengths[node] = 0 if state.over else NONE
            for seat in range(root.players):
                payoffs[node, seat] = payoff(state, seat) if state.over else -math.inf
        children = graph.children
        proofs = Proofs(lengths, payoffs, children, math.inf if seeks_score(root) else 1.0)
        _back_up(graph, proofs, steps_left)
        for move in range(len(children)):
            if children[move] != NONE and not 0 <= lengths[children[move]] < steps_left:
                children[move] = NONE
        return proofs

    return solve
