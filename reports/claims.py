"""What intervals allow a sentence to say.

Looking through many estimates for a striking one would find it by chance, so each claim is
tested on intervals widened, by Bonferroni's correction, for the number looked at.
"""

from collections.abc import Mapping
from typing import TypeVar

from reports.units import Unit
from reports.wording import listed
from simulate.stats.intervals import ALPHA, Estimate, t_critical

Key = TypeVar("Key")

# Many intervals rest on 32 groups of deals. For the others this errs on the wide side.
_FREEDOM = 31
_MOST_NAMED_RIVALS = 2
_MOST_RIVALS = 10  # with more, naming a favourite would mislead


def _ends(estimate: Estimate, among: float) -> tuple[float, float]:
    factor = t_critical(_FREEDOM, ALPHA / max(among, 1)) / t_critical(_FREEDOM, ALPHA)
    mean, low, high = estimate["mean"], estimate["low"], estimate["high"]
    return low - (mean - low) * (factor - 1), high + (high - mean) * (factor - 1)


def side(estimate: Estimate | None, reference: float = 0, among: int = 1) -> int:
    """1 if clearly above the reference, -1 if clearly below, else 0."""
    if estimate is None:
        return 0
    low, high = _ends(estimate, among)
    return (low > reference) - (high < reference)


def contenders(estimates: Mapping[Key, Estimate], *, lowest: bool = False) -> list[Key]:
    """All that could be the highest, or the lowest, the likeliest first.

    Intervals that do not overlap show a difference however the estimates are correlated. A
    wrong winner among k needs one of k one-sided errors, which count as k / 2 two-sided ones.
    """
    sign = -1 if lowest else 1
    ends = {
        key: sorted(sign * end for end in _ends(estimate, len(estimates) / 2))
        for key, estimate in estimates.items()
    }
    bar = max((low for low, _ in ends.values()), default=0)
    open_keys = [key for key, (_, high) in ends.items() if high >= bar]
    return sorted(open_keys, key=lambda key: -sign * estimates[key]["mean"])


def superlative(
    title: str, measure: str, estimates: Mapping[str, Estimate], unit: Unit, *, lowest: bool = False
) -> str:
    """A sentence that gives the title to one only if it stands clear of all the others."""
    first, *rivals = contenders(estimates, lowest=lowest)
    figure = f"with {measure} of {unit.phrase(estimates[first])}"
    if not rivals:
        return f"The {title} is {first}, {figure}."
    if len(rivals) + 1 == len(estimates) or len(rivals) > _MOST_RIVALS:
        return f"These games do not show which is the {title}."
    others = listed(rivals, "or") if len(rivals) <= _MOST_NAMED_RIVALS else f"{len(rivals)} others"
    return f"The {title} may be {first}, {figure}, but it cannot be told apart from {others}."
