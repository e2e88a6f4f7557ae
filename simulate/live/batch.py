"""The compiled loop that takes each of many games on to the caller's next decision.

The kernel has one working table and state. Each game is copied into them, played on, and copied out
again. So after a fault they hold the game that failed, as in any other kernel.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from simulate.core.addresses import clear_bytes, copy_into, reader
from simulate.core.bits import has
from simulate.core.game import Game
from simulate.core.kinds import BOOL, FLOAT32, INT64, Repeated, pointer
from simulate.core.marks import inline
from simulate.core.policy import NO_ACTION
from simulate.core.position import copy_position
from simulate.core.records import Record, Row
from simulate.core.stepping import stepper_of
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.table import Table, ask_mover, count_step, dealer_for
from simulate.learning.observations import observer_of

MAX_UNASKED_DEALS = 10_000  # in a row
NOTHING, REFUSED, NEVER_ASKED = range(3)  # what stopped a call, other than a fault
_NUMBERS, _FLAGS = Repeated(INT64, 0), Repeated(BOOL, 0)


class Batch(Record):
    games: int
    yours: int  # the set of slots that the caller plays
    is_moving: bool  # or else every game begins anew
    restarts: bool  # whether a finished game gives way to the next deal
    scratch: int  # the observer's address
    first_state: int  # the address of game 0 while it waits
    state_stride: int
    tables: Row[Table] = pointer(Repeated(Table, 0))
    next_deals: Row[int] = pointer(_NUMBERS)
    actions: Row[int] = pointer(_NUMBERS)
    trouble: int
    troubled_game: int
    # The arrays of a `Step`. All but the first are given as zeros.
    observations: int  # an address
    legal: Row[bool] = pointer(_FLAGS)
    seats: Row[int] = pointer(_NUMBERS)
    deals: Row[int] = pointer(_NUMBERS)
    rewards: Row[float] = pointer(Repeated(FLOAT32, 0))
    scores: Row[int] = pointer(_NUMBERS)
    done: Row[bool] = pointer(_FLAGS)
    truncated: Row[bool] = pointer(_FLAGS)


@inline
def state_address(batch: Batch, index: int) -> int:
    return batch.first_state + index * batch.state_stride


@inline
def _decide(context: tuple[Table, int], state: Any) -> int:
    table, given = context
    if given == NO_ACTION:
        return ask_mover(context, state)
    table.action = given
    return given


def _writers(game: Game) -> tuple[Callable[[Batch, int, Any], None], ...]:
    """For the end of a game, and for the decision that it waits at."""
    observer, score, payoff = observer_of(game), game.score, game.payoff
    observe, to_dense, row_size = observer.write, observer.to_dense, 4 * len(observer.names)
    count_legal, nth_legal, action_count = game.count_legal, game.nth_legal, len(game.actions)

    def write_result(batch: Batch, index: int, state: Any) -> None:
        batch.done[index], batch.truncated[index] = True, state._unfinished
        for seat in range(state.players):
            batch.rewards[index * state.players + seat] = payoff(state, seat)
            batch.scores[index * state.players + seat] = score(state, seat)

    def write_decision(batch: Batch, index: int, state: Any) -> None:
        row = batch.observations + index * row_size
        clear_bytes(row, row_size)
        batch.seats[index], batch.deals[index] = state.seat, batch.tables[index].deal
        if not state.over:
            observe(batch.scratch, state, row)
            for place in range(count_legal(state)):
                batch.legal[index * action_count + to_dense(state, nth_legal(state, place))] = True

    return write_result, write_decision


@cache
def batch_loop(game: Game) -> Callable[[int, int], int]:
    """The kernel `(table address, batch address) -> DONE or ILLEGAL` for this game."""
    table_at, batch_at, state_at = (
        reader(Table, True),
        reader(Batch, True),
        reader(game.state, True),
    )
    (deal, start_game), step, is_legal = dealer_for(game), stepper_of(game).step, game.is_legal
    write_result, write_decision = _writers(game)

    def play_until_asked(table: Table, batch: Batch, state: Any, given: int) -> bool:
        """Play the given action, if there is one. False if a strategy chooses an illegal one."""
        while not state.over:
            if given == NO_ACTION and has(batch.yours, table.slots[state.seat]):
                break
            if not step(state, _decide, count_step, (table, given)):
                return False
            given = NO_ACTION
        return True

    def begin_game(table: Table, batch: Batch, index: int) -> bool:
        """A deal that ends before the caller has had a decision is passed over."""
        for _ in range(MAX_UNASKED_DEALS):
            deal(table, batch.next_deals[index])
            batch.next_deals[index] += batch.games
            state = start_game(table, 0)
            if not play_until_asked(table, batch, state, NO_ACTION):
                return False
            if not state.over:
                return True
        batch.trouble = NEVER_ASKED
        return True

    def step_games(table_address: int, batch_address: int) -> int:
        table, batch = table_at(table_address), batch_at(batch_address)
        state, batch.trouble = state_at(table.state), NOTHING
        if batch.is_moving:  # check every action first, so that a refusal moves no game
            for index in range(batch.games):
                if not is_legal(state_at(state_address(batch, index)), batch.actions[index]):
                    batch.trouble, batch.troubled_game = REFUSED, index
                    return DONE
        for index in range(batch.games):
            waiting = state_at(state_address(batch, index))
            if batch.is_moving:
                copy_into(table, batch.tables[index])
                copy_position(state, waiting)
                if not play_until_asked(table, batch, state, batch.actions[index]):
                    return ILLEGAL
                if state.over:
                    write_result(batch, index, state)
            begins = not batch.is_moving or (state.over and batch.restarts)
            if begins and not begin_game(table, batch, index):
                return ILLEGAL
            if batch.trouble != NOTHING:
                break
            copy_into(batch.tables[index], table)
            copy_position(waiting, state)
            write_decision(batch, index, state)
        return DONE

    return step_games
