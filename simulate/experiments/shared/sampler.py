"""Optuna's next suggestion, as a function of the trials so far, so that a search can resume."""

from typing import Any

import optuna
from optuna import distributions


class Sampler:
    def __init__(self, ranges: dict[str, tuple[Any, Any]]) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._ranges = ranges
        self._space = {name: _distribution(*ends) for name, ends in ranges.items()}
        self._study = optuna.create_study(direction="maximize")
        self._told = 0

    def suggest(self, tried: list[dict[str, Any]], wins: list[int], seed: int) -> list[Any]:
        for params, value in list(zip(tried, wins, strict=False))[self._told :]:
            trial = optuna.trial.create_trial(params=params, distributions=self._space, value=value)
            self._study.add_trial(trial)
        self._told = len(tried)
        self._study.sampler = optuna.samplers.TPESampler(seed=seed % 2**32)
        asked = self._study.ask(self._space)
        # It comes back through add_trial, rounded as it was played; this copy must not count.
        self._study.tell(asked, state=optuna.trial.TrialState.FAIL)
        return [_rounded(asked.params[name], *ends) for name, ends in self._ranges.items()]


def _distribution(low: Any, high: Any) -> distributions.BaseDistribution:
    if isinstance(low, bool):
        return distributions.CategoricalDistribution([False, True])
    if isinstance(low, int):
        return distributions.IntDistribution(low, high)
    return distributions.FloatDistribution(low, high)


def _rounded(value: Any, low: Any, high: Any) -> Any:
    """Short enough to paste, and what is pasted is exactly what was measured."""
    if not isinstance(value, float):
        return value
    digits = 3 - int(f"{high - low:e}".partition("e")[2])
    return min(max(round(value, digits), low), high)
