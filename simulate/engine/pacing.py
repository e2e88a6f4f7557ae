"""How many deals go into a chunk, judged by the time that earlier chunks took.

A chunk has a fixed cost as well as a cost for each deal. One deal can therefore be slow because its
strategies are, which calls for small chunks, or because the fixed cost is high, which calls for
large ones. Timing a chunk of no deals tells the two apart.
"""

_GROWTH = 16  # a chunk is at most this many times the largest whose time is known
_FIXED_COSTS_A_CHUNK = 5  # a chunk may last this many times its fixed cost, whatever the target
_LONG_CHUNKS_A_MEASUREMENT = 16  # the fixed cost changes with the machine's load


class Pace:
    def __init__(self, most_deals: int, target_seconds: float) -> None:
        self.size = 1
        self._most_deals, self._target_seconds = most_deals, target_seconds
        self._fixed_seconds = 0.0
        self._until_measurement = 1

    @property
    def smallest_size(self) -> int:
        """Below this, splitting the end of a stage among the workers costs more than it saves."""
        return max(self.size // 32, int(self.size * self._fixed_seconds / self._allowed_seconds))

    @property
    def _allowed_seconds(self) -> float:
        return max(self._target_seconds, _FIXED_COSTS_A_CHUNK * self._fixed_seconds)

    def wants_empty_chunk(self) -> bool:
        """True once, each time that the fixed cost is due to be measured."""
        if self._until_measurement > 0:
            return False
        self._until_measurement = _LONG_CHUNKS_A_MEASUREMENT
        return True

    def learn(self, deals: int, seconds: float) -> None:
        if deals == 0:
            self._fixed_seconds = seconds
            return
        # A chunk that was quicker than the empty one shows that the measurement was unlucky.
        self._fixed_seconds = min(self._fixed_seconds, seconds)
        allowed = self._allowed_seconds
        if seconds > allowed / 2:
            self._until_measurement -= 1
        fitting = min(int(deals * allowed / max(seconds, 1e-6)), _GROWTH * deals, self._most_deals)
        # A small chunk, as at the end of a stage, is no reason to shrink unless it ran over.
        self.size = max(fitting, self.size if seconds <= allowed else 1)
