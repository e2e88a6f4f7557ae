"""A Pom Pom strategy to start from. `pomsim check pompom FILE::mine` tells whether it is sound."""

from simulate import pompom, ranged, strategy
from strategies.pompom import greedy


# Parameters can be set as FILE::mine:sell_at=9, and `pomsim tune` searches their ranges.
# Add compiled=False to use print, pdb or any library.
@strategy(pompom, sell_at=ranged(7, 2, 12))
def mine(view, params, rng):
    """Like greedy, but keeps cheap baskets at the first market."""
    if view.phase == pompom.MARKET and view.markets_held == 0:
        season = pompom.best_season(view)
        if pompom.basket_value(view.hand, season) < params.sell_at:
            return pompom.PASS
        return pompom.sell(season)
    return greedy(view, rng)  # every other decision
