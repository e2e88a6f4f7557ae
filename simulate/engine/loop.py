"""The compiled loop that plays a range of deals and writes down how each game went."""

from collections.abc import Callable
from functools import cache
from typing import Any

from simulate.compiler.memory import clear, copy_into, reader
from simulate.core.bits import count, has
from simulate.core.game import MAX_SEATS, MAX_TURNS, OVER, WHOLE_WIN, Game
from simulate.core.records import INT8, INT16, Record, Repeated, Row, array, pointer
from simulate.core.rng import subkey, wrapping_add
from simulate.core.worlds import worlds_of
from simulate.engine.table import GROUPS, Table, begin_deal, game_key, take_seats

DONE, ILLEGAL = 0, 1
STAGES = 10  # the lead is noted at each tenth of a game's turns
# The planes of `Output.seats`. A game's own columns follow them.
SEAT_SCORE, SEAT_SHARE, SLOT_SCORE, SLOT_SHARE, SEAT_SLOT, PLANES = range(6)
_NUMBERS = Repeated(INT16, 0)


class Output(Record):
    """Arrays have the deal as their last axis, so that NumPy sums over the others quickly."""

    first_deal: int
    deals: int
    first_rotation: int
    rotations: int
    columns: int  # how many of the game's own columns to write
    followed: int  # in how many of the deals, from the first, to note the lead
    seats: Row[int] = pointer(_NUMBERS)  # [plane, rotation, seat or slot, deal]
    turns: Row[int] = pointer(_NUMBERS)  # [rotation, deal]
    leaders: Row[int] = pointer(_NUMBERS)  # [stage, rotation, followed deal]: a set of slots
    game_tallies: int  # the address of [group]
    seat_tallies: int  # the address of [group, slot]
    leaders_by_turn: Row[int] = array(INT8, MAX_TURNS)


@cache
def play_loop(game: Game) -> Callable[[int, int], int]:
    """The kernel `(table address, output address) -> DONE or ILLEGAL` for this game."""
    table_at, output_at = reader(Table, True), reader(Output, True)
    rules_at, state_at = reader(game.rules, True), reader(game.state, True)
    notes_at = reader(game.metrics.notes, True)
    deal, is_legal, apply = game.deal, game.is_legal, game.apply
    observe, standing = game.metrics.observe, game.standing
    write_down, game_tally = _result_writer(game), _tally_finder(game)

    def leading_slots(table: Table, state: Any) -> int:
        best, slots = -(2**62), 0
        for seat in range(table.players):
            value = standing(state, seat)
            slots = slots * (value <= best) | (value >= best) << table.slots[seat]
            best = max(best, value)
        return slots

    def play_game(table: Table, output: Output, state: Any, notes: Any, follow: bool) -> int:
        tally = game_tally(table, output)
        noted = 0 if follow else MAX_TURNS
        while state.phase != OVER:
            if state.turn > noted:
                output.leaders_by_turn[noted] = leading_slots(table, state)
                noted += 1
            seat = state.seat
            action = table.policies[seat](state, table.streams[seat])
            if not is_legal(state, action):
                table.action = action
                return ILLEGAL
            observe(notes, tally, state, action)
            apply(state, action)
            table.step += 1
        return DONE

    def play_deals(table_address: int, output_address: int) -> int:
        table, output = table_at(table_address), output_at(output_address)
        dealt, state, notes = state_at(table.dealt), state_at(table.state), notes_at(table.notes)
        for index in range(output.deals):
            begin_deal(table, output.first_deal + index)
            clear(dealt)
            deal(dealt, rules_at(table.rules), table.chance)
            for rotation in range(output.rotations):
                take_seats(table, output.first_rotation + rotation)
                copy_into(state, dealt)
                clear(notes)
                if play_game(table, output, state, notes, index < output.followed) == ILLEGAL:
                    return ILLEGAL
                write_down(table, output, state, rotation, index)
        return DONE

    return play_deals


@cache
def _tally_finder(game: Game) -> Callable[[Table, Output], Any]:
    tally_at, size = reader(game.metrics.game_tally, True), game.metrics.game_tally.dtype.itemsize
    return lambda table, output: tally_at(output.game_tallies + (table.deal & GROUPS - 1) * size)


def _result_writer(game: Game) -> Callable[[Table, Output, Any, int, int], None]:
    metrics, score, winners_of = game.metrics, game.score, worlds_of(game).winners
    seat_tally_at, seat_size = reader(metrics.seat_tally, True), metrics.seat_tally.dtype.itemsize
    game_tally = _tally_finder(game)
    tally_game, tally_seat, column_value = metrics.tally_game, metrics.tally_seat, metrics.column

    def write_down(table: Table, output: Output, state: Any, rotation: int, index: int) -> None:
        group = table.deal & GROUPS - 1
        winners = winners_of(state)
        winning_share = WHOLE_WIN // count(winners)
        plane = output.rotations * table.players * output.deals
        start = rotation * table.players * output.deals + index
        digest = game_key(table)
        for seat in range(table.players):
            slot, points = table.slots[seat], score(state, seat)
            share = winning_share * has(winners, seat)
            by_seat, by_slot = start + seat * output.deals, start + slot * output.deals
            output.seats[SEAT_SCORE * plane + by_seat] = points
            output.seats[SEAT_SHARE * plane + by_seat] = share
            output.seats[SLOT_SCORE * plane + by_slot] = points
            output.seats[SLOT_SHARE * plane + by_slot] = share
            output.seats[SEAT_SLOT * plane + by_seat] = slot
            for column in range(output.columns):
                output.seats[(PLANES + column) * plane + by_seat] = column_value(
                    state, seat, column
                )
            tally = seat_tally_at(output.seat_tallies + (group * MAX_SEATS + slot) * seat_size)
            tally_seat(tally, state, seat, share)
            digest = subkey(digest, points)
        tally_game(game_tally(table, output), state, winners)
        output.turns[rotation * output.deals + index] = state.turn
        table.digest = wrapping_add(table.digest, digest)
        table.decisions += table.step
        if index < output.followed:
            for stage in range(STAGES):
                place = (stage * output.rotations + rotation) * output.followed + index
                output.leaders[place] = output.leaders_by_turn[state.turn * stage // STAGES]

    return write_down
