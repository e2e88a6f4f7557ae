"""Pompeji for strategy authors: phases, actions, squares, and questions to ask of a view.

Every name that is imported here from the game is public.
"""

from typing import TYPE_CHECKING

from simulate.core.bits import count, each, has, highest, lowest, only
from simulate.core.namespaces import publish_helpers
from simulate.core.worlds import (
    copy_world,
    is_over,
    play,
    play_out,
    sample_world,
    score,
    seeded_rng,
    win_share,
)
from simulate.games.pompeji.actions import (
    OUT,
    PASS,
    card,
    choices,
    choose,
    count_legal,
    is_legal,
    lava,
    move_from,
    move_to,
    nth_legal,
    omen,
    place,
    relative,
    side,
    target,
    victim,
)
from simulate.games.pompeji.contract import GAME
from simulate.games.pompeji.grid import NO_SQUARES, around, square, square_name
from simulate.games.pompeji.legality import inhabited, lava_squares, walk
from simulate.games.pompeji.queries import (
    can_escape,
    doomed,
    exposure,
    gate_distance,
    hit_chance,
    leader,
    nearest_to_gate,
    open_gates,
    pieces_on,
    reachable,
    rivals,
)
from simulate.games.pompeji.rules import standing
from simulate.games.pompeji.settling import relatives_for
from simulate.games.pompeji.state import (
    CARD,
    FAR,
    FROM,
    LAVA,
    OMEN,
    PLACE,
    RELATIVE,
    SIDE,
    TO,
    VICTIM,
)

if TYPE_CHECKING:
    from simulate.games.pompeji.state import View
else:
    View = GAME.view

__all__ = publish_helpers(globals())
