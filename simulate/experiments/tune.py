"""`tune`: search a strategy's parameters with Optuna, then measure the winner on fresh deals.

The job is a row of equal blocks of deals: one for each trial, all on the same deals, and a last
one on deals that no trial saw.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import WHOLE_WIN, Tallies
from simulate.core.rng import subkey
from simulate.core.settings import Setting, as_text, whole_number
from simulate.engine import loop
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.match import Match
from simulate.experiments.shared.axes import parse_range
from simulate.experiments.shared.execution import execute
from simulate.experiments.shared.experiment import MAX_GAMES, Experiment, described, flags, totals
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.loading.players import Player
from simulate.stats.intervals import difference_interval, mean_interval, share_interval

MAX_TRIALS = 5000
TUNED, START, GAIN = range(3)


def tune(
    game: GameName,
    strategy: StrategyName,
    *,
    against: StrategyName,
    ranges: Mapping[str, Any] | None = None,
    trials: int | str = 50,
    **options: Unpack[Options],
) -> Result:
    """Find the parameters that win most, alone among `against`. `games` is for each trial.

    `ranges` adds to or narrows the declared ones, as in {"sell_at": (4, 10)}. A parameter that is
    given with the strategy stays fixed.
    """
    own = {"strategies": [strategy], "against": against, "ranges": ranges or {}, "trials": trials}
    return execute(Tune(Request.new("tune", game, options, **own)), options)


class Tune(Experiment):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.start, self.against = self.players(
            [*self.arguments["strategies"], self.arguments["against"]]
        )
        self.trials = whole_number("trials", self.arguments["trials"], 1, MAX_TRIALS)
        self.ranges = self._ranges()
        self.setup = self.set_up()
        self.matches = [self._match(self.start)]
        self.plan(self.setup.players)
        self.block = self.deals
        self.deals = self.block * (self.trials + 1)
        if self.games * self.trials > MAX_GAMES:
            raise InputError(f"That makes more than the limit of {MAX_GAMES:,} games in all.")

    def _ranges(self) -> dict[str, tuple[Any, Any]]:
        strategy = self.start.strategy
        ranges: dict[str, tuple[Any, Any]] = {
            name: (False, True) if setting.low is None else (setting.low, setting.high)
            for name, setting in strategy.parameters.items()
            if name not in self.start.given
            and (setting.low is not None or isinstance(setting.default, bool))
        }
        for name, given in self.arguments["ranges"].items():
            setting = strategy.parameter(name)
            ranges[setting.name] = _given_range(setting, given)
        if not ranges:
            raise InputError(
                f"{self.start.name} has nothing to tune. Declare a parameter as "
                "ranged(default, low, high), or give --range NAME=LOW..HIGH."
            )
        kinds = {name: type(strategy.parameters[name].default) for name in ranges}
        return {name: (kinds[name](low), kinds[name](high)) for name, (low, high) in ranges.items()}

    def _match(self, player: Player) -> Match:
        return Match.of(self.setup, [player] + [self.against] * (self.setup.players - 1), self.seed)

    def _named(self, values: Any) -> dict[str, Any]:
        kinds = (type(low) for low, _ in self.ranges.values())
        return {n: kind(v) for n, kind, v in zip(self.ranges, kinds, values, strict=True)}

    def _player(self, values: Any) -> Player:
        return self.roster.changed(self.start, self._named(values))

    def words(self) -> list[str]:
        words = [self.start.name, *flags(against=self.against.name, trials=self.trials)]
        for name in map(self.start.strategy.parameter, self.arguments["ranges"]):
            words += ["--range", "{}={}..{}".format(name.name, *self.ranges[name.name])]
        return words

    def games_in(self, deals: int) -> int:
        # The last block is played twice: by the winner, and by the strategy as it was given.
        return super().games_in(deals + max(deals - self.trials * self.block, 0))

    def is_partial(self, progress: Progress) -> bool:
        return progress.deals < self.deals

    def stage(self, progress: Progress) -> Stage | None:
        trial, into = divmod(progress.deals, self.block)
        if trial > self.trials:
            return None
        if into:
            values = progress.tallies["values"][trial].tolist()
        elif trial == self.trials:
            values = progress.tallies["values"][progress.tallies["wins"].argmax()].tolist()
        elif trial == 0:
            starting = self.start.values
            values = [min(max(starting[n], low), high) for n, (low, high) in self.ranges.items()]
        else:
            tallies = progress.tallies
            tried = [self._named(row) for row in tallies["values"][:trial]]
            values = self._sampler.suggest(
                tried, tallies["wins"].tolist(), subkey(self.seed, trial)
            )
        return Stage((trial + 1) * self.block, values)

    @cached_property
    def _sampler(self) -> Any:
        from simulate.experiments.shared.sampler import Sampler

        return Sampler(self.ranges)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        trial, first = divmod(start, self.block)
        values = np.zeros((self.trials + 1, len(self.ranges)))
        values[trial] = np.multiply(detail, first == 0 and stop > start)
        wins, fresh = np.zeros(self.trials, np.int64), np.zeros((2, 2, 3), np.int64)
        match = self._match(self._player(detail))
        if trial < self.trials:
            arms = [match.play(first, first + stop - start)]
            wins[trial] = arms[0].planes[loop.SLOT_SHARE, :, 0].sum(dtype=np.int64)
        else:
            first += self.block
            arms = [arm.play(first, first + stop - start) for arm in (match, self.matches[0])]
            for row, plane in zip(fresh, (loop.SLOT_SHARE, loop.SLOT_SCORE), strict=True):
                tuned, given = (arm.planes[plane, :, 0].sum(axis=0, dtype=np.int64) for arm in arms)
                by_deal = np.array([tuned, given, tuned - given])
                row[:] = by_deal.sum(axis=1), np.square(by_deal).sum(axis=1)
        tallies: dict[str, Any] = {"values": values, "wins": wins, "fresh": fresh}
        return Chunk(start, stop, totals(*arms) | tallies)

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        seats, finished = self.setup.players, min(deals // self.block, self.trials)
        fresh_deals = max(deals - self.trials * self.block, 0)
        values, wins = tallies["values"], tallies["wins"][:finished]
        best = self._player(values[wins.argmax()]) if finished else self.start
        shares, scores = ([(*m, fresh_deals) for m in rows.T.tolist()] for rows in tallies["fresh"])
        scale, bounds = WHOLE_WIN * seats, self.setup.score_bounds
        rows = [
            described(player)
            | {
                "role": role,
                "win_share": share_interval(*shares[which], scale=scale),
                "score": mean_interval(*scores[which], scale=seats, bounds=bounds),
            }
            for which, role, player in ((TUNED, "tuned", best), (START, "given", self.start))
        ]
        return {
            "best": best.name,
            "parameters": {name: best.values[name] for name in self.ranges},
            "against": self.against.name,
            "win_share": rows[TUNED]["win_share"],
            "improvement": difference_interval(*shares[GAIN], scale=scale),
            "fresh_games": fresh_deals * seats,
            "trial_games": self.block * seats,
            "ranges": {name: list(ends) for name, ends in self.ranges.items()},
            "strategies": rows,
            # The best of these is flattered by having been chosen, so they carry no interval.
            "trials": [
                {
                    "trial": n,
                    "values": self._named(values[n]),
                    "search_share": won / self.block / scale,
                }
                for n, won in enumerate(wins.tolist())
            ],
        }


def _given_range(setting: Setting, given: Any) -> tuple[Any, Any]:
    text = "..".join(map(as_text, given)) if isinstance(given, list) else as_text(given)
    ends = parse_range(setting.name, text)
    if type(setting.default) not in (int, float):
        raise InputError(f"{setting.name} is not a number, so it cannot have a range.")
    if not ends or ends[2] or ends[0] == ends[1]:
        raise InputError(f"Write the range as {setting.name}=LOW..HIGH, not {text!r}.")
    return setting.parse(ends[0]), setting.parse(ends[1])
