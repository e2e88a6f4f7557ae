"""Who leads at each turn of a game of any length, in a fixed amount of room."""

from collections.abc import Callable
from typing import Any

from simulate.core.bits import either, with_leader
from simulate.core.game import GameSpec
from simulate.core.header import MAX_SEATS
from simulate.core.kinds import INT16, INT64, array
from simulate.core.marks import inline, primitive, rarely
from simulate.core.records import Record, Row
from simulate.engine.table import Table

STAGES = 10  # the lead is reported at each tenth of a game's turns
_ROOM = 512
_NEVER = 2**62


class Leaders(Record):
    _alias_group = "leaders"
    next_turn: int  # the next note is due once this turn has passed
    stride: int  # turns between two notes
    notes: int
    standings: Row[int] = array(INT64, MAX_SEATS)
    slots: Row[int] = array(INT16, _ROOM)  # each a set of slots


@inline
def follow(lead: Leaders, wanted: bool) -> None:
    """Begin a game."""
    lead.next_turn, lead.stride, lead.notes = either(wanted, 0, _NEVER), 1, 0


@inline
def leaders_at(lead: Leaders, turn: int) -> int:
    return lead.slots[max(min(turn // lead.stride, lead.notes - 1), 0)]


@primitive("nothing")
def _note_nothing(lead: Leaders, table: Table, state: Any) -> None:
    pass


def leader_noter(game: GameSpec) -> Callable[[Leaders, Table, Any], None]:
    standing = game.rules.standing
    if not standing:
        return _note_nothing

    @rarely
    def note_leaders(lead: Leaders, table: Table, state: Any) -> None:
        for seat in range(table.players):
            lead.standings[seat] = standing(state, seat)
        _add_note(lead, table)

    return note_leaders


def _add_note(lead: Leaders, table: Table) -> None:
    if lead.notes == _ROOM:  # keep every other note, and from now on take half as many
        for note in range(_ROOM // 2):
            lead.slots[note] = lead.slots[2 * note]
        lead.notes, lead.stride = _ROOM // 2, 2 * lead.stride
    best, slots = -_NEVER, 0
    for seat in range(table.players):
        value = lead.standings[seat]
        slots = with_leader(slots, table.slots[seat], value, best)
        best = max(best, value)
    lead.slots[lead.notes] = slots
    lead.notes += 1
    lead.next_turn += lead.stride
