"""Who is strongest in a tournament: ratings, head-to-head results and circles among them.

The tallies of L line-ups of P slots are:

- `lineups[L, P]`: the entrant in each slot. An entrant may hold several.
- `deals[L]`: how many deals each line-up played, each in all P rotations.
- `totals[L, 2P]`: the sum of each deal's vector, which holds each slot's win share in
  `units` of a win over the deal's games, then how many of those games had 1, 2, ..., P winners.
- `products[L, 2P, 2P]`: the sum of each deal's vector times its transpose.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np

from simulate.stats.davidson_luce import ELO_PER_STRENGTH, WIN_UNITS, DavidsonLuce, Integers
from simulate.stats.intervals import (
    ALPHA,
    FEWEST_UNITS,
    Estimate,
    clipped,
    difference_interval,
    t_critical,
    whole_range,
)

Pair = tuple[int, int]

MEAN_RATING = 1500.0
# Ratings have no bounds. Odds of 30 million to one either way stand in for "anything".
ANY_RATING = (MEAN_RATING - 3000, MEAN_RATING + 3000)


def fit_ratings(
    lineups: Integers,
    deals: Integers,
    totals: Integers,
    products: Integers,
    entrants: int,
    units: int = WIN_UNITS,
) -> list[Estimate]:
    """Each entrant's Davidson-Luce rating on the Elo scale, with a 95% interval over deals.

    The mean rating, weighted by wins, is 1500. A plain mean would pass the great uncertainty
    of an entrant who hardly ever wins on to everyone else.
    """
    if not deals.any():
        return [whole_range(None, ANY_RATING) for _ in range(entrants)]
    strengths = DavidsonLuce(lineups, deals, totals, products, entrants, units).strengths()
    return [
        _rating(strength, variance, int(deals[(lineups == entrant).any(axis=1)].sum()))
        for entrant, (strength, variance) in enumerate(zip(*strengths, strict=True))
    ]


def head_to_head(
    lineups: Integers,
    deals: Integers,
    totals: Integers,
    products: Integers,
    entrants: int,
    units: int = WIN_UNITS,
    interval: Callable[..., Estimate] = difference_interval,
) -> dict[Pair, Estimate]:
    """For each i < j who met: i's win share per seat held minus j's, at the tables they shared.

    All the intervals hold together 95% of the time, by Bonferroni's correction. With tallies of
    scores, and an `interval` for those, it gives the lead in score.
    """
    seats = lineups.shape[1]
    # Any number of slots divides this, so a share per seat held stays an exact integer.
    whole = math.lcm(*range(1, seats + 1))
    total: dict[Pair, int] = defaultdict(int)
    squares: dict[Pair, int] = defaultdict(int)
    shared: dict[Pair, int] = defaultdict(int)
    for row in np.flatnonzero(deals):
        lineup, wins, cross = lineups[row].tolist(), totals[row].tolist(), products[row].tolist()
        for pair in combinations(sorted(set(lineup)), 2):
            contrast = [
                (slot, (whole if entrant == pair[0] else -whole) // lineup.count(entrant))
                for slot, entrant in enumerate(lineup)
                if entrant in pair
            ]
            total[pair] += sum(weight * wins[slot] for slot, weight in contrast)
            squares[pair] += sum(u * v * cross[a][b] for a, u in contrast for b, v in contrast)
            shared[pair] += int(deals[row])
    scale = units * seats * whole
    return {
        pair: interval(
            total[pair], squares[pair], shared[pair], scale=scale, alpha=ALPHA / len(shared)
        )
        for pair in combinations(range(entrants), 2)
        if pair in shared
    }


def find_circles(head_to_head: Mapping[Pair, Estimate]) -> list[list[int]]:
    """Circles in which each entrant significantly beats the next, and the last the first.

    Each group of entrants that no ranking can order gives one: a shortest, lowest index first.
    """
    beats: dict[int, list[int]] = {entrant: [] for pair in head_to_head for entrant in pair}
    for (first, second), difference in sorted(head_to_head.items()):
        if difference["low"] > 0:
            beats[first].append(second)
        elif difference["high"] < 0:
            beats[second].append(first)
    chains = {entrant: _shortest_chains(beats, entrant) for entrant in beats}
    circles = set()
    for entrant, reached in chains.items():
        group = [other for other in reached if entrant in chains[other]]
        closed = [chains[start][end] for end in group for start in beats[end] if start in group]
        if closed:
            circles.add(min(closed, key=lambda circle: (len(circle), circle)))
    return [list(circle) for circle in sorted(circles)]


def _shortest_chains(beats: Mapping[int, list[int]], start: int) -> dict[int, tuple[int, ...]]:
    """A shortest chain of wins from `start` to everyone whom one reaches."""
    chains: dict[int, tuple[int, ...]] = {start: (start,)}
    waiting = deque([start])
    while waiting:
        winner = waiting.popleft()
        for loser in beats[winner]:
            if loser not in chains:
                chains[loser] = (*chains[winner], loser)
                waiting.append(loser)
    return chains


def _rating(strength: float, variance: float, deals: int) -> Estimate:
    rating = MEAN_RATING + ELO_PER_STRENGTH * strength
    if deals < FEWEST_UNITS:
        return whole_range(rating, ANY_RATING)
    error = ELO_PER_STRENGTH * math.sqrt(variance * deals / (deals - 1))
    half_width = t_critical(deals - 1, ALPHA) * error
    return clipped(rating, half_width, half_width, (-math.inf, math.inf))
