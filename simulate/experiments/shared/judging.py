"""What `advise` and `review` share: who plays a position on, and what a result is worth."""

from simulate.core.errors import InputError
from simulate.core.game import Counts, GameSpec, Setup
from simulate.engine.forks import Endings
from simulate.loading.catalog import built_in

MAX_MOVES = 1000  # legal at one decision
_STRONGEST = "master", "expert"


def quick_player(game: GameSpec) -> str:
    """The strongest that does not search: `master`, or else the last of the game's own."""
    known = built_in(game)
    quick = [
        name
        for name, one in known.items()
        if name in _STRONGEST or "simulations" not in one.parameters
    ]
    return next((name for name in _STRONGEST if name in known), quick[-1])


def legal_moves(setup: Setup) -> list[int]:
    """At the position that the set-up starts from."""
    game, count = setup.game, setup.game.actions.count_legal(setup.start)
    if count > MAX_MOVES:
        raise InputError(f"A position has {count:,} legal moves, and the limit is {MAX_MOVES:,}.")
    return [game.actions.nth_legal(setup.start, index) for index in range(count)]


def payoffs(endings: Endings, setup: Setup) -> Counts:
    """What each seat plays for, so that more is better, in parts of `payoff_scale`."""
    return setup.outcome.sign * endings.scores if setup.outcome.aim == "score" else endings.shares


def payoff_scale(setup: Setup) -> int:
    return 1 if setup.outcome.aim == "score" else setup.game.whole_win
