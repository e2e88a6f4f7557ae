"""`expert`: a fast Pompeji player that weighs crowds, routes, lava risk and who leads."""

from typing import Any

from simulate import Rng, pompeji, ranged, strategy
from simulate.games.pompeji import View
from strategies.pompeji.expert.lava import lay_tile
from strategies.pompeji.expert.running import move_piece, pick_piece
from strategies.pompeji.expert.settling import aim_omen, pick_victim, play_card, settle


@strategy(
    pompeji,
    ready=ranged(0.8317, 0.3, 1.0),
    per_short=ranged(0.1626, 0.0, 2.0),
    per_step=ranged(0.2159, 0.0, 0.5),
    unsaved=ranged(0.0938, 0.0, 1.0),
    per_lead=ranged(0.3144, 0.0, 0.6),
    spite=ranged(0.3107, 0.0, 1.0),
    home_step=ranged(0.1348, 0.0, 0.4),
    home_short=ranged(0.1706, 0.0, 0.4),
    home_crowd=ranged(-0.0519, -0.2, 0.2),
    home_own=ranged(0.0617, -0.2, 0.2),
    home_spaces=ranged(-0.1151, -0.3, 0.2),
    beside_vent=ranged(0.3168, 0.0, 0.8),
    near_vent=ranged(0.28692, 0.0, 0.6),
    per_relative=ranged(0.5465, 0.0, 1.2),
    worthwhile=ranged(0.0261, -0.4, 0.6),
    per_absent=ranged(0.4, 0.0, 1.0),
    wild_card=ranged(0.5767, 0.0, 1.5),
    omen_own=ranged(-0.1867, -0.6, 0.2),
    per_death=ranged(0.1099, -0.1, 0.4),
    creep=ranged(2.147, 0.0, 4.0),
    lift=ranged(0.3639, 0.0, 1.0),
    fickle=ranged(0.0968, -0.1, 0.3),
    risk=ranged(2.6, 0.0, 4.0),
    bait=ranged(0.3039, 0.0, 1.0),
    follow_up=ranged(0.1007, 0.0, 0.5),
)
def expert(view: View, params: Any, rng: Rng) -> int:
    """Weighs crowds, routes to the gates, the lava left in the bag, and who leads."""
    if view.phase == pompeji.FROM:
        return pick_piece(view, params)
    if view.phase == pompeji.TO:
        return move_piece(view, params)
    if view.phase == pompeji.LAVA or view.phase == pompeji.SIDE:
        return lay_tile(view, params)
    if view.phase == pompeji.CARD:
        return play_card(view, params)
    if view.phase == pompeji.OMEN:
        return aim_omen(view, params)
    if view.phase == pompeji.VICTIM:
        return pick_victim(view, params)
    return settle(view, params)
