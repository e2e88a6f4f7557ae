"""The features of each legal move."""

from typing import Any

from simulate.core.bits import each, has
from simulate.games.pompeji import actions
from simulate.games.pompeji.features.declared import Stand
from simulate.games.pompeji.features.lava import describe_side, describe_tile
from simulate.games.pompeji.features.running import Flight, describe_piece, describe_stand
from simulate.games.pompeji.features.settling import describe_settling
from simulate.games.pompeji.features.situation import Routes
from simulate.games.pompeji.features.workings import assess_hazards, situation_of
from simulate.games.pompeji.grid import NO_SQUARES
from simulate.games.pompeji.legality import inhabited, walk
from simulate.games.pompeji.state import FROM, LAVA, SIDE, TO, View


def _squares_in_question(view: View, routes: Routes) -> int:
    """Those whose hazards bear on this choice. None do for a piece that can leave the city."""
    if view.phase == FROM:
        squares = actions.choices(view)
        for start in each(squares & ~routes.ready):
            squares |= walk(view, start, view.crowd[start])
        return squares
    is_running = view.phase == TO and not has(routes.ready, view.square)
    return actions.choices(view) if is_running else NO_SQUARES


def _describe_flight(view: View, see: Any) -> None:
    routes, (_, stakes) = situation_of(view, see)
    squares = _squares_in_question(view, routes)
    if squares:
        squares |= inhabited(view)  # the position will ask for these
    flight = Flight(routes, assess_hazards(view, see, routes.ways, squares), stakes)
    for chosen in each(actions.choices(view)):
        action = actions.choose(view, chosen)
        if view.phase == TO:
            describe_stand(view, see, action, Stand.reaches, chosen, flight)
        elif view.phase == FROM:
            describe_piece(view, see, action, chosen, flight)
        elif view.phase == LAVA:
            describe_tile(view, see, action, chosen, routes, stakes)
        elif view.phase == SIDE:
            describe_side(view, see, action, chosen)


def describe_moves(view: View, see: Any) -> None:
    if view.eruption_turn:
        _describe_flight(view, see)
    else:
        describe_settling(view, see)
