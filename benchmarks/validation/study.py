"""A study repeats a trial, and holds the rate of some event against its target."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simulate.stats.intervals import ALPHA, Estimate

# One repetition: whether the event happened, or for what fraction of several estimates.
Trial = Callable[[Generator], float]

NOMINAL = (0.93, 0.97)
AT_LEAST_NOMINAL = (0.93, 1.0)
AT_MOST_ALPHA = (0.0, ALPHA)


@dataclass(frozen=True)
class Study:
    """A trial whose mean over the repetitions must lie within the target."""

    name: str
    trial: Trial
    target: tuple[float, float] = NOMINAL
    repetitions: int = 4_000

    def measure(self, repetitions: int) -> float:
        # Seeded by name, so that adding a study changes no other's result.
        rng = np.random.default_rng(zlib.crc32(self.name.encode()))
        return sum(self.trial(rng) for _ in range(repetitions)) / repetitions


def covers(estimate: Estimate | None, truth: float) -> bool:
    return estimate is not None and estimate["low"] <= truth <= estimate["high"]
