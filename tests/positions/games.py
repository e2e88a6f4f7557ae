"""Games of random play, stepped as plain Python so that nothing compiles."""

import random

from simulate.core.header import copy_of
from simulate.core.rng import Rng
from simulate.engine.position_codec import PositionCodec
from simulate.loading.catalog import find_game, set_up
from simulate.loading.sources import Sources


def table(game, players=None, **rules):
    found = find_game(game)
    return PositionCodec(set_up(found, players or found.default_players, rules, Sources()))


def random_game(codec, seed):
    """Its states, and the actions between them."""
    game, chance = codec.game, random.Random(seed)
    state, states, actions = copy_of(codec.setup.start, writable=True), [], []
    game.rules.deal(state, Rng(seed))
    while not state.over:
        states.append(copy_of(state, writable=True))
        actions.append(
            game.actions.nth_legal(state, chance.randrange(game.actions.count_legal(state)))
        )
        game.rules.apply(state, actions[-1])
    return [*states, state], actions
