"""The kernel of `whatif`: fork the game at a decision, force each alternative, and play on.

A fork keeps the deal, the strategies and their random streams, so only the forced choice differs.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from simulate.compiler.convention import Kernel
from simulate.core.addresses import reader
from simulate.core.cases import MAX_ALTERNATIVES, NO_ALTERNATIVE, Cases, Question
from simulate.core.game import GameSpec, Tallies
from simulate.core.kinds import INT64, Repeated, array, pointer
from simulate.core.position import MAX_SEATS, copy_position
from simulate.core.records import Record, Row
from simulate.core.rng import Rng, start_stream, subkey
from simulate.core.stepping import stepper_of
from simulate.engine.game_loops import game_loop
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.match import Match
from simulate.engine.table import (
    GROUPS,
    Table,
    ask_mover,
    count_game,
    count_step,
    dealer_for,
    fork_key,
    game_key,
    group_of,
)

# What a cell sums: the alternative minus the reference, and minus the game as it was played.
CASES, SHARE, SCORE, SHARE_OVER_PLAYED, SCORE_OVER_PLAYED, SUMS = range(6)


class Ending(Record):
    alternative: int
    is_known: bool
    share: int
    score: int


class Forks(Record):
    first_deal: int
    deals: int
    cells: Row[Row[int]] = pointer(Repeated(Repeated(INT64, SUMS), 0))  # [group, cell]
    compared: Row[Row[int]] = pointer(Repeated(Repeated(INT64, 2), 0))  # [action, first or second]
    saved_state: int  # an address
    saved_streams: Row[Rng] = array(Rng, MAX_SEATS)
    cases: Cases
    played: Row[Ending] = array(Ending, MAX_SEATS)
    tried: int
    endings: Row[Ending] = array(Ending, 2 * MAX_ALTERNATIVES + 1)


def _fork_entry(game: GameSpec, question: Question) -> Callable[[int, int], int]:
    table_at, forks_at, state_at = (
        reader(Table, True),
        reader(Forks, True),
        reader(game.state, True),
    )
    (deal, start_game), play_on = dealer_for(game), stepper_of(game).play_on
    score, share, whole_win, cell_count = (
        game.rules.score,
        game.rules.share,
        game.whole_win,
        question.cells,
    )
    list_cases, force, notes_actions = question.cases, question.force, question.notes_actions

    def finish(table: Table, forks: Forks, state: Any) -> bool:
        return play_on(state, ask_mover, count_step, (table, forks))

    def note(ending: Ending, state: Any, seat: int) -> None:
        ending.share = int(whole_win * share(state, seat) + 0.5)
        ending.score, ending.is_known = score(state, seat), True

    def explore(table: Table, forks: Forks, state: Any) -> bool:
        saved, cases = state_at(forks.saved_state), forks.cases
        seat, step, action, key = state.seat, table.step, table.action, fork_key(table)
        copy_position(saved, state)
        forks.saved_streams = table.streams
        forks.tried = 0
        unforced, played = _ending_after(forks, cases.as_chosen), forks.played[seat]
        unforced.share, unforced.score, unforced.is_known = played.share, played.score, True
        for index in range(cases.size):
            for alternative in (cases.alternative[index], cases.reference[index]):
                if _ending_after(forks, alternative).is_known:
                    continue
                start_stream(table.chance, key)
                force(state, alternative, table.chance)
                if not finish(table, forks, state):
                    return False
                note(_ending_after(forks, alternative), state, seat)
                copy_position(state, saved)
                table.streams, table.step, table.action = forks.saved_streams, step, action
            if notes_actions:  # both have been played by now, so they are legal
                forks.compared[cases.alternative[index]][0] += 1
                forks.compared[cases.reference[index]][1] += 1
            sums = forks.cells[group_of(table) * cell_count + cases.cell[index]]
            forced = _ending_after(forks, cases.alternative[index])
            _add_case(sums, forced, _ending_after(forks, cases.reference[index]), played)
        return True

    def fork(context: tuple[Table, Forks], state: Any, action: int) -> bool:
        """The strategy has answered first, so that forcing its own choice changes nothing."""
        table, forks = context
        forks.cases.size, forks.cases.chosen, forks.cases.key = 0, action, fork_key(table)
        forks.cases.as_chosen = NO_ALTERNATIVE
        list_cases(state, forks.cases)
        if forks.cases.size and not explore(table, forks, state):
            return False
        table.step += 1
        return True

    def study_game(table: Table, forks: Forks, rotation: int) -> bool:
        """Play the game once as it goes, and once more with forks."""
        state = start_game(table, rotation)
        if not finish(table, forks, state):
            return False
        digest = game_key(table)
        for seat in range(table.players):
            note(forks.played[seat], state, seat)
            digest = subkey(digest, forks.played[seat].score)
        count_game(table, state, digest)
        return play_on(start_game(table, rotation), ask_mover, fork, (table, forks))

    def study_deals(table_address: int, forks_address: int) -> int:
        table, forks = table_at(table_address), forks_at(forks_address)
        for index in range(forks.deals):
            deal(table, forks.first_deal + index)
            for rotation in range(table.rotations):
                if not study_game(table, forks, rotation):
                    return ILLEGAL
        return DONE

    return study_deals


def _ending_after(forks: Forks, alternative: int) -> Ending:
    """Each alternative is played out once at a decision, however many cases it is in."""
    for index in range(forks.tried):
        if forks.endings[index].alternative == alternative:
            return forks.endings[index]
    ending = forks.endings[forks.tried]
    ending.alternative, ending.is_known = alternative, False
    forks.tried += 1
    return ending


def _add_case(sums: Row[int], forced: Ending, reference: Ending, played: Ending) -> None:
    sums[CASES] += 1
    sums[SHARE] += forced.share - reference.share
    sums[SCORE] += forced.score - reference.score
    sums[SHARE_OVER_PLAYED] += forced.share - played.share
    sums[SCORE_OVER_PLAYED] += forced.score - played.score


@cache
def fork_loop(game: GameSpec, question: Question) -> Kernel:
    return game_loop(game, _fork_entry(game, question))


def play_forks(match: Match, question: Question, start: int, stop: int) -> tuple[Tallies, Table]:
    """The `cells` as [group, cell, sum], and the table with its digest and decisions."""
    game = match.setup.game
    tallies, saved = (
        {"cells": np.zeros((GROUPS, question.cells, SUMS), np.int64)},
        match.new_state(),
    )
    if question.notes_actions:
        tallies["compared"] = np.zeros((game.actions.size, 2), np.int64)
    forks = Forks(first_deal=start, deals=stop - start, saved_state=saved._address, **tallies)
    return tallies, match.call_kernel(fork_loop(game, question), forks).table
