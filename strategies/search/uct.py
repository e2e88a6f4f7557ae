"""Information-set UCT, for a game that has no good rollout policy to lean on.

A node is all that the deciding seat sees, so hidden cards and sealed choices cannot steer a choice,
and each roll of the dice leads to a node of its own. Nodes and edges share one hash table.
"""

import math
from typing import Any

from simulate import Rng, Strategy, kit, ranged, strategy
from simulate.core.addresses import inside, size_of
from simulate.core.records import Record
from simulate.core.rng import subkey
from strategies.search.tree import MAX_PATH, MAX_SIMULATIONS, Tree, find, new_tree


class _Word(Record):
    value: int


_word_at = inside(_Word)
_WORD_SIZE = _Word.dtype.itemsize


def view_key(world: Any, view_size: int) -> int:
    """A hash of the deciding seat's view, with which a world begins. Never 0."""
    key = 0
    for offset in range(0, view_size, _WORD_SIZE):
        key ^= subkey(offset, _word_at(world, offset).value)
    return key | 1


def _edge_key(node_key: int, action: int) -> int:
    return subkey(node_key, action) | 1


def _claim(tree: Tree, key: int) -> int:
    entry = find(tree.keys, key)
    tree.keys[entry] = key
    return entry


def _select(tree: Tree, world: Any, key: int, params: Any, spread: float, rng: Rng) -> Any:
    """The rollout policy's choice at first, then each other action, then the best by UCB1."""
    node = _claim(tree, key)
    tree.visits[node] += 1
    if tree.visits[node] == 1:
        return params.rollout(world, rng)
    urge = params.exploration * spread * math.sqrt(math.log(tree.visits[node]))
    actions = kit.count_legal(world)
    best, best_value, first = -1, -math.inf, rng.below(actions)
    for index in range(first, first + actions):
        action = kit.nth_legal(world, index if index < actions else index - actions)
        edge = find(tree.keys, _edge_key(key, action))
        visits = tree.visits[edge]
        if visits == 0:
            return action
        value = tree.totals[edge] / visits + urge / math.sqrt(visits)
        if value > best_value:
            best, best_value = action, value
    return best


def _most_visited(tree: Tree, world: Any, key: int) -> tuple[int, int]:
    """That action, and how many more visits it has than any other."""
    best, most, second, best_total = -1, 0, 0, -math.inf
    for index in range(kit.count_legal(world)):
        action = kit.nth_legal(world, index)
        edge = find(tree.keys, _edge_key(key, action))
        visits, total = tree.visits[edge], tree.totals[edge]
        second = max(second, min(visits, most))
        if visits > most or (visits == most and visits > 0 and total > best_total):
            best, most, best_total = action, visits, total
    return best, most - second


def _simulate(
    tree: Tree, world: Any, view_size: int, edge: int, params: Any, spread: float, rng: Rng
) -> None:
    """Go on from the root's edge until one is new, play out, and credit each seat's choices."""
    length = 1
    while tree.visits[edge] and length < MAX_PATH and not world.over:
        action = kit.nth_legal(world, 0)
        if kit.count_legal(world) > 1:
            key = view_key(world, view_size)
            action = _select(tree, world, key, params, spread, rng)
            edge = _claim(tree, _edge_key(key, action))
            tree.path[length], tree.path_seats[length] = edge, world.seat
            length += 1
        kit.play(world, action)
    kit.play_out(world, params.rollout, rng)
    for step in range(length):
        tree.visits[tree.path[step]] += 1
        tree.totals[tree.path[step]] += kit.payoff(world, tree.path_seats[step])


def uct_player(game: Any, rollout: Strategy, *, simulations: int) -> Strategy:
    @strategy(
        game,
        simulations=ranged(simulations, 1, MAX_SIMULATIONS),
        exploration=ranged(2.0, 0.0, 20.0),
        rollout=rollout,
    )
    def ismcts(view: Any, params: Any, rng: Rng) -> Any:
        """Searches a tree of information sets, in worlds sampled from what it knows."""
        root, luck = kit.sample_world(view, rng, 0.0), rng.below(2**31)
        if kit.count_legal(root) == 1:
            return kit.nth_legal(root, 0)
        tree = new_tree(2 * params.simulations)  # a simulation may add a node and an edge
        key = view_key(root, size_of(view))
        mean, squares, spread, best = 0.0, 0.0, 1.0, -1
        for done in range(1, params.simulations + 1):
            action = _select(tree, root, key, params, spread, rng)
            edge = _claim(tree, _edge_key(key, action))
            tree.path[0], tree.path_seats[0] = edge, view.seat
            # Each action's nth visit meets the same world and luck, so that much of it cancels.
            stream = kit.seeded_rng(subkey(luck, tree.visits[edge]))
            world = kit.sample_world(view, stream, 0.0)
            kit.play(world, action)
            _simulate(tree, world, size_of(view), edge, params, spread, stream)
            # Payoffs may be on any scale, so exploration is in their standard deviations.
            gap = kit.payoff(world, view.seat) - mean
            mean, squares = mean + gap / done, squares + gap * gap * (done - 1) / done
            spread = math.sqrt(squares / done) if squares else 1.0
            if 2 * done > params.simulations:
                best, lead = _most_visited(tree, root, key)
                if lead > params.simulations - done:
                    break
        return best

    return ismcts
