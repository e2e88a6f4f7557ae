"""The features of each legal move."""

from typing import Any

from simulate.core.bits import each
from simulate.games.pompeji import actions
from simulate.games.pompeji.features.declared import Stand
from simulate.games.pompeji.features.lava import describe_side, describe_tile
from simulate.games.pompeji.features.running import describe_piece, describe_stand
from simulate.games.pompeji.features.settling import describe_settling
from simulate.games.pompeji.features.situation import routes_of
from simulate.games.pompeji.state import FROM, LAVA, SIDE, TO, View


def describe_moves(view: View, see: Any) -> None:
    if not view.eruption_turn:
        describe_settling(view, see)
        return
    routes = routes_of(view)
    for chosen in each(actions.choices(view)):
        action = actions.choose(view, chosen)
        if view.phase == TO:
            describe_stand(view, see, action, Stand.reaches, chosen, routes)
        elif view.phase == FROM:
            describe_piece(view, see, action, chosen, routes)
        elif view.phase == LAVA:
            describe_tile(view, see, action, chosen, routes)
        elif view.phase == SIDE:
            describe_side(view, see, action, chosen)
