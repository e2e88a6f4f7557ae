"""`tune`: search a strategy's parameters with Optuna, then measure the winner on fresh deals.

The job is a row of equal blocks of deals: one for each trial, all on the same deals, and a last
one on deals that no trial saw.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from math import prod
from typing import Any, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Tallies
from simulate.core.listener import listener
from simulate.core.parsing import whole_number
from simulate.core.rng import subkey
from simulate.core.rounding import divide_up
from simulate.engine import loop
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.match import Match
from simulate.engine.pools import Pool
from simulate.engine.session import Session
from simulate.experiments.shared import outcomes
from simulate.experiments.shared.command import MAX_GAMES, TOTALS, flags, totals
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.experiment import Experiment, described, lone_among
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.experiments.tune.space import Range, nearest_untried, ranges_of
from simulate.loading.players import Player

MAX_TRIALS = 5000
TUNED, START, GAIN = range(3)


def tune(
    game: GameName,
    strategy: StrategyName,
    *,
    against: StrategyName | None = None,
    ranges: Mapping[str, Any] | None = None,
    trials: int | str = 50,
    **options: Unpack[Options],
) -> Result:
    """Search for a strategy's best parameters, and measure the winner on fresh deals.

    It searches every bool and every parameter with a range, for the highest win share, or the best
    score where that is the aim. No setting is played twice, so a small space may end it early.

    Args:
        game: The game, as in `run`.
        strategy: The strategy to tune. A parameter that is given with it stays fixed.
        against: The strategy in the other seats. Without rivals it may be left out, and the tuned
            one then plays every seat.
        ranges: Ranges that add to or narrow the declared ones, such as `{"sell_at": (4, 10)}` or,
            in steps of 2, `{"sell_at": (4, 10, 2)}`.
        trials: How many settings to try.
        **options: The common options of `run`. `games` is for each trial.

    Returns:
        The result. `best` is the winner as strategy text, and `parameters` has its values.
    """
    own = {"strategies": [strategy], "against": against, "ranges": ranges or {}, "trials": trials}
    return carry_out(Tune, game, options, **own, repeats=0)


class Tune(Experiment):
    extended_by = ("trials",)

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        (self.start,) = self.players(self.arguments["strategies"])
        self.against = self.optional_player("against")
        self.ranges = ranges_of(self.start, self.arguments["ranges"])
        self.first_setting = [r.first(self.start.values[name]) for name, r in self.ranges.items()]
        self.settings = prod(r.size for r in self.ranges.values())
        if not all(map(Range.holds, self.ranges.values(), self.first_setting)):
            self.settings += 1
        self.trials = self.asked = whole_number("trials", self.arguments["trials"], 1, MAX_TRIALS)
        # How many trials repeat a setting. A folder that does not say was begun by a search that
        # repeats freely, and is finished in the same way.
        self.repeats: int | None = self.arguments.get("repeats")
        if self.repeats is not None:
            self.trials = min(self.asked, self.settings + self.repeats)
        self.setup = self.set_up()
        if self.against and self.setup.players == 1:
            raise InputError("--against makes no sense for one player, who sits among nobody.")
        if self.setup.outcome.competitive and not self.against:
            raise InputError("Give --against, the strategy for the other seats.")
        self.matches = [self._match(self.start)]
        self.plan(self.setup.players)
        self.block = self.deals
        self.deals = self.block * (self.trials + 1)
        if self.games * self.trials > MAX_GAMES:
            raise InputError(f"That makes more than the limit of {MAX_GAMES:,} games in all.")

    @property
    def _aim(self) -> tuple[int, int]:
        """The plane to make the most of, and its sign."""
        outcome = self.setup.outcome
        return (loop.SLOT_SCORE, outcome.sign) if outcome.aim == "score" else (loop.SLOT_SHARE, 1)

    def _match(self, player: Player) -> Match:
        return Match.of(
            self.setup, lone_among(self.setup, player, self.against or player), self.seed
        )

    def _named(self, values: Any) -> dict[str, Any]:
        return {n: r.kind(v) for (n, r), v in zip(self.ranges.items(), values, strict=True)}

    def _player(self, values: Any) -> Player:
        return self.roster.changed(self.start, self._named(values))

    def command_words(self) -> list[str]:
        names = (self.start.strategy.parameter(key).name for key in self.arguments["ranges"])
        ranges = [f"{name}={self.ranges[name]}" for name in names]
        return [self.start.name, *flags(against=self.against, trials=self.asked, range=ranges)]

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
            values = self.first_setting
        else:
            values = self._next_setting(progress.tallies, trial)
        return Stage((trial + 1) * self.block, values)

    def _next_setting(self, tallies: Tallies, trial: int) -> list[Any]:
        """It must not depend on how many trials are planned, or a search could not be extended."""
        tried = [self._named(row) for row in tallies["values"][:trial].tolist()]
        wins, seed = tallies["wins"].tolist(), subkey(self.seed, trial)
        suggested: list[Any] = self._sampler.suggest(tried, wins, seed)
        if self.repeats is None:
            return suggested
        played = {tuple(setting.values()) for setting in tried}
        return nearest_untried(list(self.ranges.values()), suggested, played)

    @cached_property
    def _sampler(self) -> Any:
        from simulate.experiments.tune.sampler import Sampler

        return Sampler(self.ranges)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        trial, first = divmod(start, self.block)
        values = np.zeros((self.trials + 1, len(self.ranges)))
        if first == 0 and stop > start:  # chunks are added up, so only one may hold the setting
            values[trial] = detail
        wins, fresh = np.zeros(self.trials, np.int64), np.zeros((2, 2, 3), np.int64)
        match = self._match(self._player(detail))
        if trial < self.trials:
            arms = [match.play(first, first + stop - start)]
            plane, sign = self._aim
            wins[trial] = sign * arms[0].planes[plane, :, 0].sum(dtype=np.int64)
        else:
            first += self.block
            arms = [arm.play(first, first + stop - start) for arm in (match, self.matches[0])]
            for row, tuned, given in zip(fresh, *map(outcomes.lone_results, arms), strict=True):
                by_deal = np.array([tuned, given, tuned - given])
                row[:] = by_deal.sum(axis=1), np.square(by_deal).sum(axis=1)
        tallies: dict[str, Any] = {"values": values, "wins": wins, "fresh": fresh}
        return Chunk(start, stop, totals(*arms) | tallies)

    def extension(self, progress: Progress, totals: Mapping[str, Any]) -> dict[str, Any]:
        total = whole_number("trials", totals["trials"], 1, MAX_TRIALS)
        begun = self._settings_begun(progress)
        if total < len(begun):
            raise InputError(
                f"The tune has {len(begun):,} trials already; --trials is the new total."
            )
        if len(set(begun)) >= self.settings and total > len(begun):
            listener().notice("Every setting in the ranges has been tried, so no trial is added.")
        return {"trials": total, "repeats": len(begun) - len(set(begun))}

    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        """Any progress can be carried over."""

    def carried_over(self, saved: Progress, pool: Pool, made_by: Mapping[str, str]) -> Progress:
        """It may be of another number of trials, also after a kill that followed a new manifest."""
        then, now = made_by.get("optuna"), version("optuna")
        if then not in (None, now) and len(self._settings_begun(saved)) < self.trials:
            listener().notice(
                f"This search began with Optuna {then} and goes on with {now}, so its trials may "
                "differ from those of an unbroken one."
            )
        if not saved.deals or len(saved.tallies["wins"]) == self.trials:
            return saved
        tallies = dict(saved.tallies)
        searched = min(saved.deals, len(tallies["wins"]) * self.block)
        begun = len(self._settings_begun(saved))
        if searched < saved.deals:
            # The winner may change, so its fresh games are played again and taken off the totals.
            first = self.trials * self.block
            again = Stage(first + saved.deals - searched, tallies["values"][-1].tolist())
            session = Session(self, pool, Progress(first))
            session.play(again)
            for name in tallies.keys() & TOTALS:
                tallies[name] = tallies[name] - session.progress.tallies[name]
        tallies["fresh"] = np.zeros_like(tallies["fresh"])
        tallies["wins"] = np.pad(tallies["wins"][:begun], (0, self.trials - begun))
        more_rows = (0, self.trials + 1 - begun)
        tallies["values"] = np.pad(tallies["values"][:begun], (more_rows, (0, 0)))
        return replace(saved, deals=searched, tallies=tallies)

    def _settings_begun(self, saved: Progress) -> list[tuple[float, ...]]:
        """One for each trial of which any deal has been played."""
        if not saved.deals:
            return []
        begun = min(divide_up(saved.deals, self.block), len(saved.tallies["wins"]))
        return [tuple(row) for row in saved.tallies["values"][:begun].tolist()]

    def versions(self) -> dict[str, str]:
        return super().versions() | {"optuna": version("optuna")}

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        seats, finished = self.setup.players, min(deals // self.block, self.trials)
        fresh_deals = max(deals - self.trials * self.block, 0)
        values, wins = tallies["values"], tallies["wins"][:finished]
        best = self._player(values[wins.argmax()]) if finished else self.start
        shares, scores = ([(*m, fresh_deals) for m in rows.T.tolist()] for rows in tallies["fresh"])
        rows = [
            described(player)
            | {"role": role}
            | outcomes.standing(self.setup, shares[n], scores[n], seats)
            for n, role, player in ((TUNED, "tuned", best), (START, "given", self.start))
        ]
        gain = outcomes.gain(self.setup, shares[GAIN], scores[GAIN], seats)
        plane, sign = self._aim
        key, unit = ("score", sign) if plane == loop.SLOT_SCORE else ("share", self.game.whole_win)
        return {
            "best": best.name,
            "parameters": {name: best.values[name] for name in self.ranges},
            "against": self.against.name if self.against else None,
            "win_share": rows[TUNED]["win_share"],
            "improvement": gain["win_share"],
            "score_improvement": gain["score"],
            "fresh_games": fresh_deals * seats,
            "trial_games": self.block * seats,
            "ranges": {name: [r.low, r.high] for name, r in self.ranges.items()},
            "steps": {name: r.step for name, r in self.ranges.items()},
            "start": self._named(self.first_setting),
            "exhaustive": len(np.unique(values[:finished], axis=0)) == self.settings,
            "strategies": rows,
            # The best of these is flattered by having been chosen, so they carry no interval.
            "trials": [
                {
                    "trial": n,
                    "values": self._named(values[n]),
                    f"search_{key}": won / self.block / (unit * seats),
                }
                for n, won in enumerate(wins.tolist())
            ],
        }
