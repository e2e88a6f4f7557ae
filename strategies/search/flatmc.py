"""Flat Monte Carlo: try every action equally often, and build no tree."""

from types import ModuleType
from typing import Any

import numpy as np

from simulate import Rng, Strategy, ranged, strategy
from strategies.search.tree import MAX_SIMULATIONS


def flatmc_player(game: ModuleType, rollout: Strategy, *, simulations: int) -> Strategy:
    @strategy(
        game,
        simulations=ranged(simulations, 1, MAX_SIMULATIONS),
        rollout=rollout,
        inference=ranged(1.0, 0.0, 1.0),
    )
    def flatmc(view: Any, params: Any, rng: Rng) -> Any:
        """Plays every action out in the same sampled worlds, and picks the best on average."""
        actions = game.count_legal(view)
        if actions == 1:
            return game.nth_legal(view, 0)
        totals = np.zeros(actions)
        for _ in range(max(params.simulations // actions, 1)):
            sampled, luck = game.sample_world(view, rng, params.inference), rng.below(2**31)
            for index in range(actions):
                world = game.copy_world(sampled)
                game.play(world, game.nth_legal(view, index))
                game.play_out(world, params.rollout, game.seeded_rng(luck))
                totals[index] += game.win_share(world, view.seat)
        habit, best = params.rollout(view, rng), 0
        for index in range(actions):
            is_habit = game.nth_legal(view, index) == habit
            if totals[index] > totals[best] or (totals[index] == totals[best] and is_habit):
                best = index
        return game.nth_legal(view, best)

    return flatmc
