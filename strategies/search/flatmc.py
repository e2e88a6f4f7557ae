"""Flat Monte Carlo: try every action equally often, and build no tree."""

from typing import Any

import numpy as np

from simulate import Rng, Strategy, kit, ranged, strategy
from strategies.search.tree import MAX_SIMULATIONS


def best_on_average(view: Any, params: Any, rng: Rng, inference: float) -> Any:
    """Between equals, the rollout policy's own choice wins."""
    actions = kit.count_legal(view)
    if actions == 1:
        return kit.nth_legal(view, 0)
    totals = np.zeros(actions)
    for _ in range(max(params.simulations // actions, 1)):
        sampled, luck = kit.sample_world(view, rng, inference), rng.below(2**31)
        for index in range(actions):
            world = kit.copy_world(sampled)
            kit.play(world, kit.nth_legal(view, index))
            kit.play_out(world, params.rollout, kit.seeded_rng(luck))
            totals[index] += kit.payoff(world, view.seat)
    habit, best = params.rollout(view, rng), 0
    for index in range(actions):
        is_habit = kit.nth_legal(view, index) == habit
        if totals[index] > totals[best] or (totals[index] == totals[best] and is_habit):
            best = index
    return kit.nth_legal(view, best)


def flatmc_player(game: Any, rollout: Strategy, *, simulations: int) -> Strategy:
    """For a game whose own sampler can lean towards likely hands."""

    @strategy(
        game,
        simulations=ranged(simulations, 1, MAX_SIMULATIONS),
        rollout=rollout,
        inference=ranged(1.0, 0.0, 1.0),
    )
    def flatmc(view: Any, params: Any, rng: Rng) -> Any:
        """Plays every action out in the same sampled worlds, and picks the best on average."""
        return best_on_average(view, params, rng, params.inference)

    return flatmc


def uniform_flatmc_player(game: Any, rollout: Strategy, *, simulations: int) -> Strategy:
    @strategy(game, simulations=ranged(simulations, 1, MAX_SIMULATIONS), rollout=rollout)
    def flatmc(view: Any, params: Any, rng: Rng) -> Any:
        """Plays every action out in the same sampled worlds, and picks the best on average."""
        return best_on_average(view, params, rng, 0.0)

    return flatmc
