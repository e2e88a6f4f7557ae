"""`playtest`: is this game fair, deep, and free of dead or dominant choices?"""

from typing import Unpack

from simulate.experiments.playtest.experiment import Playtest
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, StrategyName
from simulate.experiments.shared.result import Result


def playtest(
    game: GameName,
    strategy: StrategyName | None = None,
    *,
    train: int | float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Check a game, play it well, and say what is wrong with it.

    Args:
        game: The game, as in `run`.
        strategy: The player in every seat. By default the game's `master`, or else a player that
            first learns the game.
        train: The games to learn from. By default they fit a fixed count of decisions.
        **options: The common options of `run`. `games` is for the usual number of players, and by
            default fits such a count too.

    Returns:
        The result, with the verdict in `warnings`.
    """
    return carry_out(Playtest, game, options, strategy=strategy, train=train)


__all__ = ["Playtest", "playtest"]
