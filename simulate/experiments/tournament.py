"""`tournament`: rank many strategies over balanced tables."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Counts, Tallies
from simulate.engine import loop
from simulate.engine.job import Chunk
from simulate.engine.match import Match
from simulate.experiments.shared.command import flags, totals
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.experiment import described
from simulate.experiments.shared.outcomes import gap_bounds, score_interval
from simulate.experiments.shared.precision import Precise
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName, flattened
from simulate.experiments.shared.result import Result
from simulate.stats.intervals import Estimate, difference_interval, share_interval
from simulate.stats.lineups import balanced_lineups, gauntlet_lineups
from simulate.stats.ratings import Pair, find_circles, fit_ratings, head_to_head

MAX_ENTRANTS = 64
_WINS, _CHIPS = ("sums", "products"), ("chips", "chip_products")  # the names of tallies


def tournament(
    game: GameName,
    *strategies: StrategyName | Sequence[StrategyName],
    gauntlet: bool = False,
    precision: float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Rate strategies on the Elo scale, or by their score in a game for chips.

    Args:
        game: The game, as in `run`.
        *strategies: From 2 to 64 different entrants, each as in `run`.
        gauntlet: The first entrant meets each of the others, and they do not meet.
        precision: Play until each entrant's result is known this well, as in `run`.
        **options: The common options of `run`. `games` is the total, rounded up so that every
            line-up plays equally often.

    Returns:
        The result, with the ranking in `strategies` and the pairs in `head_to_head`.

    Raises:
        InputError: Among other bad input, a game in which nobody has a rival.
    """
    own = {"strategies": flattened(strategies), "gauntlet": bool(gauntlet), "precision": precision}
    return carry_out(Tournament, game, options, **own)


