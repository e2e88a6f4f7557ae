"""The kernel of `whatif`: fork the game at a decision, force each alternative, and play on.

A fork keeps the deal, the strategies and their random streams, so only the forced choice differs.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from simulate.compiler.kernel import Kernel, load_kernel
from simulate.compiler.memory import clear, copy_into, reader
from simulate.compiler.reach import reach
from simulate.core.bits import count, has, only
from simulate.core.cases import MAX_ALTERNATIVES, Cases, Question
from simulate.core.game import MAX_SEATS, OVER, WHOLE_WIN, Counts, Game
from simulate.core.records import INT64, Record, Repeated, Row, array, pointer
from simulate.core.rng import Rng, start_stream, subkey, wrapping_add
from simulate.core.worlds import worlds_of
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.match import Match
from simulate.engine.table import GROUPS, Table, begin_deal, fork_key, game_key, take_seats

# What a cell sums: the alternative minus the reference, and minus the game as it was played.
CASES, SHARE, SCORE, SHARE_OVER_PLAYED, SCORE_OVER_PLAYED, SUMS = range(6)


class Ending(Record):
    share: int
    score: int


class Forks(Record):
    first_deal: int
    deals: int
    cells: Row[Row[int]] = pointer(Repeated(Repeated(INT64, SUMS), 0))  # [group, cell]
    saved_state: int  # an address
    saved_streams: Row[Rng] = array(Rng, MAX_SEATS)
    cases: Cases
    played: Row[Ending] = array(Ending, MAX_SEATS)
    endings: Row[Ending] = array(Ending, MAX_ALTERNATIVES)


def _fork_loop(game: Game, question: Question) -> Callable[[int, int], int]:
    table_at, forks_at = reader(Table, True), reader(Forks, True)
    rules_at, state_at = reader(game.rules, True), reader(game.state, True)
    deal, is_legal, apply, score = game.deal, game.is_legal, game.apply, game.score
    winners, cell_count = worlds_of(game).winners, question.cells
    list_cases, force = question.cases, question.force

    def decide(table: Table, state: Any) -> bool:
        table.action = table.policies[state.seat](state, table.streams[state.seat])
        return is_legal(state, table.action)

    def play_on(table: Table, state: Any) -> bool:
        while state.phase != OVER:
            if not decide(table, state):
                return False
            apply(state, table.action)
            table.step += 1
        return True

    def note(ending: Ending, state: Any, seat: int) -> None:
        ending.share = WHOLE_WIN // count(winners(state)) * has(winners(state), seat)
        ending.score = score(state, seat)

    def explore(table: Table, forks: Forks, state: Any) -> bool:
        saved, cases = state_at(forks.saved_state), forks.cases
        seat, step, action, key = state.seat, table.step, table.action, fork_key(table)
        copy_into(saved, state)
        forks.saved_streams = table.streams
        tried = only(-1)
        for index in range(cases.size):
            for alternative in (cases.alternative[index], cases.reference[index]):
                if has(tried, alternative):
                    continue
                tried |= only(alternative)
                start_stream(table.chance, key)
                force(state, alternative, table.chance)
                if not play_on(table, state):
                    return False
                note(forks.endings[alternative], state, seat)
                copy_into(state, saved)
                table.streams, table.step, table.action = forks.saved_streams, step, action
            forced, other = (
                forks.endings[cases.alternative[index]],
                forks.endings[cases.reference[index]],
            )
            sums = forks.cells[(table.deal & GROUPS - 1) * cell_count + cases.cell[index]]
            sums[CASES] += 1
            sums[SHARE] += forced.share - other.share
            sums[SCORE] += forced.score - other.score
            sums[SHARE_OVER_PLAYED] += forced.share - forks.played[seat].share
            sums[SCORE_OVER_PLAYED] += forced.score - forks.played[seat].score
        return True

    def study_game(table: Table, forks: Forks, state: Any, rotation: int) -> bool:
        """Play the game once as it goes, and once more with forks."""
        take_seats(table, rotation)
        copy_into(state, state_at(table.dealt))
        if not play_on(table, state):
            return False
        digest = game_key(table)
        for seat in range(table.players):
            note(forks.played[seat], state, seat)
            digest = subkey(digest, forks.played[seat].score)
        table.digest = wrapping_add(table.digest, digest)
        table.decisions += table.step
        take_seats(table, rotation)
        copy_into(state, state_at(table.dealt))
        while state.phase != OVER:
            # The strategy answers first, so that forcing its own choice changes nothing.
            if not decide(table, state):
                return False
            forks.cases.size = 0
            list_cases(state, forks.cases)
            if forks.cases.size and not explore(table, forks, state):
                return False
            apply(state, table.action)
            table.step += 1
        return True

    def study_deals(table_address: int, forks_address: int) -> int:
        table, forks = table_at(table_address), forks_at(forks_address)
        for index in range(forks.deals):
            begin_deal(table, forks.first_deal + index)
            clear(state_at(table.dealt))
            deal(state_at(table.dealt), rules_at(table.rules), table.chance)
            for rotation in range(table.rotations):
                if not study_game(table, forks, state_at(table.state), rotation):
                    return ILLEGAL
        return DONE

    return study_deals


@cache
def fork_kernel(game: Game, question: Question) -> Kernel:
    entry = _fork_loop(game, question)
    return load_kernel(entry, reach(entry))


def play_forks(match: Match, question: Question, start: int, stop: int) -> tuple[Counts, Table]:
    """The sums as [group, cell, sum], and the table with its digest and decisions."""
    game = match.setup.game
    cells, saved = np.zeros((GROUPS, question.cells, SUMS), np.int64), game.state()
    forks = Forks(first_deal=start, deals=stop - start, cells=cells, saved_state=saved._address)
    return cells, match.call_kernel(fork_kernel(game, question).call, forks).table
