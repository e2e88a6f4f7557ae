"""`check`: is this game sound, or this strategy?"""

from typing import Unpack

from simulate.core.errors import InputError
from simulate.experiments.check.game import GameCheck
from simulate.experiments.check.strategy import StrategyCheck
from simulate.experiments.shared.execution import check_options
from simulate.experiments.shared.request import (
    GameName,
    GameOptions,
    Request,
    StrategyName,
    Workers,
)
from simulate.experiments.shared.result import Result


class CheckOptions(GameOptions, Workers, total=False):
    games: int | float | str | None


def check(
    game: GameName, strategy: StrategyName | None = None, **options: Unpack[CheckOptions]
) -> Result:
    """Test a game, or a strategy in it, at every player count and at the ends of each option.

    In a game, it looks for faults of the rules, games that do not end or repeat, cards lost or
    duplicated, a view that leaks, wrong sampled worlds and actions that are never legal. In a
    strategy, it looks for errors, illegal actions, writes to the view, play that does not repeat
    and state that seats share. In both, it compares the compiled code with its Python.

    Args:
        game: The game, as in `run`.
        strategy: The strategy to check. Without one, the game is checked.
        **options: `games`, `players`, `seed`, `rules`, `threads` and, for a strategy, `cluster`, as
            in `run`. `players` and `rules` narrow what is tried. `games` is for each table, and by
            default fits a fixed count of decisions.

    Returns:
        The result, with `passed` and the list of `problems`.
    """
    check_options(options, CheckOptions)
    if strategy is not None:
        request = Request.new("check", game, options, strategies=[strategy])
        return Result(StrategyCheck(request, options).summary())
    if options.get("cluster") is not None:
        raise InputError("A game is checked on this machine. Leave out --cluster.")
    return Result(GameCheck(Request.new("check", game, options)).summary())
