"""A Pompeji strategy to start from. `pomsim check pompeji FILE::mine` tells whether it is sound."""

from simulate import pompeji, ranged, strategy
from strategies.pompeji import greedy


# Parameters can be set as FILE::mine:risk=0.3, and `pomsim tune` searches their ranges.
# Add compiled=False to use print, pdb or any library.
@strategy(pompeji, risk=ranged(0.1, 0.0, 1.0))
def mine(view, params, rng):
    """Like greedy, but first saves any piece that the next tile could bury."""
    if view.phase == pompeji.FROM:
        for square in pompeji.each(pompeji.choices(view)):
            if pompeji.can_escape(view, square) and pompeji.exposure(view, square) > params.risk:
                return pompeji.move_from(square)
    return greedy(view, rng)  # every other decision
