"""Curves by the operations that all processors agree on. A system's own differ in the last bit."""

import math

from simulate.core.marks import inline


def falling_exp(power: float) -> float:
    """e to a power of 0 or less."""
    if not power > -40:
        return 0.0
    small = power / 256
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small / 24)))
    for _ in range(8):
        result *= result
    return result


@inline
def normal_chance(deviations: float) -> float:
    """The normal distribution function, within 0.01."""
    stretched = deviations * (0.8 + 0.15 * deviations * deviations)
    return 0.5 + 0.5 * stretched / math.sqrt(1 + stretched * stretched)
