"""Studies of the commands themselves, on real games between players that are equal by design."""

from typing import Any

from numpy.random import Generator

import simulate
from benchmarks.validation.study import AT_MOST_ALPHA, NOMINAL, Study, covers
from simulate import Rng, pompom, strategy
from strategies.pompom import greedy, random


@strategy(pompom, skip=0)
def erratic(view: pompom.View, params: Any, rng: Rng) -> int:
    """Plays one move in ten at random. `skip` changes its random numbers, but not its strength."""
    for _ in range(params.skip):
        rng.random()
    return random(view, rng) if rng.below(10) == 0 else greedy(view, rng)


EQUALS = [(erratic, {"skip": skip}) for skip in range(4)]


def _options(rng: Generator, games: int) -> dict[str, Any]:
    return {"games": games, "seed": int(rng.integers(2**62)), "threads": 1}


def run_covers(rng: Generator) -> bool:
    result = simulate.run(pompom, EQUALS, **_options(rng, 2000))
    return covers(result["strategies"][0]["win_share"], 1 / 4)


def compare_names_a_winner(rng: Generator) -> bool:
    result = simulate.compare(pompom, EQUALS[0], EQUALS[1], margin=0, **_options(rng, 20_000))
    return result["verdict"] in ("first", "second")


def ratings_cover(rng: Generator) -> float:
    rows = simulate.tournament(pompom, EQUALS, players=3, **_options(rng, 2400))["strategies"]
    return sum(covers(row["rating"], 1500) for row in rows) / len(rows)


STUDIES = [
    Study("Pom Pom `run`: win share, 2,000 games", run_covers, NOMINAL, 1000),
    Study(
        "Pom Pom `compare`: false winner, to 20,000 games",
        compare_names_a_winner,
        AT_MOST_ALPHA,
        1000,
    ),
    Study("Pom Pom `tournament`: ratings, 2,400 games", ratings_cover, NOMINAL, 1000),
]
