"""Games of random play, stepped as plain Python so that nothing compiles."""

import random

from simulate.core.rng import Rng
from simulate.engine.positions import Positions, writable_copy
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources


def table(game, players=None, **rules):
    found = find_game(game)
    return Positions(set_up(found, players or found.default_players, rules, Sources()))


def random_game(positions, seed):
    """Its states, and the actions between them."""
    game, chance = positions.game, random.Random(seed)
    state, states, actions = writable_copy(positions.setup.start), [], []
    game.rules.deal(state, Rng(seed))
    while not state.over:
        states.append(writable_copy(state))
        actions.append(
            game.actions.nth_legal(state, chance.randrange(game.actions.count_legal(state)))
        )
        game.rules.apply(state, actions[-1])
    return [*states, state], actions
