"""The dice and shuffles of a game's rules."""

from simulate.core.records import Row
from simulate.core.rng import Rng, shuffle


class Chance(Rng):
    """Each seat's moves draw on a stream of their own, so one more roll shifts no rival's luck."""

    def roll(self, sides: int = 6) -> int:
        """A die: a whole number from 1 to `sides`."""
        return 1 + self.below(sides)

    def shuffle(self, zone: Row[int]) -> None:
        """Put a zone, or an array of numbers, in a random order."""
        shuffle(zone, 0, len(zone), self)