class Tournament(Precise):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        texts = self.arguments["strategies"]
        if not 2 <= len(texts) <= MAX_ENTRANTS:
            raise InputError(
                f"A tournament needs 2 to {MAX_ENTRANTS} strategies, not {len(texts)}."
            )
        self.entrants = self.players(texts)
        seen: dict[Any, int] = {}
        for index, entrant in enumerate(self.entrants):
            if (twin := seen.setdefault(entrant.identity, index)) != index:
                raise InputError(f"{texts[twin]} and {texts[index]} are the same strategy.")
        self.setup = setup = self.set_up()
        if not setup.outcome.competitive:
            raise InputError(
                f"A tournament makes no sense in {self.game.title}, where nobody has a rival. "
                "`pomsim compare` tells which of two strategies does better."
            )
        self.seats = setup.sides  # a team plays as one entrant
        self.gauntlet = self.arguments.get("gauntlet", False)
        arrange = gauntlet_lineups if self.gauntlet else balanced_lineups
        self.lineups = arrange(len(self.entrants), self.seats)
        seated = np.tile(self.lineups, setup.players // setup.sides).tolist()
        self.matches = [Match(setup, self.entrants, seated, self.seed, self.seats)]
        self.read_precision(setup.outcome, most_games=10**11)
        self.plan(self.seats, multiple=len(self.lineups))

    @property
    def _is_for_chips(self) -> bool:
        return self.setup.outcome.aim == "score"

    def command_words(self) -> list[str]:
        names = [entrant.name for entrant in self.entrants]
        return names + flags(precision=self.precision, gauntlet=self.gauntlet)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        played = self.matches[0].play(start, stop)
        shares = played.planes[loop.SLOT_SHARE, :, : self.seats]
        winners = (shares > 0).sum(axis=1)
        ties = [(winners == size).sum(axis=0) for size in range(1, self.seats + 1)]
        vectors = np.vstack([shares.sum(axis=0, dtype=np.int64), *ties])
        tallies = totals(played) | dict(zip(_WINS, self._by_lineup(vectors, start), strict=True))
        if self._is_for_chips:
            chips = played.planes[loop.SLOT_SCORE].sum(axis=0, dtype=np.int64)
            tallies.update(zip(_CHIPS, self._by_lineup(chips, start), strict=True))
        return Chunk(start, stop, tallies)

    def _by_lineup(self, by_deal: Counts, start: int) -> tuple[Counts, Counts]:
        """Each line-up's sums of the rows, and of their products."""
        count, stop = len(self.lineups), start + by_deal.shape[1]
        # Pad to whole rounds, in each of which every line-up has one deal.
        padded = np.pad(by_deal, ((0, 0), (start % count, -stop % count)))
        rounds = padded.reshape(len(padded), padded.shape[1] // count, count)
        return rounds.sum(axis=1).T, np.einsum("irl,jrl->lij", rounds, rounds)

    def _moments(
        self, entrant: int, weights_of: Callable[[Any], Any], dealt: Any, sums: Any, products: Any
    ) -> tuple[int, int, int]:
        """Of a weighted sum over the slots, in the deals in which the entrant sat.

        `weights_of` is told which slots it holds. Python's integers keep the squares exact.
        """
        total = squares = deals = 0
        for lineup in np.flatnonzero((self.lineups == entrant).any(axis=1)):
            weights, slots = weights_of(self.lineups[lineup] == entrant).astype(object), self.seats
            total += weights @ sums[lineup, :slots].astype(object)
            squares += weights @ products[lineup, :slots, :slots].astype(object) @ weights
            deals += int(dealt[lineup])
        return total, squares, deals

    def _standing(self, entrant: int, dealt: Any, tallies: Tallies) -> dict[str, Estimate]:
        whole_win = self.game.whole_win

        def for_each_seat(names: Sequence[str]) -> tuple[int, int, int]:
            sums = (tallies[name] for name in names)
            return self._moments(entrant, lambda own: own * (whole_win // own.sum()), dealt, *sums)

        found = {
            "win_share": share_interval(*for_each_seat(_WINS), scale=whole_win**2 * self.seats)
        }
        if self._is_for_chips:
            found["score"] = score_interval(
                *for_each_seat(_CHIPS), scale=whole_win * self.seats, bounds=self.setup.score_bounds
            )
        return found

    def _dealt(self, deals: int) -> Any:
        """How many of them each line-up has played."""
        count = len(self.lineups)
        rounds, rest = divmod(deals, count)
        return np.where(np.arange(count) < rest, rounds + 1, rounds)

    def standings(self, deals: int, tallies: Tallies) -> list[dict[str, Estimate]]:
        dealt = self._dealt(deals)
        return [self._standing(index, dealt, tallies) for index in range(len(self.entrants))]

    def _duel(self, rival: int, dealt: Any, tallies: Tallies) -> dict[str, Any]:
        """The first entrant's lead over a rival, in a gauntlet."""
        sums = (tallies[name] for name in (_CHIPS if self._is_for_chips else _WINS))
        # In whole numbers: the mean of the first's seats, less that of the rival's.
        moments = self._moments(
            rival, lambda own: np.where(own, -(~own).sum(), own.sum()), dealt, *sums
        )
        scale = self.seats * (self.seats - 1)
        if self._is_for_chips:
            lead = score_interval(*moments, scale=scale, bounds=gap_bounds(self.setup))
        else:
            lead = difference_interval(*moments, scale=scale * self.game.whole_win)
        return {"rival": self.entrants[rival].name, "lead": lead}

    def _score_leads(self, dealt: Any, tallies: Tallies) -> dict[Pair, Estimate]:
        if not self._is_for_chips:
            return {}
        data = self.lineups, dealt, tallies["chips"], tallies["chip_products"], len(self.entrants)
        interval = partial(score_interval, bounds=gap_bounds(self.setup))
        return head_to_head(*data, units=1, interval=interval)

    def _pair_rows(self, pairs: dict[Pair, Estimate]) -> list[dict[str, Any]]:
        names = [entrant.name for entrant in self.entrants]
        return [
            {"first": names[first], "second": names[second], "difference": difference}
            for (first, second), difference in pairs.items()
        ]

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        dealt, names = self._dealt(deals), [entrant.name for entrant in self.entrants]
        data = self.lineups, dealt, tallies["sums"], tallies["products"], len(names)
        rows = self.standings(deals, tallies)
        pairs = {}
        if not self._is_for_chips:  # who ends with the most says little of who gains the most
            ratings = fit_ratings(*data, units=self.game.whole_win)
            rows = [{"rating": rating} | row for rating, row in zip(ratings, rows, strict=True)]
            pairs = head_to_head(*data, units=self.game.whole_win)
        by = "score" if self._is_for_chips else "rating"
        ranked = sorted(range(len(names)), key=lambda index: -rows[index][by]["mean"])
        return {
            "lineups": len(self.lineups),
            "precision": self.precision_row(deals, tallies),
            "challenger": names[0] if self.gauntlet else None,
            "gauntlet": [
                self._duel(n, dealt, tallies) for n in range(1, len(names)) if self.gauntlet
            ],
            "strategies": [
                described(self.entrants[index])
                | {
                    "rank": rank,
                    **rows[index],
                    "games": int(dealt @ (self.lineups == index).any(axis=1)) * self.seats,
                }
                for rank, index in enumerate(ranked, 1)
            ],
            "head_to_head": self._pair_rows(pairs),
            "score_head_to_head": self._pair_rows(self._score_leads(dealt, tallies)),
            "circles": [
                {"strategies": [names[i] for i in circle]} for circle in find_circles(pairs)
            ],
        }
