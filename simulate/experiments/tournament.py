"""`tournament`: rank many strategies over balanced tables."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Tallies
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
        # Pad to whole rounds, in each of which every line-up has one deal.
        count = len(self.lineups)
        padding = (0, 0), (start % count, -stop % count)
        vectors = np.pad(np.vstack([shares.sum(axis=0, dtype=np.int64), *ties]), padding)
        rounds = vectors.reshape(2 * self.seats, vectors.shape[1] // count, count)
        sums = {"sums": rounds.sum(axis=1).T, "products": np.einsum("irl,jrl->lij", rounds, rounds)}
        if self._is_for_chips:
            by_deal = played.planes[loop.SLOT_SCORE].sum(axis=0, dtype=np.int64)
            chips = np.pad(by_deal, padding).reshape(self.seats, rounds.shape[1], count)
            sums |= {
                "chips": chips.sum(axis=1).T,
                "chip_products": np.einsum("irl,jrl->lij", chips, chips),
            }
        return Chunk(start, stop, totals(played) | sums)

    def _moments(self, entrant: int, dealt: Any, sums: Any, products: Any) -> tuple[int, int, int]:
        """For each seat held, times a whole win, over the deals in which the entrant sat."""
        total = squares = deals = 0
        for lineup in np.flatnonzero((self.lineups == entrant).any(axis=1)):
            own = np.flatnonzero(self.lineups[lineup] == entrant)
            weight = self.game.whole_win // len(own)
            total += weight * int(sums[lineup, own].sum())
            squares += weight**2 * int(products[lineup][np.ix_(own, own)].sum())
            deals += int(dealt[lineup])
        return total, squares, deals

    def _standing(self, entrant: int, dealt: Any, tallies: Tallies) -> dict[str, Estimate]:
        whole_win = self.game.whole_win
        shares = self._moments(entrant, dealt, tallies["sums"], tallies["products"])
        found = {"win_share": share_interval(*shares, scale=whole_win**2 * self.seats)}
        if self._is_for_chips:
            chips = self._moments(entrant, dealt, tallies["chips"], tallies["chip_products"])
            found["score"] = score_interval(
                *chips, scale=whole_win * self.seats, bounds=self.setup.score_bounds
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

    def _duels(self, dealt: Any, tallies: Tallies) -> list[dict[str, Any]]:
        """The first entrant's lead over each rival, in a gauntlet."""
        by, rows = "chips" if self._is_for_chips else "sums", []
        products = tallies["chip_products" if self._is_for_chips else "products"]
        unit = self.seats if self._is_for_chips else self.seats * self.game.whole_win
        for rival in range(1, len(self.entrants)):
            total = squares = deals = 0
            for lineup in np.flatnonzero((self.lineups == rival).any(axis=1)):
                is_first = self.lineups[lineup] == 0
                # In whole numbers: the mean of the first's seats, less that of the rival's.
                weights = np.where(is_first, (~is_first).sum(), -is_first.sum()).astype(object)
                total += weights @ tallies[by][lineup, : self.seats].astype(object)
                squares += (
                    weights @ products[lineup, : self.seats, : self.seats].astype(object) @ weights
                )
                deals += int(dealt[lineup])
            scale = unit * (self.seats - 1)
            lead = (
                score_interval(total, squares, deals, scale=scale, bounds=gap_bounds(self.setup))
                if self._is_for_chips
                else difference_interval(total, squares, deals, scale=scale)
            )
            rows.append({"rival": self.entrants[rival].name, "lead": lead})
        return rows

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
            "gauntlet": self._duels(dealt, tallies) if self.gauntlet else [],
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
