"""Studies on synthetic deals, which are cheap enough to try every method at every size."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from benchmarks.validation.study import (
    AT_LEAST_NOMINAL,
    AT_MOST_ALPHA,
    NOMINAL,
    Study,
    Trial,
    covers,
)
from simulate.stats.intervals import (
    ALPHA,
    Estimate,
    difference_interval,
    jackknife,
    mean_interval,
    ratio_interval,
    share_interval,
)
from simulate.stats.lineups import balanced_lineups
from simulate.stats.ratings import fit_ratings, head_to_head
from simulate.stats.sequential import asymptotic_sequence, confidence_sequence, next_look, verdict

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Interval = Callable[[int, int, int], Estimate]

WIN = 60
GROUPS = 32
POPULATION = 50_000
SCORE_BOUNDS = (-1000.0, 1000.0)

# Deals are drawn from a fixed population of synthetic ones, so its mean is the exact truth.


@dataclass(frozen=True)
class Game:
    """Score = the luck of a seat's cards, the same in every rotation, + noise + an edge."""

    seats: int = 4
    edge: float = 0.0  # Of the first strategy.
    luck: float = 8.0
    noise: float = 4.0


@dataclass(frozen=True)
class Population:
    """The distinct values of a per-deal tally, and the chance of each."""

    values: Integers
    chances: Floats

    @property
    def mean(self) -> float:
        return float(self.chances @ self.values)

    def draw(self, rng: Generator, deals: int) -> tuple[int, int]:
        """The sum, and the sum of squares, of this many deals."""
        counts = rng.multinomial(deals, self.chances)
        return int(counts @ self.values), int(counts @ self.values**2)


def population(values: Integers) -> Population:
    distinct, counts = np.unique(values, return_counts=True)
    return Population(distinct, counts / counts.sum())


@cache
def play(game: Game) -> tuple[Integers, Integers]:
    """Scores and win shares by [deal, rotation, strategy]."""
    rng = np.random.default_rng(0)
    luck = rng.normal(0, game.luck, (POPULATION, game.seats))
    scores = np.stack([np.roll(luck, turn, axis=1) for turn in range(game.seats)], axis=1)
    scores += rng.gumbel(0, game.noise, scores.shape)
    scores[:, :, 0] += game.edge
    points = scores.round().astype(np.int64)
    winners = points == points.max(axis=2, keepdims=True)
    return points, WIN * winners // winners.sum(axis=2, keepdims=True)


@cache
def wins(game: Game) -> Population:
    return population(play(game)[1][:, :, 0].sum(axis=1))


@cache
def scores(game: Game) -> Population:
    return population(play(game)[0][:, :, 0].sum(axis=1))


@cache
def leads(game: Game, *, in_score: bool = False, either_way: bool = False) -> Population:
    """The first strategy minus the second; `either_way` makes the truth exactly zero."""
    by_strategy = play(game)[0 if in_score else 1].sum(axis=1)
    lead = by_strategy[:, 0] - by_strategy[:, 1]
    return population(np.concatenate([lead, -lead]) if either_way else lead)


def fixed_size(source: Population, interval: Interval, scale: int, n: int, rng: Generator) -> bool:
    return covers(interval(*source.draw(rng, n), n), source.mean / scale)


def share_covers(game: Game, deals: int, rng: Generator) -> bool:
    scale = WIN * game.seats
    return fixed_size(wins(game), partial(share_interval, scale=scale), scale, deals, rng)


def score_covers(game: Game, deals: int, rng: Generator) -> bool:
    interval = partial(mean_interval, scale=game.seats, bounds=SCORE_BOUNDS)
    return fixed_size(scores(game), interval, game.seats, deals, rng)


def difference_covers(game: Game, deals: int, rng: Generator) -> bool:
    scale = WIN * game.seats
    return fixed_size(leads(game), partial(difference_interval, scale=scale), scale, deals, rng)


@cache
def columns(game: Game) -> Integers:
    """Per deal, for the first strategy: games, score, its square, lone wins, score in those."""
    points, shares = (by_strategy[:, :, 0] for by_strategy in play(game))
    alone = shares == WIN
    per_game = [np.ones_like(points), points, points**2, alone, points * alone]
    tallies: Integers = np.stack(per_game, axis=2).sum(axis=1)
    return tallies


@cache
def column_sums(game: Game) -> Floats:
    sums: Floats = columns(game).sum(axis=0, dtype=np.float64)
    return sums


def draw_groups(game: Game, deals: int, rng: Generator) -> Integers:
    groups = np.zeros((GROUPS, columns(game).shape[1]), dtype=np.int64)
    np.add.at(groups, np.arange(deals) % GROUPS, columns(game)[rng.choice(POPULATION, deals)])
    return groups


