"""`compare`: is A better than B? It plays until a confidence sequence says."""

from typing import Any, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Tallies
from simulate.core.parsing import real_number
from simulate.engine import loop
from simulate.engine.job import Chunk
from simulate.engine.match import Match
from simulate.experiments.shared.command import flags, totals
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.experiment import Experiment, described, lone_among
from simulate.experiments.shared.outcomes import gap_bounds, likely_bounds
from simulate.experiments.shared.request import GameName, Options, Place, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.kit.outcomes import MAX_SCORE
from simulate.stats.intervals import Estimate, mean_and_variance, signed
from simulate.stats.sequential import asymptotic_sequence, confidence_sequence, verdict

FIRST, SECOND, DIFFERENCE = range(3)


def compare(
    game: GameName,
    first: StrategyName,
    second: StrategyName,
    *,
    field: StrategyName | None = None,
    margin: float | str = 0.01,
    alpha: float | str = 0.05,
    position: Place | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find out which of two strategies is better, and stop as soon as that is clear.

    Each sits alone among the other, on the same deals. Without rivals, each plays with partners of
    its own kind. Where the score is the aim, the score decides.

    Args:
        game: The game, as in `run`.
        first: A strategy, as in `run`.
        second: The strategy to compare it with.
        field: A strategy that each of the two sits among instead.
        margin: A difference within this counts as equal. It is a win share, or points where the
            score is the aim.
        alpha: The largest chance of a wrong verdict, early stopping included.
        position: A position that each game goes on from, as in `run`.
        **options: The common options of `run`. `games` is a cap, by default 10 million.

    Returns:
        The result. Its `verdict` is `"first"`, `"second"`, `"equal"` or `"undecided"`, and its
        `difference` is the first's win share minus the second's.
    """
    own = {"strategies": [first, second], "field": field, "margin": margin, "alpha": alpha}
    return carry_out(Compare, game, options, **own, position=position)


class Compare(Experiment):
    default_games = 10_000_000
    stops_early = True

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.rivals = first, second = self.players(self.arguments["strategies"])
        self.field = self.optional_player("field")
        self.alpha = real_number("alpha", self.arguments["alpha"], 1e-9, 0.5)
        self.setup = self.set_up()
        self.seats, outcome = self.setup.players, self.setup.outcome
        widest = MAX_SCORE if outcome.aim == "score" else 0.5
        self.margin = real_number("margin", self.arguments["margin"], 0, widest)
        if self.field and self.seats == 1:
            raise InputError("--field makes no sense for one player, who has nobody to sit among.")
        # Without rivals, each plays with partners of its own kind.
        self.among = [second, first] if outcome.competitive else [first, second]
        self.among = [self.field or others for others in self.among]
        arms = list(zip(self.rivals, self.among, strict=True))
        if self.setup.sides == 2 and outcome.competitive and not self.field:
            del arms[1]  # the same games as the first arm
        self.matches = [
            Match.of(self.setup, lone_among(self.setup, lone, others), self.seed)
            for lone, others in arms
        ]
        self.plan(self.seats * len(arms))

    def command_words(self) -> list[str]:
        options = flags(field=self.field, margin=self.margin, alpha=self.alpha)
        return [rival.name for rival in self.rivals] + options

    def is_settled(self, deals: int, tallies: Tallies) -> bool:
        return self._verdict(deals, tallies) != "undecided"

    def _verdict(self, deals: int, tallies: Tallies) -> str:
        outcome = self.setup.outcome
        if outcome.aim == "score":
            return verdict(
                signed(self._score(DIFFERENCE, deals, tallies), outcome.sign), self.margin
            )
        return verdict(self._share(DIFFERENCE, deals, tallies), self.margin)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        arms = [match.play(start, stop) for match in self.matches]
        tallies = totals(*arms)
        for name, plane in (("share", loop.SLOT_SHARE), ("score", loop.SLOT_SCORE)):
            first = arms[0].planes[plane, :, 0].astype(np.int64)
            # With one arm, the second strategy is in the first one's games, in slot 1.
            second = arms[0].planes[plane, :, 1] if len(arms) == 1 else arms[1].planes[plane, :, 0]
            by_game = np.array([first, second, first - second], np.int64)
            by_deal = by_game.sum(axis=1)
            tallies[name] = by_deal.sum(axis=1)
            tallies[f"{name}_squares"] = np.square(by_deal).sum(axis=1)
            tallies[f"{name}_game_squares"] = np.square(by_game).sum(axis=(1, 2))
        return Chunk(start, stop, tallies)

    def _share(self, which: int, deals: int, tallies: Tallies) -> Estimate:
        total, squares = int(tallies["share"][which]), int(tallies["share_squares"][which])
        scale = self.game.whole_win * self.seats
        parity = scale // self.setup.sides
        if which == DIFFERENCE:
            return confidence_sequence(total, squares, deals, scale=scale, alpha=self.alpha)
        # The sequence is tightest round zero, so measure from what equals would win in a deal.
        moved = total - deals * parity, squares - 2 * parity * total + deals * parity**2
        found = confidence_sequence(*moved, deals, scale=scale, alpha=self.alpha)
        mean, low, high = (
            min(max(value + 1 / self.setup.sides, 0.0), 1.0)
            for value in (found["mean"], found["low"], found["high"])
        )
        return {"mean": mean, "low": low, "high": high}

    def _score(self, which: int, deals: int, tallies: Tallies) -> Estimate:
        bounds = gap_bounds(self.setup) if which == DIFFERENCE else self.setup.score_bounds
        moments = int(tallies["score"][which]), int(tallies["score_squares"][which]), deals
        likely = likely_bounds(*moments, self.seats, bounds)
        return asymptotic_sequence(*moments, scale=self.seats, alpha=self.alpha, bounds=likely)

    def _games_saved(self, deals: int, tallies: Tallies) -> int | None:
        """Against a fresh deal for every game, at the same precision. None if it cannot be told."""
        if deals < 2:
            return None
        name = "score" if self.setup.outcome.aim == "score" else "share"
        share, games = tallies[name], deals * self.seats
        paired = mean_and_variance(
            share[DIFFERENCE], tallies[f"{name}_squares"][DIFFERENCE], deals, self.seats
        )[1]
        unpaired = sum(
            mean_and_variance(share[which], tallies[f"{name}_game_squares"][which], games, 1)[1]
            for which in ((FIRST, SECOND) if len(self.matches) == 2 else (DIFFERENCE,))
        )
        return round(self.games_in(deals) * (unpaired / paired - 1)) if paired else None

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        difference = self._share(DIFFERENCE, deals, tallies)
        return {
            "verdict": self._verdict(deals, tallies),
            "difference": difference,
            "score_difference": self._score(DIFFERENCE, deals, tallies),
            "field": self.field.name if self.field else None,
            "margin": self.margin,
            "alpha": self.alpha,
            "games_saved": self._games_saved(deals, tallies),
            "strategies": [
                described(rival)
                | {
                    "among": self.among[which].name,
                    "win_share": self._share(which, deals, tallies),
                    "score": self._score(which, deals, tallies),
                }
                for which, rival in enumerate(self.rivals)
            ],
        }
