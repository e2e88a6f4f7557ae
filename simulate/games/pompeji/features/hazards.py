"""What the next tiles could do to the pieces on each square."""

import math

from simulate.core.addresses import clear
from simulate.core.bits import each
from simulate.core.kinds import FLOAT32, array
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.games.pompeji.features.declared import HAZARDS, Hazard
from simulate.games.pompeji.features.ways import Ways, hindered
from simulate.games.pompeji.grid import SQUARES, around
from simulate.games.pompeji.legality import lava_squares
from simulate.games.pompeji.state import MAX_SYMBOLS, View


class Hazards(Record):
    _alias_group = "hazards"
    shares: Row[Row[float]] = array(FLOAT32, SQUARES, HAZARDS)  # of the bag that could do this


@inline
def _add(hazards: Hazards, hazard: int, squares: int, share: float) -> None:
    for square in each(squares):
        hazards.shares[square][hazard] += share


def fill_hazards(hazards: Hazards, view: View, ways: Ways, needed: int) -> None:
    """Each symbol is taken to cover all the squares that it could, in one tile and in two."""
    clear(hazards)
    for symbol in range(MAX_SYMBOLS if needed else 0):
        if not view.bag[symbol]:
            continue
        front, share = lava_squares(view, symbol), view.bag[symbol] / max(view.tiles_left, 1)
        delayed, cut_off = hindered(view, ways, front, needed)
        _add(hazards, Hazard.buried, front & needed, share)
        _add(hazards, Hazard.cut_off, cut_off, share)
        _add(hazards, Hazard.delayed, delayed, share)
        if view.bag[symbol] > 1:
            beyond, spared = around(front) & view.open, needed & ~(front | cut_off | delayed)
            delayed, cut_off = hindered(view, ways, front | beyond, spared)
            _add(hazards, Hazard.lost_later, cut_off | beyond & spared, share)
            _add(hazards, Hazard.delayed_later, delayed, share)


@inline
def risk_of(hazards: Hazards, square: int) -> float:
    """Roughly the chance that a piece which waits here for a round is lost."""
    shares = hazards.shares[square]
    soon = 1.5 * shares[Hazard.buried] + shares[Hazard.cut_off]
    later = 0.5 * shares[Hazard.delayed] + 0.4 * shares[Hazard.lost_later]
    risk: float = min(soon + later + 0.2 * shares[Hazard.delayed_later], 0.75)
    return risk


@inline
def risk_level(risk: float) -> int:
    """From 0 to 6, with the finer steps among small risks."""
    return int(7.9 * math.sqrt(risk))
