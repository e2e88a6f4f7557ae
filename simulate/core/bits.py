"""Sets of cards, squares or seats as bit masks. Each function is safe for any argument.

A set's members are its lowest 128 bits, so `~members` holds all the others up to 127.
"""

from collections.abc import Iterator

from simulate.core.marks import inline, primitive

_ALL = 2**128 - 1


class WideSet(int):
    """A number that compiled code holds in 128 bits, however small it is."""


@primitive("as wide")
def as_wide(members: int) -> int:
    """The same set in a signed 128-bit number, which is what compiled code holds."""
    return (int(members) + 2**127 & _ALL) - 2**127


@primitive("count")
def count(members: int) -> int:
    """How many members the set has."""
    return (int(members) & _ALL).bit_count()


@primitive("has")
def has(members: int, member: int) -> bool:
    """Whether `member` is in the set."""
    return 0 <= member < 128 and bool(int(members) >> int(member) & 1)


@primitive("lowest")
def lowest(members: int) -> int:
    """The smallest member, or -1 if there is none."""
    return (int(members) & -int(members) & _ALL).bit_length() - 1


@primitive("highest")
def highest(members: int) -> int:
    """The largest member, or -1 if there is none."""
    return (int(members) & _ALL).bit_length() - 1


@primitive("nth")
def nth(members: int, rank: int) -> int:
    """The member with `rank` smaller ones, or -1 if there is none."""
    for member in each(members):
        if rank == 0:
            return member
        rank -= 1
    return -1


@primitive("each")
def each(members: int) -> Iterator[int]:
    """The members, smallest first."""
    members = int(members) & _ALL
    while members:
        bit = members & -members
        yield bit.bit_length() - 1
        members ^= bit


@primitive("only")
def only(member: int) -> int:
    """The 128-bit set of this one member; empty for -1."""
    return as_wide(1 << int(member)) if 0 <= member < 128 else 0


@primitive("either")
def either(condition: bool, if_true: int, if_false: int) -> int:
    """As `if_true if condition else if_false`, but with no jump for the processor to mispredict."""
    return if_true if condition else if_false


@inline
def known_below(number: int, limit: int) -> int:
    """The same number, which is from 0 to below `limit`, a power of 2. Now the compiler knows."""
    return number & limit - 1


@inline
def with_leader(leaders: int, member: int, value: float, best: float) -> int:
    """A member with a better value replaces the set of leaders, and one with an equal joins it."""
    return either(value > best, 0, leaders) | either(value >= best, 1 << member, 0)
