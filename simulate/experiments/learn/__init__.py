"""`learn`: a player that teaches itself a game, from its rules alone."""

from collections.abc import Mapping
from typing import Any, Unpack

from simulate.experiments.learn.experiment import CountedLearn, Learn
from simulate.experiments.shared.execution import execute
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result


def learn(
    game: GameName,
    *,
    start: StrategyName | None = None,
    against: StrategyName | list[StrategyName] | None = None,
    minutes: float | str | None = None,
    vary: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Train a player for a game, from its rules alone.

    The player is a file, so a folder is written even without `out`.

    Args:
        game: The game, as in `run`.
        start: A strategy to begin from. A learned one is trained on; any other is first copied.
        against: A strategy to learn the best reply to, or a list of them, in which `"itself"` means
            self-play. By default it plays itself.
        minutes: How long to train, by the clock. Give this or `games`. Without either, it trains
            for as many games as fit a fixed count of decisions.
        vary: Settings that the one player learns, such as `{"players": [2, 3, 4]}`. A key is
            `"players"` or a rule option.
        **options: The common options of `run`. It cannot use a `cluster`.

    Returns:
        The result. `player` is the new player as strategy text, and `curve` is its strength over
        the run.
    """
    own = {"start": start, "against": against, "minutes": minutes, "vary": vary or {}}
    if options.get("out") in (None, False):
        options["out"] = True
    request = Request.new("learn", game, options, **own)
    is_counted = minutes is None and request.arguments["games"] is None
    return execute(CountedLearn(request) if is_counted else Learn(request), options)


__all__ = ["Learn", "learn"]
