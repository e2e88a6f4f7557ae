"""The settings that `tune` can try: each parameter's range is a row of values, and so is finite."""

from collections import deque
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import ceil, floor
from typing import Any

from simulate.core.errors import InputError
from simulate.core.parsing import as_text
from simulate.core.settings import Setting
from simulate.experiments.shared.axes import parse_range
from simulate.loading.players import Player


@dataclass(frozen=True)
class Range:
    """Of bools, ints or floats. Floats without a step are rounded, to be short enough to paste."""

    low: Any
    high: Any
    step: Any = None

    def __str__(self) -> str:
        ends = f"{self.low}..{self.high}"
        return ends if self.step is None else f"{ends}:{self.step}"

    @property
    def kind(self) -> Any:
        return type(self.low)

    @property
    def is_continuous(self) -> bool:
        return self.kind is float and self.step is None and self.low < self.high

    @cached_property
    def _spacing(self) -> Decimal:
        if self.is_continuous:
            magnitude = int(f"{self.high - self.low:e}".partition("e")[2])
            return Decimal(10) ** (magnitude - 3)
        return _exact(self.step or 1)

    @cached_property
    def _origin(self) -> Decimal:
        if self.is_continuous:
            return floor(_exact(self.low) / self._spacing) * self._spacing
        return _exact(self.low)

    @cached_property
    def size(self) -> int:
        steps = (_exact(self.high) - self._origin) / self._spacing
        return 1 + (ceil(steps) if self.is_continuous else floor(steps))

    def value(self, index: int) -> Any:
        return self._clamped(self.kind(self._origin + index * self._spacing))

    def index(self, value: Any) -> int:
        """That of the nearest value."""
        if value == self.low:
            return 0
        if value == self.high:
            return self.size - 1
        return min(max(round((_exact(value) - self._origin) / self._spacing), 0), self.size - 1)

    def holds(self, value: Any) -> bool:
        return bool(self.value(self.index(value)) == value)

    def first(self, given: Any) -> Any:
        """Where a search starts: at the strategy's own value, or as near as the range allows."""
        return self._clamped(given) if self.is_continuous else self.value(self.index(given))

    def _clamped(self, value: Any) -> Any:
        return min(max(value, self.low), self.high)


def _exact(number: float) -> Decimal:
    """As it was written, so that three steps of 0.1 make 0.3."""
    return Decimal(str(number)) if isinstance(number, float) else Decimal(number)


def nearest_untried(
    ranges: Sequence[Range], wanted: Sequence[Any], tried: Set[tuple[Any, ...]]
) -> list[Any]:
    """`wanted`, or else the untried setting that is the fewest steps from it. There must be one."""
    start = tuple(map(Range.index, ranges, wanted))
    waiting, seen = deque([start]), {start}
    while True:
        place = waiting.popleft()
        setting = tuple(map(Range.value, ranges, place))
        if setting not in tried:
            return list(setting)
        for axis, index in enumerate(place):
            for beside in (index - 1, index + 1):
                neighbour = (*place[:axis], beside, *place[axis + 1 :])
                if 0 <= beside < ranges[axis].size and neighbour not in seen:
                    seen.add(neighbour)
                    waiting.append(neighbour)


def ranges_of(player: Player, given: Mapping[str, Any]) -> dict[str, Range]:
    """The declared ranges of the parameters that `player` leaves open, under the given ones."""
    ranges = {}
    for name, setting in player.strategy.parameters.items():
        if name in player.given:
            continue
        kind = type(setting.default)
        if setting.low is not None:
            ranges[name] = Range(kind(setting.low), kind(setting.high))
        elif kind is bool:
            ranges[name] = Range(False, True)
    for name, ends in given.items():
        setting = player.strategy.parameter(name)
        ranges[setting.name] = _given_range(setting, ends)
    if not ranges:
        raise InputError(
            f"{player.name} has nothing to tune. Declare a parameter as "
            "ranged(default, low, high), or give --range NAME=LOW..HIGH."
        )
    return ranges


def _given_range(setting: Setting, given: Any) -> Range:
    name, kind, text = setting.name, type(setting.default), as_text(given)
    if isinstance(given, list) and len(given) in (2, 3):
        text = str(Range(*given))
    ends = parse_range(name, text)
    if kind not in (int, float):
        raise InputError(f"{name} is not a number, so it cannot have a range.")
    if not ends:
        raise InputError(f"Write the range as {name}=LOW..HIGH or LOW..HIGH:STEP, not {text!r}.")
    low, high, step = ends
    if step is None:
        return Range(setting.parse(low), setting.parse(high))
    if kind is int and step != int(step):
        raise InputError(f"{name} is a whole number, so its step cannot be {step}.")
    if low < high < low + step:
        raise InputError(f"The step of {name}={text} is larger than the range.")
    return Range(setting.parse(low), setting.parse(high), kind(step))
