"""How numbers and estimates are written."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from simulate.stats.intervals import Estimate

_MOST_EXTRA_DIGITS = 2


@dataclass(frozen=True)
class Unit:
    digits: int  # the fewest decimals; narrow intervals get more
    factor: int = 1
    suffix: str = ""
    signed: bool = False
    noun: str = ""  # follows the number in a sentence

    def digits_for(self, estimates: Iterable[Estimate]) -> int:
        """Enough decimals to tell the ends of a typical interval from its middle."""
        reaches = [(e["high"] - e["low"]) / 2 * self.factor for e in estimates]
        reach = median(reaches) if reaches else 0
        needed = -math.floor(math.log10(reach)) if reach > 0 else 0
        return min(max(self.digits, needed), self.digits + _MOST_EXTRA_DIGITS)

    def bare(self, value: float, digits: int | None = None) -> str:
        digits = self.digits if digits is None else digits
        sign = "+" if self.signed and round(value * self.factor, digits) else ""
        return f"{value * self.factor:{sign}z.{digits}f}"

    def number(self, value: float, digits: int | None = None) -> str:
        return self.bare(value, digits) + self.suffix

    def interval(self, estimate: Estimate, digits: int) -> str:
        return f"{self.bare(estimate['low'], digits)} to {self.bare(estimate['high'], digits)}"

    def phrase(self, estimate: Estimate) -> str:
        """As in "31.2% (30.4 to 32.0)"."""
        digits = self.digits_for([estimate])
        mean = f"{self.number(estimate['mean'], digits)} {self.noun}".rstrip()
        return f"{mean} ({self.interval(estimate, digits)})"


class _Count(Unit):
    def bare(self, value: float, digits: int | None = None) -> str:
        return f"{value:,.0f}"


SHARE = Unit(1, 100, "%")
SHARE_CHANGE = Unit(1, 100, signed=True, noun="percentage points")
AMOUNT = Unit(1)
FINE_AMOUNT = Unit(2)
CHANGE = Unit(2, signed=True)
RATING = Unit(0, noun="Elo")
COUNT = _Count(0)
