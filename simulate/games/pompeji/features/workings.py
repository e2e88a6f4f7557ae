"""What is worked out once for a decision, and read for both its moves and its position."""

from typing import Any

from simulate.core.addresses import address_of, reader
from simulate.core.kinds import FLOAT, WIDE, array, wide
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.games.pompeji.features.hazards import Hazards, fill_hazards
from simulate.games.pompeji.features.outlooks import Outlooks, outlooks_of
from simulate.games.pompeji.features.situation import Routes, routes_of
from simulate.games.pompeji.features.ways import Ways
from simulate.games.pompeji.grid import NO_SQUARES
from simulate.games.pompeji.state import View
from simulate.learning.tape import WORKINGS_BYTES


class _Workings(Record):
    """They lie in the tape's room for workings, with the hazards just after them."""

    _alias_group = "workings"
    distances: Row[int] = array(WIDE, 4)
    ways: Row[int] = array(WIDE, 4)
    ready: int = wide()
    front: int = wide()
    assessed: int = wide()  # the squares whose hazards are known
    hopes: Row[float] = array(FLOAT, 4)
    stakes: Row[float] = array(FLOAT, 4)


_HAZARDS_OFFSET = _Workings.dtype.itemsize
assert _HAZARDS_OFFSET + Hazards.dtype.itemsize <= WORKINGS_BYTES
_workings_at, _hazards_at = reader(_Workings, True), reader(Hazards, True)


@inline
def _four(row: Row[Any]) -> tuple[Any, Any, Any, Any]:
    return row[0], row[1], row[2], row[3]


def _work_out(view: View, kept: _Workings) -> None:
    routes = routes_of(view)
    hopes, stakes = outlooks_of(view, routes)
    kept.ready, kept.front, kept.assessed = routes.ready, routes.front, NO_SQUARES
    for place in range(4):
        kept.distances[place], kept.ways[place] = routes.distances[place], routes.ways[place]
        kept.hopes[place], kept.stakes[place] = hopes[place], stakes[place]


@inline
def situation_of(view: View, see: Any) -> tuple[Routes, Outlooks]:
    kept = _workings_at(address_of(see.workings))
    if not see.has_workings:
        _work_out(view, kept)
        see.has_workings = True
    ways = Ways(kept.ways[0], kept.ways[1], kept.ways[2], kept.ways[3])
    routes = Routes(_four(kept.distances), kept.ready, kept.front, ways)
    return routes, Outlooks(_four(kept.hopes), _four(kept.stakes))


@inline
def assess_hazards(view: View, see: Any, ways: Ways, squares: int) -> Hazards:
    """Those of all other squares are 0. It follows `situation_of`."""
    address = address_of(see.workings)
    kept, hazards = _workings_at(address), _hazards_at(address + _HAZARDS_OFFSET)
    fill_hazards(hazards, view, ways, squares)
    kept.assessed = squares
    return hazards


@inline
def hazards_of(view: View, see: Any, ways: Ways, squares: int) -> Hazards:
    """As `assess_hazards`, unless these squares have been assessed along with others."""
    address = address_of(see.workings)
    if squares & ~_workings_at(address).assessed:
        return assess_hazards(view, see, ways, squares)
    return _hazards_at(address + _HAZARDS_OFFSET)
