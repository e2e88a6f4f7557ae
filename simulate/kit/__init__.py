"""What the author of a game or a variant writes with. docs/games.md describes it."""

from simulate.core.worlds import (
    copy_world,
    count_legal,
    is_legal,
    is_over,
    nth_legal,
    payoff,
    play,
    play_out,
    sample_world,
    score,
    seeded_rng,
    win_share,
)
from simulate.kit.actions import Actions, action
from simulate.kit.cards import Cards
from simulate.kit.features import Features, feature
from simulate.kit.fields import (
    array,
    blind,
    choice,
    grid,
    hidden,
    number,
    option,
    per_seat,
    private,
    zone,
)
from simulate.kit.game import Game, Variant
from simulate.kit.names import EMPTY, SEATS, Names
from simulate.kit.observations import from_dense, observe, to_dense
from simulate.kit.state import State

__all__ = [
    "EMPTY",
    "SEATS",
    "Actions",
    "Cards",
    "Features",
    "Game",
    "Names",
    "State",
    "Variant",
    "action",
    "array",
    "blind",
    "choice",
    "copy_world",
    "count_legal",
    "feature",
    "from_dense",
    "grid",
    "hidden",
    "is_legal",
    "is_over",
    "nth_legal",
    "number",
    "observe",
    "option",
    "payoff",
    "per_seat",
    "play",
    "play_out",
    "private",
    "sample_world",
    "score",
    "seeded_rng",
    "to_dense",
    "win_share",
    "zone",
]
