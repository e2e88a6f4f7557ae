"""`run`: a batch of games between one line-up."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from simulate.core.game import Counts, Tallies
from simulate.engine import loop
from simulate.engine.job import Chunk, Progress
from simulate.engine.match import Played
from simulate.experiments.run import lead, showcase
from simulate.experiments.run.kept import KeepsRows
from simulate.experiments.shared import outcomes, statistics
from simulate.experiments.shared.command import flags, totals
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.experiment import described
from simulate.experiments.shared.precision import Precise
from simulate.experiments.shared.request import (
    GameName,
    Options,
    Place,
    Request,
    StrategyName,
    flattened,
)
from simulate.experiments.shared.result import Result
from simulate.stats.intervals import Estimate
from simulate.stats.seat_gap import seat_gap


def run(
    game: GameName,
    *strategies: StrategyName | Sequence[StrategyName],
    seats: str = "rotate",
    precision: float | str | None = None,
    keep_games: bool = False,
    keep_decisions: bool = False,
    position: Place | None = None,
    **options: Unpack[Options],
) -> Result:
    """Play a batch of games with one line-up of strategies.

    Each deal seats the strategies in a random order, and is played in every rotation of it.

    The other commands take the same common options, as keywords:

    - `games`: How many to play, as a number or as text such as `"1M"`, rounded up to whole deals.
      By default 100,000, or 1,000 where the generic search or a learned player's plays.
    - `players`: The number of seats. By default the game's, or one for each strategy given.
    - `seed`: Drawn if absent. A seed gives the same results with any threads or workers.
    - `rules`: A dict of the game's options, such as `{"penalty": 3}`.
    - `threads`: How many to play on. By default one for each core.
    - `cluster`: A Dask scheduler's address, client or cluster to play on, in place of `threads`.
    - `out`: A new or empty folder to save the run in, or `True` for a new one under `runs/`.
      Without it nothing is written.
    - `title`, `note`: Your own words at the top of the report.

    Args:
        game: A name such as `"pompom"`, a file such as `"mine.py"` or `"mine.py::name"`, or a
            `Game` or `Variant` of the kit, or its module.
        *strategies: One for each seat or team, or a single one for all, singly or in one list. Each
            is text such as `"patient:sell_at=6"` or `"my.py::name"`, a `Strategy`, or a pair of
            either and a dict of its parameters.
        seats: `"rotate"`, or `"fixed"` to keep the order given and play each deal once.
        precision: Play until each strategy's and seat's win share is known to within this either
            way, such as `0.001` or `"0.1%"`. Where the score is the aim, it is in points. `games`
            is then a cap.
        keep_games: Keep a row for each game and seat, for `Result.kept_games`.
        keep_decisions: Keep a row for each decision, for `Result.decisions`.
        position: A position that each game goes on from: a file, its text, a dict or a `Position`.
        **options: The common options above.

    Returns:
        The result, with tables such as `strategies` and `seats`.

    Raises:
        InputError: The request cannot be carried out. No game was played.
        StrategyError: A strategy raised an exception or chose an illegal action.
        GameError: The rules raised an exception or left a seat with no legal action.
        Interrupted: Ctrl-C stopped the run. Its `result` holds the finished deals.
    """
    own = {"seats": seats, "precision": precision, "keep_games": bool(keep_games)}
    own |= {"keep_decisions": True} if keep_decisions else {}
    return carry_out(Run, game, options, strategies=flattened(strategies), **own, position=position)


class Run(KeepsRows, Precise):
    can_replay, has_fixed_length = True, False

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.slots = self.match.slots
        self.read_precision(self.setup.outcome, most_games=10**11)  # enough for the finest
        self.plan(self.match.rotations)

    def command_words(self) -> list[str]:
        seats = None if self.match.shuffled else "fixed"
        return super().command_words() + flags(
            seats=seats,
            precision=self.precision,
            keep_games=self.keeps_games,
            keep_decisions=self.keeps_decisions,
        )

    def replayable_games(self, progress: Progress) -> int:
        """The games of an unfinished run can be shown before it has come to them."""
        return self.games_in(self.deals if self.is_partial(progress) else progress.deals)

    def standings(self, deals: int, tallies: Tallies) -> list[dict[str, Estimate]]:
        return self._standings("strategy", deals, tallies) + self._standings("seat", deals, tallies)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        followed = lead.FOLLOWED_DEALS if self._has_leaders else 0
        played, rows, decisions = self.play_keeping(start, stop, follow_until=followed)
        tallies = totals(played) | outcomes.match_tallies(played, self.slots, squares=True)
        tallies |= self._histograms(played) | statistics.own_tallies(played, self.slots)
        tallies |= lead.lead_tallies(played, self.slots, self.game.whole_win)
        tallies["sample"] = showcase.sample_tally(played, self.match)
        return Chunk(start, stop, tallies, rows, decisions=decisions)

    @property
    def _is_for_one_winner(self) -> bool:
        return self.setup.outcome.aim == "win" and not self.game.teams

    @property
    def _has_leaders(self) -> bool:
        return bool(self.setup.game.rules.standing) and self._is_for_one_winner

    def _histograms(self, played: Played) -> Tallies:
        low, high = self.setup.score_bounds

        def counts(plane: int) -> Counts:
            scores = played.planes[plane].swapaxes(0, 1)
            return np.array(
                [
                    np.bincount(s.ravel().astype(np.intp) - low, minlength=high - low + 1)
                    for s in scores
                ]
            )

        by_seat = counts(loop.SEAT_SCORE)
        by_slot = by_seat if len(self.slots) == 1 else counts(loop.SLOT_SCORE)
        by_strategy = np.array([by_slot[held].sum(axis=0) for held in self.slots])
        return {"seat_scores": by_seat, "strategy_scores": by_strategy}

    def _standings(self, kind: str, deals: int, tallies: Tallies) -> list[dict[str, Estimate]]:
        held = [len(s) for s in self.slots] if kind == "strategy" else [1] * self.setup.players

        def moments(name: str, index: int) -> tuple[int, int, int]:
            total, squares = (tallies[f"{kind}_{name}{power}"] for power in ("", "_squares"))
            return int(total[:, index].sum()), sum(squares[:, index].tolist()), deals

        return [
            outcomes.standing(
                self.setup, moments("share", i), moments("score", i), n * self.match.rotations
            )
            for i, n in enumerate(held)
        ]

    def _distribution(
        self, key: str, labels: Sequence[Any], counts: Counts
    ) -> list[dict[str, Any]]:
        low = self.setup.score_bounds[0]
        return [
            {key: label, "score": low + offset, "count": count, "share": count / total}
            for label, row, total in zip(labels, counts, counts.sum(1).tolist(), strict=True)
            for offset, count in zip(
                np.flatnonzero(row).tolist(), row[row > 0].tolist(), strict=True
            )
        ]

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        seats, rotations = self.setup.players, self.match.rotations
        names = [entrant.name for entrant in self.match.entrants]
        strategies = self._standings("strategy", deals, tallies)
        whole_win = self.game.whole_win
        return {
            "rotations": rotations,
            "fixed_seats": not self.match.shuffled,
            "precision": self.precision_row(deals, tallies),
            "strategies": [
                described(entrant, held) | row
                for entrant, held, row in zip(
                    self.match.entrants, self.slots, strategies, strict=True
                )
            ],
            "seats": [
                {"seat": seat} | row
                for seat, row in enumerate(self._standings("seat", deals, tallies))
            ],
            "teams": outcomes.all_estimated(
                outcomes.team_rows(tallies, rotations, self.setup), deals
            ),
            "seat_gap": seat_gap(outcomes.seat_wins(tallies, rotations, self.setup)),
            "overview": [outcomes.overview(tallies, rotations, self.setup, deals)],
            "strategy_scores": self._distribution("strategy", names, tallies["strategy_scores"]),
            "seat_scores": self._distribution("seat", range(seats), tallies["seat_scores"]),
            **(
                lead.lead_tables(tallies, names, self.slots, deals, whole_win)
                if self._has_leaders
                else lead.NO_LEADERS
            ),
            "variance": lead.variance_table(tallies, self.slots, rotations, whole_win)
            if self._is_for_one_winner
            else [],
            **outcomes.metric_tables(tallies, names, self.setup, deals),
            "statistics": statistics.own_tables(self.match, deals, tallies),
        }

    def recordings(self, tallies: Tallies) -> dict[str, Any]:
        return showcase.recordings(self.match, tallies["sample"])
