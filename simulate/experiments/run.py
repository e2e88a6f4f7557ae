"""`run`: a batch of games between one line-up."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from simulate.core.game import Counts, Tallies
from simulate.core.settings import Setting
from simulate.engine import loop
from simulate.engine.job import Chunk
from simulate.engine.match import Match, Played
from simulate.experiments.shared import lead, metrics, outcomes, showcase, statistics
from simulate.experiments.shared.execution import execute
from simulate.experiments.shared.experiment import described, flags, totals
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
from simulate.stats.intervals import Estimate, jackknife, share_interval
from simulate.stats.seat_gap import seat_gap

SEATS = Setting("seats", "rotate", choices=("rotate", "fixed"))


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
    own: dict[str, Any] = {
        "seats": seats,
        "precision": precision,
        "keep_games": bool(keep_games),
        "position": position,
    }
    if keep_decisions:
        own["keep_decisions"] = True
    request = Request.new("run", game, options, strategies=flattened(strategies), **own)
    return execute(Run(request), options)


class Run(Precise):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.given = self.players(self.arguments["strategies"])
        self.setup, lineup = self.seat(self.given)
        self.match = Match.of(self.setup, lineup, self.seed, SEATS.parse(self.arguments["seats"]))
        self.matches, self.slots = [self.match], self.match.slots
        self.read_precision(self.setup.outcome, most_games=10**11)  # enough for the finest
        self._keeps_decisions = self.arguments.get("keep_decisions", False)
        self.plan(self.match.rotations)

    def compile(self) -> None:
        super().compile()
        if self._keeps_decisions:
            from simulate.engine.decisions import recorder_kernel

            recorder_kernel(self.setup.game)

    @property
    def chunk_limits(self) -> tuple[int, float]:
        if not self._keeps_decisions:
            return super().chunk_limits
        from simulate.engine.decision_rows import chunk_limits

        return chunk_limits(self.match)

    def command_words(self) -> list[str]:
        seats = None if self.match.shuffled else "fixed"
        words = [player.name for player in self.given] + flags(
            seats=seats, precision=self.precision
        )
        kept = (rows for rows in ("games", "decisions") if self.arguments.get(f"keep_{rows}"))
        return words + [f"--keep-{rows}" for rows in kept]

    def standings(self, deals: int, tallies: Tallies) -> list[dict[str, Estimate]]:
        return self._standings("strategy", deals, tallies) + self._standings("seat", deals, tallies)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        keep = self.arguments["keep_games"]
        followed = lead.FOLLOWED_DEALS if self._has_leaders else 0
        played, decisions = self._play(start, stop, columns=keep, follow_until=followed)
        tallies = totals(played) | outcomes.game_tallies(played, self.setup)
        tallies |= self._histograms(played) | statistics.own_tallies(played, self.slots)
        tallies |= lead.lead_tallies(played, self.slots, self.game.whole_win)
        tallies |= metrics.metric_tallies(played, self.game.measures.metrics, self.slots)
        for name, values in outcomes.per_deal(played, self.slots).items():
            tallies[name] = played.by_group(values)
            tallies[f"{name}_squares"] = played.by_group(np.square(values, dtype=np.int64))
        tallies["sample"] = showcase.sample_tally(played, self.match)
        if not keep:
            return Chunk(start, stop, tallies, decisions=decisions)
        from simulate.engine.rows import to_parquet

        return Chunk(start, stop, tallies, to_parquet(self.match, played), decisions=decisions)

    def _play(self, start: int, stop: int, **wanted: Any) -> tuple[Played, bytes | None]:
        """With the Parquet of the decisions, if they are kept."""
        if not self._keeps_decisions:
            return self.match.play(start, stop, measures=True, **wanted), None
        from simulate.engine.decision_rows import to_parquet
        from simulate.engine.decisions import play_noted

        played, pages = play_noted(self.match, start, stop, measures=True, **wanted)
        return played, to_parquet(self.match, played, pages)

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

        bounds, rotations = self.setup.score_bounds, self.match.rotations
        return [
            {
                "win_share": share_interval(
                    *moments("share", i), scale=n * rotations * self.game.whole_win
                ),
                "score": outcomes.score_interval(
                    *moments("score", i), scale=n * rotations, bounds=bounds
                ),
            }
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
        low, high = self.setup.score_bounds
        names = [entrant.name for entrant in self.match.entrants]
        overview = outcomes.estimated(outcomes.game_ratios(tallies, rotations, self.setup), deals)
        columns = outcomes.spread_columns(tallies, rotations * seats)
        overview["score_spread"] = jackknife(outcomes.spread, columns, bounds=(0, (high - low) / 2))
        strategies = self._standings("strategy", deals, tallies)
        measured = metrics.metric_rows(tallies, self.game.measures.metrics, names, seats)
        whole_win = self.game.whole_win
        return {
            "rotations": rotations,
            "fixed_seats": not self.match.shuffled,
            "precision": self.precision_row(deals, tallies),
            "strategies": [
                described(entrant) | {"seats_held": len(held)} | row
                for entrant, held, row in zip(
                    self.match.entrants, self.slots, strategies, strict=True
                )
            ],
            "seats": [
                {"seat": seat} | row
                for seat, row in enumerate(self._standings("seat", deals, tallies))
            ],
            "teams": [
                outcomes.team_head(team, self.setup) | outcomes.estimated(ratios, deals)
                for team, ratios in enumerate(outcomes.team_ratios(tallies, rotations, self.setup))
            ],
            "seat_gap": seat_gap(outcomes.seat_wins(tallies, rotations, self.setup)),
            "overview": [overview],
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
            **{
                name: [outcomes.estimated(row, deals) for row in rows]
                for name, rows in measured.items()
            },
            "statistics": statistics.own_tables(self.match, deals, tallies),
        }

    def recordings(self, tallies: Tallies) -> dict[str, Any]:
        return showcase.recordings(self.match, tallies["sample"])
