"""The search tree below the root, and one simulation through it.

A node is an information set: the actions played since the root, which every seat has seen, and
the actions open to the seat that decides, which reflect its own hidden cards and nobody else's.
Nodes, and the edges that leave them, share one hash table.
"""

import math
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulate import Rng
from simulate.kit import payoff

MAX_SIMULATIONS = 1_000_000
MAX_PATH = 128
HABIT_PRIOR = 0.97
RIPE_VISITS = 8  # for each of its actions, before a node tries any but the habit
PRIOR_VISITS = 4  # an edge's mean starts as its node's, with the weight of this many visits
_KEY_BASE, _KEY_PRIME = 32_003, 2**47 - 115  # their product fits in 63 bits


class Tree(NamedTuple):
    keys: NDArray[np.int64]  # 0 marks a free entry
    visits: NDArray[np.int64]
    totals: NDArray[np.float64]  # of the payoffs of the seat that decides there
    path: NDArray[np.int64]  # the entries that this simulation has passed
    path_seats: NDArray[np.int64]


def new_tree(simulations: int) -> Tree:
    size = 4  # a power of two, so that `find` need not divide
    while size <= 2 * simulations:  # a simulation adds one entry at most
        size *= 2
    return Tree(
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size),
        np.zeros(MAX_PATH, np.int64),
        np.zeros(MAX_PATH, np.int64),
    )


def extended(key: int, number: int) -> int:
    """The key of a sequence with one more number in it. Never 0."""
    return (key * _KEY_BASE + number) % _KEY_PRIME + 1


def find(keys: NDArray[np.int64], key: int) -> int:
    """The entry that holds this key, or the free one where it belongs."""
    low_bits = len(keys) - 1
    entry = (key >> 1) & low_bits  # some searches make every key odd
    while keys[entry] != key and keys[entry] != 0:
        entry = (entry + 1) & low_bits
    return entry


def simulator(game: ModuleType) -> Callable[[Tree, Any, int, Any, Rng], float]:
    def information_set(world: Any, history: int) -> int:
        key = extended(history, -1)
        for index in range(game.count_legal(world)):
            key = extended(key, game.nth_legal(world, index))
        return extended(key, -1)

    def select(tree: Tree, world: Any, node: int, habit: int, exploration: float) -> int:
        """PUCT, with most of the prior on `habit`, so a thinly visited node plays as a rollout."""
        actions, visits = game.count_legal(world), int(tree.visits[node])
        if visits < RIPE_VISITS * actions:
            return habit
        prior_total = PRIOR_VISITS * tree.totals[node] / visits
        urge = exploration * math.sqrt(visits)
        best, best_value = habit, -math.inf
        for index in range(actions):
            action = game.nth_legal(world, index)
            edge = find(tree.keys, extended(int(tree.keys[node]), action))
            prior = HABIT_PRIOR * (action == habit) + (1 - HABIT_PRIOR) / actions
            value = (tree.totals[edge] + prior_total) / (tree.visits[edge] + PRIOR_VISITS)
            value += urge * prior / (tree.visits[edge] + 1)
            if value > best_value:
                best, best_value = action, value
        return best

    def visit(tree: Tree, length: int, key: int, seat: int) -> bool:
        """Put this key on the path, and say whether the tree already had it."""
        entry = find(tree.keys, key)
        known = tree.keys[entry] == key
        tree.keys[entry], tree.path[length], tree.path_seats[length] = key, entry, seat
        return bool(known)

    def descend(tree: Tree, world: Any, history: int, params: Any, rng: Rng) -> int:
        """Play until the tree has grown by an entry. Returns the length of the path."""
        length, known = 0, True
        while known and length + 2 <= MAX_PATH and not game.is_over(world):
            action = params.rollout(world, rng)
            if game.count_legal(world) > 1:
                key = information_set(world, history)
                known = visit(tree, length, key, world.seat)
                length += 1
                if known:
                    action = select(tree, world, tree.path[length - 1], action, params.exploration)
                    known = visit(tree, length, extended(key, action), world.seat)
                    length += 1
            history = extended(history, action)
            game.play(world, action)
        return length

    def simulate(tree: Tree, world: Any, action: int, params: Any, rng: Rng) -> float:
        """Play this action and the rest of the game. Returns the first mover's payoff."""
        seat = world.seat
        game.play(world, action)
        length = descend(tree, world, extended(1, action), params, rng)
        game.play_out(world, params.rollout, rng)
        for step in range(length):
            entry = tree.path[step]
            tree.visits[entry] += 1
            tree.totals[entry] += payoff(world, int(tree.path_seats[step]))
        return float(payoff(world, seat))

    return simulate
