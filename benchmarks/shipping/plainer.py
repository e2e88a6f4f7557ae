"""Pompeji's rules without the conditions that are not worth remembering."""

from itertools import count

import numpy as np

from benchmarks.shipping.trials import tried_among
from simulate.experiments.guide.rules import RuleSet
from simulate.loading.catalog import find_game

_RIVAL = "expert"  # among `master` a guide wins too seldom for a loss to show
_PLAYERS, _GAMES = 4, 20_000
_SMALL_LOSS = 0.005  # of win share


def without_idle_conditions(rules: RuleSet) -> RuleSet:
    """One goes at a time, while the loss is surely small. Only a pass may lose its last one."""
    whole_win = find_game("pompeji").whole_win
    for seed in count():
        drafts = [
            rules.replaced(place, rule.without(number))
            for place, rule in enumerate(rules.rules)
            for number in range(len(rule.conditions))
            if len(rule.conditions) > 1 or rule.kind == "pass"
        ]
        tried = tried_among(_RIVAL, "pompeji", [rules, *drafts], _PLAYERS, _GAMES, seed)
        least_gains = (tried.means - 2 * tried.errors)[1:] / whole_win
        if not drafts or least_gains.max() < -_SMALL_LOSS:
            break
        rules = drafts[int(np.argmax(least_gains))]
    return rules
