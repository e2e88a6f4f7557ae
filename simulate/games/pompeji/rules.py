"""The rules of Pompeji as one state machine, and who wins. The modules beside it do the work."""

from typing import Any

from simulate.core.marks import inline
from simulate.games.pompeji import fleeing, settling
from simulate.games.pompeji.actions import TARGET
from simulate.games.pompeji.legality import legal_targets
from simulate.games.pompeji.state import (
    CARD,
    FROM,
    LAVA,
    OMEN,
    PLACE,
    RELATIVE,
    TO,
    VICTIM,
    State,
    View,
)


@inline
def legal(view: View, allow: Any) -> None:
    allow.all(legal_targets(view, view.phase))


@inline
def apply(state: State, action: int, chance: Any) -> None:
    phase, chosen = state.phase, action & TARGET
    if phase == FROM:
        fleeing.pick_up(state, chosen)
    elif phase == TO:
        fleeing.put_down(state, chosen)
    elif phase == LAVA:
        fleeing.lay_tile(state, chosen)
    elif phase == RELATIVE:
        settling.bring_relative(state, chosen)
    elif phase == CARD:
        settling.play_card(state, chosen)
    elif phase == PLACE:
        settling.place(state, chosen)
    elif phase == OMEN:
        settling.aim_omen(state, chosen)
    elif phase == VICTIM:
        settling.sacrifice(state, chosen)
    else:
        fleeing.choose_side(state, chosen)


def score(view: View, seat: int) -> int:
    """The pieces that this seat has saved."""
    return view.saved[seat]


def tie_break(view: View, seat: int) -> int:
    """The fewer pieces in the volcano, the better."""
    return -sum(view.lost[seat])


def standing(view: View, seat: int) -> int:
    """Who leads: a saved piece counts 2, and one still in the city 1."""
    return 2 * view.saved[seat] + view.in_city[seat]
