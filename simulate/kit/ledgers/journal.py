"""What happens to the zones in one step, written down as it happens.

An entry has the true cards and indexes. `following` hands on only what each seat has seen of them.
"""

from typing import Any

from simulate.core.addresses import address_of, clear_bytes, ints_at, reader, room_of, shorts_at
from simulate.core.header import MAX_SEATS, ViewHeader
from simulate.core.marks import inline, rarely

# What an entry is of. Its ZONE gives up cards to its OTHER, unless it says otherwise here.
MOVE = 0  # the CARD, by name
POP = 1  # the card at the index VALUE
DEAL = 2  # the top card, VALUE times
MOVE_ALL, SWAP = 3, 4
ADD = 5  # the CARD comes from outside, to the index VALUE or else on top
MIX = 6  # the zone is shuffled or sorted
SHOW = 7  # to the seat OTHER: the CARD is at the index VALUE, or else somewhere in the zone
RULE_OUT = 8  # the bits in CARD, of the word OTHER, at the index VALUE or else in the whole zone
SECRET_BRANCH = 9  # the rules come to a branch that hangs on a secret; VALUE is the deciding seat
LOSE_TRACK, NOTHING = 10, 11
ANYWHERE = -1
EVERYBODY = MAX_SEATS  # in place of a seat

KIND, DECK, ZONE, OTHER, VALUE, CARD, SITE, ENTRY_SIZE = range(8)  # the numbers of an entry
COUNT, ROOM, HEEDS_LACKS, HEADER_SIZE = range(4)  # those before the entries

# After its last place a zone has a tag, by which its methods find the state and its journal.
TAG_LOW, TAG_HIGH, TAG_DECK, TAG_ZONE, TAG_SIZE = range(5)
_TAG_UNIT = 2**14
_header_at = reader(ViewHeader)


def tag_for(offset: int, deck: int, zone: int) -> tuple[int, ...]:
    return offset % _TAG_UNIT, offset // _TAG_UNIT, deck, zone


@inline
def tag_of(zone: Any) -> Any:
    return shorts_at(address_of(zone) + 2 * (1 + room_of(zone)))


@inline
def journal_of(zone: Any) -> int:
    """Its address, or 0 if nothing is being written down. A zone outside a state has no tag."""
    tag = tag_of(zone)
    offset = tag[TAG_LOW] + _TAG_UNIT * tag[TAG_HIGH]
    return journal_at(address_of(zone) - offset) if offset else 0


@inline
def journal_at(state: int) -> int:
    offset = _header_at(state)._journal
    return state + offset if offset else 0


@inline
def heeds_lacks(zone: Any) -> bool:
    journal = journal_of(zone)
    return journal != 0 and ints_at(journal)[HEEDS_LACKS] != 0


@inline
def entry_at(journal: int, index: int) -> Any:
    return ints_at(journal + 4 * (HEADER_SIZE + index * ENTRY_SIZE))


@rarely
def write(
    journal: int, kind: int, deck: int, zone: int, other: int, value: int, card: int, site: int
) -> None:
    """A full journal only counts on."""
    head = ints_at(journal)
    if head[COUNT] < head[ROOM]:
        entry = entry_at(journal, head[COUNT])
        entry[KIND], entry[DECK], entry[ZONE], entry[OTHER] = kind, deck, zone, other
        entry[VALUE], entry[CARD], entry[SITE] = value, card, site
    head[COUNT] = min(head[COUNT], head[ROOM]) + 1


def clear(journal: int) -> None:
    """So that two states with the same position have the same bytes."""
    head = ints_at(journal)
    clear_bytes(journal, 4 * (HEADER_SIZE + min(head[COUNT], head[ROOM]) * ENTRY_SIZE))


@inline
def note(zone: Any, kind: int, other: int, value: int, card: int, site: int) -> None:
    journal = journal_of(zone)
    if journal:
        tag = tag_of(zone)
        write(journal, kind, tag[TAG_DECK], tag[TAG_ZONE], other, value, card, site)


@inline
def note_secret_branch(state: Any, site: int) -> None:
    journal = journal_at(address_of(state))
    if journal:
        write(journal, SECRET_BRANCH, 0, 0, 0, state.seat, 0, site)
