"""Information-set Monte Carlo tree search: how the root spends its budget. See `tree` for the rest.

The root runs sequential halving. All its candidates meet the same worlds with the same luck, so
that most of the noise cancels in their differences.
"""

from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate import Rng, Strategy, ranged, strategy
from strategies.search.reward import MAX_SIMULATIONS
from strategies.search.tree import new_tree, simulator


def rounds_for(candidates: int) -> int:
    rounds = 1
    while candidates > 2:
        candidates, rounds = survivors(candidates), rounds + 1
    return rounds


def survivors(candidates: int) -> int:
    """Half of the challengers, and the habit."""
    return candidates // 2 + 1 if candidates > 2 else 1


def rank_challengers(actions: NDArray[np.int64], totals: NDArray[np.float64], count: int) -> None:
    """Insertion sort, best first, which leaves the habit in front."""
    for start in range(2, count):
        place = start
        while place > 1 and totals[place] > totals[place - 1]:
            totals[place], totals[place - 1] = totals[place - 1], totals[place]
            actions[place], actions[place - 1] = actions[place - 1], actions[place]
            place -= 1


def ismcts_player(
    game: ModuleType, rollout: Strategy, *, simulations: int, margin: float, trust: float
) -> Strategy:
    simulate = simulator(game)

    def candidates(view: Any, habit: int, rng: Rng) -> NDArray[np.int64]:
        """The rollout policy's own choice, then the other legal actions in random order."""
        actions, filled = np.zeros(game.count_legal(view), np.int64), 1
        actions[0] = habit
        for index in range(len(actions)):
            action = game.nth_legal(view, index)
            if action != habit:
                place = 1 + rng.below(filled)
                actions[filled], actions[place] = actions[place], action
                filled += 1
        return actions

    @strategy(
        game,
        simulations=ranged(simulations, 1, MAX_SIMULATIONS),
        exploration=ranged(2.0, 0.0, 20.0),
        rollout=rollout,
        margin=ranged(margin, 0.0, 1.0),
        trust=ranged(trust, 0.0, 20.0),
    )
    def ismcts(view: Any, params: Any, rng: Rng) -> int:
        """Searches a tree of information sets, in worlds sampled from what it knows."""
        habit: int = params.rollout(view, rng)
        if game.count_legal(view) == 1 or not game.is_legal(view, habit):
            return habit
        actions, tree = candidates(view, habit, rng), new_tree(params.simulations)
        totals, budget, count = np.zeros(len(actions)), params.simulations, len(actions)
        while count > 1 and count * rounds_for(count) > budget:
            count -= 1
        while count > 1:
            for _ in range(budget // rounds_for(count) // count):
                sampled, luck = game.sample_world(view, rng), rng.below(2**31)
                for index in range(count):
                    world, action = game.copy_world(sampled), int(actions[index])
                    totals[index] += simulate(tree, world, action, params, game.seeded_rng(luck))
                budget -= count
            rank_challengers(actions, totals, count)
            count = survivors(count)
        return int(actions[1]) if totals[1] - totals[0] > params.trust else habit

    return ismcts
