"""`expert`: a fast Pompeji player that weighs crowds, routes, lava risk and who leads."""

from typing import Any

from simulate import Rng, pompeji, ranged, strategy
from simulate.games.pompeji import View
from strategies.pompeji.expert.lava import lay_tile
from strategies.pompeji.expert.running import move_piece, pick_piece
from strategies.pompeji.expert.settling import aim_omen, pick_victim, play_card, settle


@strategy(
    pompeji,
    ready=ranged(0.65, 0.3, 1.0),
    per_short=ranged(0.5, 0.0, 2.0),
    per_step=ranged(0.05, 0.0, 0.5),
    unsaved=ranged(0.3, 0.0, 1.0),
    per_lead=ranged(0.15, 0.0, 0.6),
    spite=ranged(0.2, 0.0, 1.0),
    home_step=ranged(0.12, 0.0, 0.4),
    home_short=ranged(0.08, 0.0, 0.4),
    home_crowd=ranged(0.03, -0.2, 0.2),
    home_own=ranged(0.0, -0.2, 0.2),
    home_spaces=ranged(0.0, -0.2, 0.2),
    beside_vent=ranged(0.15, 0.0, 0.5),
    near_vent=ranged(0.05, -0.1, 0.3),
    per_relative=ranged(0.2, 0.0, 0.6),
    worthwhile=ranged(0.1, -0.4, 0.6),
    wild_card=ranged(0.7, 0.0, 1.5),
    omen_own=ranged(0.05, -0.2, 0.4),
    per_death=ranged(0.0, -0.1, 0.4),
    creep=ranged(1.0, 0.0, 3.0),
    lift=ranged(0.3, 0.0, 1.0),
    fickle=ranged(0.05, -0.1, 0.3),
    risk=ranged(1.0, 0.0, 4.0),
    bait=ranged(0.2, 0.0, 1.0),
    follow_up=ranged(0.1, 0.0, 0.5),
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
