"""Look ahead in sampled worlds: pomsim compare pompom examples/lookahead.py::trader greedy"""

from simulate import pompom, ranged, strategy
from strategies.pompom import greedy


def wins_after(view, action, worlds, seed):
    """Our wins in so many worlds that fit the view, if we act so and then all play greedily."""
    rng, wins = pompom.seeded_rng(seed), 0.0
    for _ in range(worlds):
        world = pompom.sample_world(view, rng)
        pompom.play(world, action)
        while not pompom.is_over(world):  # play_out(world, params.policy, rng) does the same
            pompom.play(world, greedy(world, rng))
        wins += pompom.win_share(world, view.seat)
    return wins


@strategy(pompom, worlds=ranged(100, 1, 10_000))
def trader(view, params, rng):
    """Like greedy, but at a market it plays out both selling and passing."""
    usual = greedy(view, rng)
    if view.phase != pompom.MARKET:
        return usual
    seed = rng.below(2**31)  # the same worlds for both, so that their luck cancels
    selling = wins_after(view, usual, params.worlds, seed)
    passing = wins_after(view, pompom.PASS, params.worlds, seed)
    return pompom.PASS if passing > selling else usual
