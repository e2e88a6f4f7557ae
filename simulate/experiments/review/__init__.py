"""`review`: where was this game won and lost?"""

import os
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
    """Judge a game: one in the folder of a `play` or a `run`, or one typed in a file.

    Each decision is played on by `player` in every seat, in worlds sampled from what its seat knew.
    `games` fixes how often, for each move.
    """
    check_options(options)
    if options.get("players") is not None or options.get("rules"):
        raise InputError("The players and the rules of a review are those of its game.")
    return review_of(read_record(record, index, seat), player, options)


def review_of(record: GameRecord, player: StrategyName | None, options: Any) -> Result:
    return execute(Review(record.as_request(player, options)), options)
