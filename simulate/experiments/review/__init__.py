"""`review`: where was this game won and lost?"""

import os
from dataclasses import asdict
from typing import Any, Unpack

from simulate.core.errors import InputError
from simulate.experiments.review.experiment import Review
from simulate.experiments.review.records import GameRecord, read_record
from simulate.experiments.shared.execution import check_options, execute
from simulate.experiments.shared.request import Options, StrategyName
from simulate.experiments.shared.result import Result

__all__ = ["Review", "review", "review_of"]


def review(
    record: str | os.PathLike[str],
    index: int | str | None = None,
    *,
    seat: int | str | None = None,
    player: StrategyName | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find where a game was won and lost.

    Each decision is played out in worlds sampled from what its seat knew.

    Args:
        record: The folder of a `play` or a `run`, or the file of a typed game.
        index: The game's number in the folder. For a `play`, by default the last finished one.
        seat: The seat whose decisions are judged. By default yours, or every seat of a run.
        player: The strategy that plays on in every seat, as in `advise`.
        **options: The common options of `run`, except `players` and `rules`. `games` fixes how
            often each move is played out.

    Returns:
        The result, with the tables `costliest`, `accounts` and `chances`.
    """
    check_options(options)
    if options.get("players") is not None or options.get("rules"):
        raise InputError("The players and the rules of a review are those of its game.")
    return review_of(read_record(record, index, seat), player, options)


def review_of(record: GameRecord, player: StrategyName | None, options: Any) -> Result:
    """What is solved, who plays on and what is saved on go into the request, as in `advise`."""
    request = record.as_request(player, options)
    arguments = request.arguments
    if not player:
        arguments["solutions"] = [asdict(one) for one in Review(request).solved_ending()]
        arguments.update(Review(request).chosen_judge())
    command = Review(request)
    has_our_search = not player and arguments["player"]
    if command.is_counted and (has_our_search or not command.is_compiled):
        arguments["economy"] = asdict(command.economy())
    return execute(Review(request), options)
