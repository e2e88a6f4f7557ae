"""Random streams (SplitMix64), each named by a key, so that no game depends on another."""

import operator

from simulate.core.addresses import alias
from simulate.core.bits import count, nth
from simulate.core.kinds import WORD
from simulate.core.marks import inline, primitive
from simulate.core.records import Record, Row

_STEP = 0x9E3779B97F4A7C15 - 2**64
_MIX_A = 0xBF58476D1CE4E5B9 - 2**64
_MIX_B = 0x94D049BB133111EB - 2**64


def _signed(value: int) -> int:
    return (value + 2**63 & WORD) - 2**63


@primitive("wrapping", "add")
def wrapping_add(left: int, right: int) -> int:
    return _signed(left + right)


@primitive("wrapping", "mul")
def _multiply(left: int, right: int) -> int:
    return _signed(left * right)


@primitive("wrapping", "lshr")
def _shift_down(value: int, places: int) -> int:
    return (value & WORD) >> places


def _mix(value: int) -> int:
    value = _multiply(value ^ _shift_down(value, 30), _MIX_A)
    value = _multiply(value ^ _shift_down(value, 27), _MIX_B)
    return value ^ _shift_down(value, 31)


def subkey(key: int, label: int) -> int:
    """A key that looks unrelated to `key` and to that of any other label. Also serves as a hash."""
    return _mix(wrapping_add(_mix(wrapping_add(key, _STEP)), label))


class Rng(Record):
    """A strategy's own random numbers. Using them changes no card and no other strategy."""

    _alias_group = "stream"
    key: int
    ahead: int  # the next number, mixed early so that a decision never waits for it

    def __init__(self, key: int = 0) -> None:
        super().__init__()
        start_stream(self, _signed(operator.index(key)))

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1."""
        if not 0 < limit <= 2**31:
            raise ValueError("rng.below(limit) needs a limit from 1 to 2**31")
        return _shift_down(_next(self), 32) * int(limit) >> 32

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return _shift_down(_next(self), 11) * 2.0**-53

    def pick(self, members: int) -> int:
        """One member of a set of cards, squares or seats, or -1 if it is empty."""
        return nth(members, _shift_down(_next(self), 32) * count(members) >> 32)


_unlocked = alias(Rng, "rng")


@inline
def start_stream(rng: Rng, key: int) -> None:
    stream = _unlocked(rng)
    stream.key, stream.ahead = key, _mix(wrapping_add(key, _STEP))


@inline
def _next(rng: Rng) -> int:
    number = rng.ahead
    start_stream(rng, wrapping_add(rng.key, _STEP))
    return number


def shuffle(items: Row[int], start: int, stop: int, rng: Rng) -> None:
    """Put `items[start:stop]` in a uniformly random order."""
    # The key stays in a local: a store to `items` would make the compiler reload it every time.
    key = rng.key
    for last in range(stop - 1, start, -1):
        key = wrapping_add(key, _STEP)
        other = start + (_shift_down(_mix(key), 32) * (last + 1 - start) >> 32)
        items[last], items[other] = items[other], items[last]
    start_stream(rng, key)
