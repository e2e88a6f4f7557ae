"""Optuna's next suggestion, as a function of the trials so far, so that a search can resume."""

from typing import Any

import optuna
from optuna import distributions

from simulate.experiments.tune.space import Range


class Sampler:
    def __init__(self, ranges: dict[str, Range]) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._ranges = ranges
        self._space = {name: _distribution(values) for name, values in ranges.items()}
        self._study = optuna.create_study(direction="maximize")
        self._told = 0

    def suggest(self, tried: list[dict[str, Any]], wins: list[int], seed: int) -> list[Any]:
        for setting, value in list(zip(tried, wins, strict=False))[self._told :]:
            params = {name: _for_optuna(r, setting[name]) for name, r in self._ranges.items()}
            trial = optuna.trial.create_trial(params=params, distributions=self._space, value=value)
            self._study.add_trial(trial)
        self._told = len(tried)
        self._study.sampler = optuna.samplers.TPESampler(seed=seed % 2**32)
        asked = self._study.ask(self._space)
        # It comes back through add_trial, rounded as it was played; this copy must not count.
        self._study.tell(asked, state=optuna.trial.TrialState.FAIL)
        return [_from_optuna(r, asked.params[name]) for name, r in self._ranges.items()]


def _distribution(values: Range) -> distributions.BaseDistribution:
    """Optuna sees a range with a step as the indexes of its values, which have no rounding."""
    if values.step is not None:
        return distributions.IntDistribution(0, values.size - 1)
    if values.kind is bool:
        return distributions.CategoricalDistribution([False, True])
    if values.kind is int:
        return distributions.IntDistribution(values.low, values.high)
    return distributions.FloatDistribution(values.low, values.high)


def _for_optuna(values: Range, value: Any) -> Any:
    return value if values.step is None else values.index(value)


def _from_optuna(values: Range, suggested: Any) -> Any:
    return values.value(values.index(suggested) if values.step is None else suggested)