def winning_score_covers(game: Game, deals: int, rng: Generator) -> bool:
    groups, sums = draw_groups(game, deals, rng), column_sums(game)
    estimate = ratio_interval(groups[:, 4], groups[:, 3], deals=deals, bounds=SCORE_BOUNDS)
    return covers(estimate, sums[4] / sums[3])


def lone_wins_cover(game: Game, deals: int, rng: Generator) -> bool:
    groups, sums = draw_groups(game, deals, rng), column_sums(game)
    estimate = ratio_interval(groups[:, 3], groups[:, 0], deals=deals, bounds=(0, 1), share=True)
    return covers(estimate, sums[3] / sums[0])


def spread_covers(game: Game, deals: int, rng: Generator) -> bool:
    def spread(sums: Floats) -> float:
        return math.sqrt(sums[2] / sums[0] - (sums[1] / sums[0]) ** 2)

    estimate = jackknife(spread, draw_groups(game, deals, rng), bounds=(0, SCORE_BOUNDS[1]))
    return covers(estimate, spread(column_sums(game)))


# Sequences are judged over every look, with no margin that could end a run early as "equal".


def looks(source: Population, interval: Interval, cap: int, rng: Generator) -> Iterator[Estimate]:
    total = squares = deals = 0
    while deals < cap:
        look = min(next_look(deals), cap)
        more_total, more_squares = source.draw(rng, look - deals)
        total, squares, deals = total + more_total, squares + more_squares, look
        yield interval(total, squares, deals)


def names_a_winner(source: Population, scale: int, cap: int, rng: Generator) -> bool:
    interval = partial(confidence_sequence, scale=scale, alpha=ALPHA)
    return any(verdict(each, 0) != "undecided" for each in looks(source, interval, cap, rng))


def equals_get_a_winner(game: Game, cap: int, rng: Generator) -> bool:
    return names_a_winner(leads(game, either_way=True), WIN * game.seats, cap, rng)


def skewed_equals_get_a_winner(cap: int, rng: Generator) -> bool:
    """Many small gains balance a rare total loss, which a t test would be slow to believe."""
    return names_a_winner(population(np.array([-WIN] + [1] * WIN)), WIN, cap, rng)


def score_sequence_misses(game: Game, cap: int, rng: Generator) -> bool:
    source = leads(game, in_score=True)
    interval = partial(asymptotic_sequence, scale=game.seats, alpha=ALPHA, bounds=SCORE_BOUNDS)
    truth = source.mean / game.seats
    return not all(covers(each, truth) for each in looks(source, interval, cap, rng))


@dataclass(frozen=True)
class Tournament:
    """Entrants whose games follow the Davidson-Luce model, but are dependent within a deal."""

    elo: tuple[float, ...]
    seats: int
    deals: int  # For each line-up.
    tie_weight: float = 0.2
    # A deal's rotations either all end alike, or share out one stroke of luck between them.
    rotations_agree: bool = False


@cache
def outcomes(tournament: Tournament) -> tuple[Integers, Integers, Floats]:
    """The line-ups, the tallies of each set of winners, and its chance in each line-up."""
    seats = tournament.seats
    lineups = balanced_lineups(len(tournament.elo), seats)
    odds = 10 ** (np.array(tournament.elo)[lineups] / 400)
    sets = [list(s) for size in range(seats) for s in combinations(range(seats), size + 1)]
    tallies = np.zeros((len(sets), 2 * seats), dtype=np.int64)
    weights = np.zeros((len(lineups), len(sets)))
    for index, winners in enumerate(sets):
        size = len(winners)
        tallies[index, winners] = WIN // size
        tallies[index, seats + size - 1] = 1
        weights[:, index] = odds[:, winners].prod(axis=1) ** (1 / size)
        weights[:, index] *= tournament.tie_weight ** (size - 1)
    return lineups, tallies, weights / weights.sum(axis=1, keepdims=True)


def draw_tournament(tournament: Tournament, rng: Generator) -> tuple[Any, ...]:
    """The arguments of `fit_ratings` and `head_to_head`."""
    lineups, tallies, chances = outcomes(tournament)
    seats = tournament.seats
    turns = np.zeros(seats) if tournament.rotations_agree else np.arange(seats) / seats
    luck = (rng.random((len(lineups), tournament.deals, 1)) + turns) % 1
    edges = chances.cumsum(axis=1)[:, :-1]
    drawn = np.stack([np.searchsorted(*row) for row in zip(edges, luck, strict=True)])
    vectors = tallies[drawn].sum(axis=2)
    deals = np.full(len(lineups), tournament.deals)
    products = vectors.transpose(0, 2, 1) @ vectors
    return lineups, deals, vectors.sum(axis=1), products, len(tournament.elo)


