"""Sets of cards, squares or seats as bit masks. Each function is safe for any argument."""

from collections.abc import Iterator

from simulate.compiler import instructions
from simulate.compiler.functions import native

_ALL = 2**128 - 1


@native(instructions.count)
def count(members: int) -> int:
    """How many members the set has."""
    return int(members).bit_count()


@native(instructions.has)
def has(members: int, member: int) -> bool:
    """Whether `member` is in the set."""
    return 0 <= member < 128 and bool(members >> int(member) & 1)


@native(instructions.lowest)
def lowest(members: int) -> int:
    """The smallest member, or -1 if there is none."""
    return int(members & -members).bit_length() - 1


@native(instructions.highest)
def highest(members: int) -> int:
    """The largest member, or -1 if there is none."""
    return int(members).bit_length() - 1


@native(instructions.nth)
def nth(members: int, rank: int) -> int:
    """The member with `rank` smaller ones, or -1 if there is none."""
    if not 0 <= rank < count(members):
        return -1
    for _ in range(rank):
        members &= members - 1
    return lowest(members)


@native(instructions.each)
def each(members: int) -> Iterator[int]:
    """The members, smallest first."""
    members = int(members) & _ALL
    while members:
        yield lowest(members)
        members &= members - 1


@native(instructions.only)
def only(member: int) -> int:
    """The 128-bit set of this one member; empty for -1."""
    return 1 << int(member) if 0 <= member < 128 else 0
