"""Tallies of who won and by how much, for any game, and the estimates made from them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import Counts, Ratio, Setup, Tables, Tallies
from simulate.engine import loop
from simulate.engine.match import Played
from simulate.experiments.shared.metrics import metric_rows, metric_tallies
from simulate.stats.comparisons import FEWEST_CASES
from simulate.stats.intervals import (
    ALPHA,
    SHARE_BOUNDS,
    Bounds,
    Estimate,
    difference_interval,
    jackknife,
    mean_interval,
    ratio_interval,
    share_interval,
)
from simulate.stats.seat_gap import SeatWins

Moments = Sequence[int]  # the sum over the deals, the sum of the squares, and the deals
# Bounds this far apart are the kit's limits on scores and steps, and say nothing of the game.
_MERE_LIMITS = 10_000


def margins(played: Played, setup: Setup) -> NDArray[np.int32]:
    """The best side's total score against the second best, as [rotation, deal]."""
    scores = setup.outcome.sign * played.planes[loop.SEAT_SCORE].swapaxes(0, 1).astype(np.int32)
    if not setup.outcome.competitive:
        return np.zeros(scores[0].shape, np.int32)
    if setup.outcome.teams:
        scores = scores.reshape(setup.players // setup.sides, setup.sides, *scores.shape[1:]).sum(0)
    best, second = np.maximum(*scores[:2]), np.minimum(*scores[:2])
    for score in scores[2:]:
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    margin: NDArray[np.int32] = best - second
    return margin


def _per_deal(played: Played, slots: Sequence[Sequence[int]]) -> dict[str, NDArray[np.int32]]:
    """Each deal's sums as [seat or strategy, deal]."""
    planes = played.planes[: loop.SEAT_SLOT].sum(axis=1, dtype=np.int32)

    def by_strategy(plane: int) -> NDArray[np.int32]:
        return np.array([planes[plane, list(held)].sum(axis=0, dtype=np.int32) for held in slots])

    return {
        "strategy_share": by_strategy(loop.SLOT_SHARE),
        "strategy_score": by_strategy(loop.SLOT_SCORE),
        "seat_share": planes[loop.SEAT_SHARE],
        "seat_score": planes[loop.SEAT_SCORE],
    }


def match_tallies(played: Played, slots: Sequence[Sequence[int]], squares: bool = False) -> Tallies:
    """Of the games, seats, strategies and metrics, by group of deals. `slots` are by strategy.

    With `squares`, a seat's or a strategy's sum in each deal is also squared.
    """
    setup, sums = played.match.setup, _per_deal(played, slots)
    scores, shares = played.planes[loop.SEAT_SCORE], played.planes[loop.SEAT_SHARE]
    by_deal: dict[str, Any] = {
        "deals": np.ones(played.turns.shape[1], np.int8),
        "turns": played.turns.sum(axis=0),
        "ties": (shares.max(axis=1) < setup.game.whole_win).sum(axis=0, dtype=np.int32),
        "margin": margins(played, setup).sum(axis=0, dtype=np.int32),
        "score": scores.sum(axis=(0, 1), dtype=np.int32),
        "score_squares": np.square(scores, dtype=np.int32).sum(axis=(0, 1), dtype=np.int64),
        "share_squares": np.square(shares, dtype=np.int32).sum(axis=(0, 1), dtype=np.int32),
        **sums,
    }
    if squares:
        by_deal |= {f"{name}_squares": np.square(own, dtype=np.int64) for name, own in sums.items()}
    tallies = {name: played.by_group(values) for name, values in by_deal.items()}
    return tallies | metric_tallies(played, setup.game.measures.metrics, slots)


def lone_results(played: Played) -> Counts:
    """The first slot's win share and score, as [which, deal], summed over a deal's rotations."""
    found: Counts = played.planes[[loop.SLOT_SHARE, loop.SLOT_SCORE], :, 0].sum(1, dtype=np.int64)
    return found


def game_ratios(tallies: Tallies, rotations: int, setup: Setup) -> dict[str, Ratio]:
    games, (low, high) = tallies["deals"] * rotations, setup.score_bounds
    ratios = {
        "score": Ratio(tallies["score"], games * setup.players, (low, high)),
        "turns": Ratio(tallies["turns"], games, (0, setup.game.rules.max_turns)),
    }
    if setup.outcome.aim == "together":
        ratios["win_rate"] = Ratio(tallies["seat_share"][:, 0], games, scale=setup.game.whole_win)
    if setup.outcome.competitive:
        ratios["tie_rate"] = Ratio(tallies["ties"], games)
        # By member, as partners often each get their team's score.
        members = setup.players // setup.sides
        ratios["margin"] = Ratio(tallies["margin"], games, (0, high - low), members)
    return ratios


def standing_ratios(
    tallies: Tallies, kind: str, index: int, games_a_deal: int, setup: Setup
) -> dict[str, Ratio]:
    """Of one "seat" or "strategy", which plays so many games in each deal."""
    games = tallies["deals"] * games_a_deal
    return {
        "win_share": Ratio(tallies[f"{kind}_share"][:, index], games, scale=setup.game.whole_win),
        "score": Ratio(tallies[f"{kind}_score"][:, index], games, setup.score_bounds),
    }


def seat_rows(tallies: Tallies, rotations: int, setup: Setup) -> list[dict[str, Any]]:
    return [
        {"seat": seat} | standing_ratios(tallies, "seat", seat, rotations, setup)
        for seat in range(setup.players)
    ]


def team_rows(tallies: Tallies, rotations: int, setup: Setup) -> list[dict[str, Any]]:
    """A team's win share is that of each of its seats, and its score their mean."""
    rows = []
    for team in range(setup.outcome.teams):
        seats = list(range(team, setup.players, setup.outcome.teams))
        games = tallies["deals"] * rotations * len(seats)
        score = Ratio(tallies["seat_score"][:, seats].sum(1), games, setup.score_bounds)
        of_a_seat = standing_ratios(tallies, "seat", team, rotations, setup)
        rows.append({"team": team, "seats": seats, **of_a_seat, "score": score})
    return rows


def spread_columns(tallies: Tallies, seat_games_per_deal: int) -> Counts:
    """The columns that `spread` takes, by group."""
    count = tallies["deals"] * seat_games_per_deal
    return np.stack([count, tallies["score"], tallies["score_squares"]], axis=1)


def spread(sums: NDArray[np.float64]) -> float:
    """The standard deviation of one player's score."""
    count, total, squares = map(float, sums)
    return math.sqrt(max(squares / count - (total / count) ** 2, 0))


def overview(tallies: Tallies, rotations: int, setup: Setup, deals: int) -> dict[str, Any]:
    """The estimates that describe the games as a whole."""
    (low, high), columns = setup.score_bounds, spread_columns(tallies, rotations * setup.players)
    score_spread = jackknife(spread, columns, bounds=(0, (high - low) / 2))
    return estimated(game_ratios(tallies, rotations, setup), deals) | {"score_spread": score_spread}


def _near(bounds: Bounds, constant: float, deals: int) -> Bounds:
    """For a measure that never varied: how far a rare deal that was missed is taken to stray."""
    if deals < FEWEST_CASES or bounds[1] - bounds[0] < _MERE_LIMITS:
        return bounds
    reach = max(abs(constant), 1)
    return max(bounds[0], constant - reach), min(bounds[1], constant + reach)


def likely_bounds(total: int, squares: int, deals: int, scale: float, bounds: Bounds) -> Bounds:
    """The bounds to make an interval with, from the sums of the deals' values and their squares."""
    if not deals or int(deals) * int(squares) != int(total) ** 2:
        return bounds
    return _near(bounds, total / deals / scale, deals)


def score_interval(
    total: int, squares: int, deals: int, *, scale: int, bounds: Bounds, alpha: float = ALPHA
) -> Estimate:
    bounds = likely_bounds(total, squares, deals, scale, bounds)
    return mean_interval(total, squares, deals, scale=scale, bounds=bounds, alpha=alpha)


def gap_bounds(setup: Setup) -> Bounds:
    """Of the difference between two scores."""
    low, high = setup.score_bounds
    return low - high, high - low


def standing(setup: Setup, shares: Moments, scores: Moments, games: int) -> dict[str, Estimate]:
    """Of a player who has so many games in each deal."""
    return {
        "win_share": share_interval(*shares, scale=games * setup.game.whole_win),
        "score": score_interval(*scores, scale=games, bounds=setup.score_bounds),
    }


def gain(setup: Setup, shares: Moments, scores: Moments, games: int) -> dict[str, Estimate]:
    """As `standing`, for the difference between two players on the same deals."""
    return {
        "win_share": difference_interval(*shares, scale=games * setup.game.whole_win),
        "score": score_interval(*scores, scale=games, bounds=gap_bounds(setup)),
    }


def estimate(ratio: Ratio, deals: int) -> Estimate | None:
    """None where there was no case."""
    sums, cases, bounds = ratio.numerators, ratio.denominators, ratio.bounds or SHARE_BOUNDS
    if bounds[1] - bounds[0] >= _MERE_LIMITS and cases.any():
        means = sums[cases > 0] / cases[cases > 0] / ratio.scale
        if not np.ptp(means):
            bounds = _near(bounds, float(means[0]), min(deals, int(cases.sum())))
    return ratio_interval(
        sums / ratio.scale if ratio.scale != 1 else sums,
        cases,
        deals=deals,
        bounds=bounds,
        share=ratio.bounds is None,
    )


def estimated(row: dict[str, Any], deals: int) -> dict[str, Any]:
    """The row with an estimate in place of each Ratio, and `x_cases` after a conditional `x`."""
    found = {}
    for name, value in row.items():
        found[name] = estimate(value, deals) if isinstance(value, Ratio) else value
        if isinstance(value, Ratio) and value.conditional:
            found[f"{name}_cases"] = int(value.denominators.sum())
    return found


def all_estimated(rows: Iterable[dict[str, Any]], deals: int) -> list[dict[str, Any]]:
    return [estimated(row, deals) for row in rows]


def seat_wins(tallies: Tallies, rotations: int, setup: Setup) -> SeatWins:
    """Of each team, where there are teams."""
    by_side = tallies["seat_share"][:, : setup.sides]
    return SeatWins(by_side / (setup.game.whole_win * rotations), tallies["deals"])


def metric_tables(tallies: Tallies, names: Sequence[str], setup: Setup, deals: int) -> Tables:
    """`names` are those of the strategies that get rows of their own."""
    tables = metric_rows(tallies, setup.game.measures.metrics, names, setup.players)
    return {name: all_estimated(rows, deals) for name, rows in tables.items()}
