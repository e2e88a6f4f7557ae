"""Score one action at a time: pomsim compare pompeji examples/scoring.py::careful greedy"""

from simulate import pompeji, ranged, scorer, strategy
from strategies.pompeji import greedy


@scorer(pompeji, own_weight=ranged(2.0, 0.0, 6.0))
def ruthless(view, action, params, rng):
    """Lays each tile where it kills the most rivals and the fewest of its own."""
    if view.phase != pompeji.LAVA:
        return 0.0
    doomed, value = pompeji.doomed(view, pompeji.target(action)), 0.0
    for seat in range(view.players):
        weight = -params.own_weight if seat == view.seat else 1.0
        value += weight * pompeji.pieces_on(view, seat, doomed)
    return value


@strategy(pompeji)
def careful(view, params, rng):
    """Lays tiles as ruthless does, with more care for its own, and leaves the rest to greedy."""
    if view.phase == pompeji.LAVA:
        return ruthless(view, rng, own_weight=3.0)
    return greedy(view, rng)
