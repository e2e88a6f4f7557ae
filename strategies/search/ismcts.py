"""Information-set Monte Carlo tree search. `race` is its root, and `tree` all that lies below."""

from types import ModuleType
from typing import Any

import numpy as np

from simulate import Rng, Strategy, ranged, strategy
from strategies.search.race import FIRST_WORLDS, Prior, Race, favourite, prior_for, thin_out
from strategies.search.tree import MAX_SIMULATIONS, Tree, new_tree, simulator


def ismcts_player(
    game: ModuleType, rollout: Strategy, *, simulations: int, horizon: float
) -> Strategy:
    simulate = simulator(game)

    def line_up(view: Any, habit: int, rng: Rng) -> Race:
        """The habit, then the other legal actions in random order, in case not all can run."""
        actions, filled = np.zeros(game.count_legal(view), np.int64), 1
        actions[0] = habit
        for index in range(len(actions)):
            action = game.nth_legal(view, index)
            if action != habit:
                place = 1 + rng.below(filled)
                actions[filled], actions[place] = actions[place], action
                filled += 1
        return Race(actions, np.zeros(len(actions)), np.zeros(len(actions)))

    def run_lap(view: Any, params: Any, race: Race, runners: int, tree: Tree, rng: Rng) -> int:
        """Simulate each runner in one world. Returns how many more turns the habit's game took."""
        sampled, luck = game.sample_world(view, rng, params.inference), rng.below(2**31)
        usual, turns = 0.0, 0
        for runner in range(runners):
            world, action = game.copy_world(sampled), int(race.actions[runner])
            share = simulate(tree, world, action, params, game.seeded_rng(luck))
            if runner == 0:
                usual, turns = share, world.turn - view.turn
            race.leads[runner] += share - usual
            race.squares[runner] += (share - usual) ** 2
        return turns

    @strategy(
        game,
        simulations=ranged(simulations, 1, MAX_SIMULATIONS),
        exploration=ranged(2.0, 0.0, 20.0),
        rollout=rollout,
        inference=ranged(1.0, 0.0, 1.0),
        trust=ranged(0.04, 0.0, 0.2),
        horizon=ranged(horizon, 1.0, 1000.0),
        doubt=ranged(1.5, 0.0, 1000.0),
    )
    def ismcts(view: Any, params: Any, rng: Rng) -> int:
        """Searches a tree of information sets, in worlds sampled from what it knows."""
        habit: int = params.rollout(view, rng)
        if game.count_legal(view) == 1 or not game.is_legal(view, habit):
            return habit
        race, tree = line_up(view, habit, rng), new_tree(params.simulations)
        budget, worlds, turns = params.simulations, 0, 0
        runners, prior = min(len(race.actions), budget), Prior(0.0, 1.0)
        while 1 < runners <= budget:
            for _ in range(min(max(FIRST_WORLDS, worlds // 2), budget // runners)):
                turns += run_lap(view, params, race, runners, tree, rng)
                budget, worlds = budget - runners, worlds + 1
            prior = prior_for(params.trust, params.horizon, turns / worlds)
            runners = thin_out(race, runners, worlds, prior, budget, params.doubt)
        return int(race.actions[favourite(race, runners, worlds, prior)])

    return ismcts
