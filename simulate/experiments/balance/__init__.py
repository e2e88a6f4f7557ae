"""`balance`: which change to the rules meets these goals?"""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from simulate.experiments.balance.experiment import Balance
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, StrategyName
from simulate.experiments.shared.result import Result


def balance(
    game: GameName,
    strategy: StrategyName | None = None,
    *,
    vary: Mapping[str, Any] | Sequence[str] | str,
    goals: Sequence[str] | str = "fair",
    train: int | float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Search for the smallest change to the rules that meets some goals.

    Args:
        game: The game, as in `run`.
        strategy: The player to start from. By default the game's `master`, or else a player that
            first learns the game.
        vary: The options to change: a name, a list of names, or a dict with values for each as in
            `sweep`. A value of `None` stands for the option's whole range.
        goals: One goal or several, such as `"fair"`, `"turns<=55"` or `"win_rate=40%"`.
        train: The games in which the player adapts to each finalist, or 0 for none. By default they
            fit a fixed count of decisions.
        **options: The common options of `run`. `games` confirm the choice, and by default fit a
            fixed count of decisions.

    Returns:
        The result. `changes` has the chosen rules, and `met` says whether they meet the goals.
    """
    names = [vary] if isinstance(vary, str) else vary
    own = {
        "strategy": strategy,
        "vary": dict.fromkeys(names) if isinstance(names, list | tuple) else names,
        "goals": [goals] if isinstance(goals, str) else goals or ["fair"],
        "train": train,
    }
    return carry_out(Balance, game, options, **own)


__all__ = ["Balance", "balance"]
