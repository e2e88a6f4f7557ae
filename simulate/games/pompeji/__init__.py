"""Pompeji for strategy authors: phases, actions, squares, and questions to ask of a view."""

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
from simulate.games.pompeji.contract import GAME as GAME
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

__all__ = [
    "CARD",
    "FAR",
    "FROM",
    "LAVA",
    "NO_SQUARES",
    "OMEN",
    "OUT",
    "PASS",
    "PLACE",
    "RELATIVE",
    "SIDE",
    "TO",
    "VICTIM",
    "View",
    "around",
    "can_escape",
    "card",
    "choices",
    "choose",
    "copy_world",
    "count",
    "count_legal",
    "doomed",
    "each",
    "exposure",
    "gate_distance",
    "has",
    "highest",
    "hit_chance",
    "inhabited",
    "is_legal",
    "is_over",
    "lava",
    "lava_squares",
    "leader",
    "lowest",
    "move_from",
    "move_to",
    "nearest_to_gate",
    "nth_legal",
    "omen",
    "only",
    "open_gates",
    "pieces_on",
    "place",
    "play",
    "play_out",
    "reachable",
    "relative",
    "relatives_for",
    "rivals",
    "sample_world",
    "score",
    "seeded_rng",
    "side",
    "square",
    "square_name",
    "standing",
    "target",
    "victim",
    "walk",
    "win_share",
]
publish_helpers(globals())
