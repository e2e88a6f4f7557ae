"""Forking a game at the cases of a question, and summing each comparison in its cell."""

from functools import cache
from typing import Any

import numpy as np

from simulate.compiler.convention import Kernel
from simulate.core.addresses import copy_into
from simulate.core.cases import MAX_ALTERNATIVES, NO_ALTERNATIVE, Cases, Question
from simulate.core.game import GameSpec, Tallies
from simulate.core.kinds import INT64, Repeated, array, pointer
from simulate.core.records import Record, Row
from simulate.core.rng import subkey
from simulate.core.stepping import stepper_of
from simulate.engine.forks import Ending, Forker, Forks, as_played, fork_kernel, run_forks
from simulate.engine.match import Match
from simulate.engine.table import (
    GROUPS,
    Table,
    ask_mover,
    count_step,
    dealer_for,
    fork_key,
    game_key,
    group_of,
)

# What a cell sums: the alternative minus the reference, and minus the game as it was played.
CASES, SHARE, SCORE, SHARE_OVER_PLAYED, SCORE_OVER_PLAYED, SUMS = range(6)


class _Tried(Record):
    alternative: int
    is_known: bool
    ending: Ending


class _Comparisons(Forks):
    cells: Row[Row[int]] = pointer(Repeated(Repeated(INT64, SUMS), 0))  # [group, cell]
    compared: Row[Row[int]] = pointer(Repeated(Repeated(INT64, 2), 0))  # [action, first or second]
    cases: Cases
    tried_count: int
    tried: Row[_Tried] = array(_Tried, 2 * MAX_ALTERNATIVES + 1)


@cache
def question_kernel(game: GameSpec, question: Question) -> Kernel:
    (_, start_game), play_on = dealer_for(game), stepper_of(game).play_on
    forker, play = Forker(game, question.force), as_played(game, count_step, _digest)
    save, fork = forker.save, forker.fork
    list_cases, cell_count, notes_actions = question.cases, question.cells, question.notes_actions

    def compare(table: Table, forks: _Comparisons, played: Ending) -> bool:
        save(table, forks)
        cases, forks.tried_count = forks.cases, 0
        unforced = _tried(forks, cases.as_chosen)
        copy_into(unforced.ending, played)
        unforced.is_known = True
        for index in range(cases.size):
            forced = _tried(forks, cases.alternative[index])
            reference = _tried(forks, cases.reference[index])
            for side in (forced, reference):
                if not (side.is_known or fork(table, forks, side.alternative, side.ending)):
                    return False
                side.is_known = True
            if notes_actions:  # both have been played by now, so they are legal
                forks.compared[forced.alternative][0] += 1
                forks.compared[reference.alternative][1] += 1
            sums = forks.cells[group_of(table) * cell_count + cases.cell[index]]
            _add_case(sums, forced.ending, reference.ending, played)
        return True

    def ask(context: tuple[Table, _Comparisons], state: Any, action: int) -> bool:
        """The strategy has answered first, so that forcing its own choice changes nothing."""
        table, forks = context
        forks.cases.size, forks.cases.chosen, forks.cases.key = 0, action, fork_key(table)
        forks.cases.as_chosen = NO_ALTERNATIVE
        list_cases(state, forks.cases)
        if forks.cases.size and not compare(table, forks, forks.played[state.seat]):
            return False
        table.step += 1
        return True

    def study(table: Table, forks: _Comparisons, rotation: int) -> bool:
        return play(table, forks, rotation) and play_on(
            start_game(table, rotation), ask_mover, ask, (table, forks)
        )

    return fork_kernel(game, _Comparisons, study)


def _digest(table: Table, forks: Forks) -> int:
    digest = game_key(table)
    for seat in range(table.players):
        digest = subkey(digest, forks.played[seat].score)
    return digest


def _tried(forks: _Comparisons, alternative: int) -> _Tried:
    """Each alternative is played out once at a decision, however many cases it is in."""
    for index in range(forks.tried_count):
        if forks.tried[index].alternative == alternative:
            return forks.tried[index]
    tried = forks.tried[forks.tried_count]
    tried.alternative, tried.is_known = alternative, False
    forks.tried_count += 1
    return tried


def _add_case(sums: Row[int], forced: Ending, reference: Ending, played: Ending) -> None:
    sums[CASES] += 1
    sums[SHARE] += forced.share - reference.share
    sums[SCORE] += forced.score - reference.score
    sums[SHARE_OVER_PLAYED] += forced.share - played.share
    sums[SCORE_OVER_PLAYED] += forced.score - played.score


def play_cases(match: Match, question: Question, start: int, stop: int) -> tuple[Tallies, Table]:
    """The `cells` as [group, cell, sum], and the table with its digest and decisions."""
    game = match.setup.game
    tallies = {"cells": np.zeros((GROUPS, question.cells, SUMS), np.int64)}
    if question.notes_actions:
        tallies["compared"] = np.zeros((game.actions.size, 2), np.int64)
    kernel = question_kernel(game, question)
    return tallies, run_forks(match, kernel, _Comparisons(**tallies), start, stop)