def ratings_cover(tournament: Tournament, rng: Generator) -> float:
    lineups, tallies, chances = outcomes(tournament)
    elo = np.array(tournament.elo)
    anchor = np.average(elo[lineups], weights=chances @ tallies[:, : tournament.seats])
    ratings = fit_ratings(*draw_tournament(tournament, rng))
    return sum(map(covers, ratings, 1500 + elo - anchor)) / len(ratings)


def any_pair_differs(tournament: Tournament, rng: Generator) -> bool:
    pairs = head_to_head(*draw_tournament(tournament, rng))
    return not all(covers(difference, 0) for difference in pairs.values())


EVEN = Game(edge=1)
TIES = Game(edge=0.2, luck=0.4, noise=0.3)
LOPSIDED = Game(edge=28)
HOPELESS = Game(edge=-22)
CARDS_DECIDE = Game(seats=2, edge=0.2, luck=20, noise=0.2)
LADDER = (-150.0, -60.0, 0.0, 20.0, 90.0, 200.0)


def rating_study(name: str, tournament: Tournament, target: tuple[float, float] = NOMINAL) -> Study:
    return Study(f"Ratings: {name}", partial(ratings_cover, tournament), target, 1_000)


def error_study(name: str, trial: Trial) -> Study:
    return Study(name, trial, AT_MOST_ALPHA, 1_000)


STUDIES = [
    Study("Share: rotated deals, 1,000 deals", partial(share_covers, EVEN, 1_000)),
    Study("Share: rotated deals, 1e7 deals", partial(share_covers, EVEN, 10**7)),
    Study("Share: many ties, 1,000 deals", partial(share_covers, TIES, 1_000)),
    Study("Share: lopsided, 5,000 deals", partial(share_covers, LOPSIDED, 5_000)),
    Study("Share: 10 deals", partial(share_covers, EVEN, 10), AT_LEAST_NOMINAL),
    Study("Share: hopeless, 200 deals", partial(share_covers, HOPELESS, 200), AT_LEAST_NOMINAL),
    Study(
        "Share: nearly always a half, 500 deals",
        partial(share_covers, CARDS_DECIDE, 500),
        AT_LEAST_NOMINAL,
    ),
    Study("Score: 30 deals", partial(score_covers, EVEN, 30)),
    Study("Score: 1,000 deals", partial(score_covers, EVEN, 1_000)),
    Study("Difference: rotated deals, 1,000 deals", partial(difference_covers, EVEN, 1_000)),
    Study("Difference: many ties, 1,000 deals", partial(difference_covers, TIES, 1_000)),
    Study(
        "Difference: nearly always zero, 500 deals",
        partial(difference_covers, CARDS_DECIDE, 500),
        AT_LEAST_NOMINAL,
    ),
    Study("Ratio: winning score, 20 deals", partial(winning_score_covers, EVEN, 20)),
    Study("Ratio: winning score, 1,000 deals", partial(winning_score_covers, EVEN, 1_000)),
    Study("Ratio: share of lone wins, 1,000 deals", partial(lone_wins_cover, TIES, 1_000)),
    Study(
        "Ratio: rare share, 200 deals", partial(lone_wins_cover, HOPELESS, 200), AT_LEAST_NOMINAL
    ),
    Study("Jackknife: spread of scores, 1,000 deals", partial(spread_covers, EVEN, 1_000)),
    error_study("False winner: equals, to 1e7 deals", partial(equals_get_a_winner, Game(), 10**7)),
    error_study(
        "False winner: skewed equals, to 1e5 deals", partial(skewed_equals_get_a_winner, 10**5)
    ),
    error_study(
        "Score sequence ever misses, to 1e7 deals", partial(score_sequence_misses, EVEN, 10**7)
    ),
    rating_study("6 entrants, 2 seats, 100 deals a line-up", Tournament(LADDER, 2, 100)),
    rating_study(
        "6 entrants, 4 seats, rotations agree", Tournament(LADDER, 4, 40, rotations_agree=True)
    ),
    rating_study("3 entrants, 4 seats, many ties", Tournament((0, 100, 300), 4, 300, 1.0)),
    rating_study("12 entrants, 3 seats, one deal a line-up", Tournament(LADDER * 2, 3, 1)),
    rating_study("one dominant entrant", Tournament((0, 50, 100, 1100), 2, 100), AT_LEAST_NOMINAL),
    rating_study("one hopeless entrant", Tournament((-1000, 0, 50, 100), 2, 100), AT_LEAST_NOMINAL),
    error_study(
        "Head to head: any false pair of 15",
        partial(any_pair_differs, Tournament((0,) * 6, 4, 20, rotations_agree=True)),
    ),
]
