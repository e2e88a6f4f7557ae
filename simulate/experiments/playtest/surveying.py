"""Counting choices, and forking games to see what they are worth.

A *row* is one action, or one kind of action. It is *open* at a decision where it is legal and
something outside it is too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from simulate.compiler.convention import Kernel
from simulate.core.addresses import alias, clear, copy_into, reader
from simulate.core.game import GameSpec
from simulate.core.header import copy_position
from simulate.core.kinds import FLOAT, INT64, Repeated, pointer
from simulate.core.marks import inline
from simulate.core.records import Row
from simulate.core.rng import Rng, start_stream, subkey
from simulate.core.stepping import Watch, stepper_of
from simulate.engine.forks import Ending, Forker, Forks, as_played, fork_kernel
from simulate.engine.table import Table, ask_mover, dealer_for, fork_key, game_key, group_of

# What is summed for a row. EVEN is how often a random player would have chosen it, in EVEN_UNITs.
LEGAL, OPEN, CHOSEN, EVEN, PASSED_FORKS, PASSED_GAIN, CHOSEN_FORKS, CHOSEN_GAIN, SUMS = range(9)
# What is summed for all decisions.
DECISIONS, FORCED, PROBED, IDLE, COUNTS = range(5)
EVEN_UNIT = 2**16
WORLDS, MOST_PROBED_ACTIONS = 32, 6


class Survey(Forks):
    rows: int
    by_score: bool
    forks: bool  # or else it only counts
    probe_rate: float
    kind_of: Row[int] = pointer(Repeated(INT64, 0))  # the row of each action's kind
    members: Row[int] = pointer(Repeated(INT64, 0))  # by row: how many are legal now
    # The chance of a fork, by row, where it was passed over and where it was chosen
    rates: Row[Row[float]] = pointer(Repeated(Repeated(FLOAT, 2), 0))
    sums: Row[Row[int]] = pointer(Repeated(Repeated(INT64, SUMS), 0))  # [group, row]
    counts: Row[Row[int]] = pointer(Repeated(Repeated(INT64, COUNTS), 0))  # by group
    # By row: how often it was open and chosen at a game's last decision, and won the game
    winning: Row[int] = pointer(Repeated(INT64, 0))
    last_seat: int  # this and the next two are of the latest decision
    last_action: int  # this and the next are rows, or -1 if that was not open
    last_kind: int
    world: int  # the address of a state to sample into
    luck: Rng
    ending: Ending  # of the latest fork
    has_failed: bool


@inline
def _sums_of(table: Table, survey: Survey, row: int) -> Row[int]:
    return survey.sums[group_of(table) * survey.rows + row]


@inline
def _result(survey: Survey, ending: Ending) -> int:
    return ending.score if survey.by_score else ending.share


def _digest(table: Table, survey: Survey) -> int:
    return subkey(game_key(table), _result(survey, survey.played[0]))


def _counter(game: GameSpec) -> Watch:
    count_legal, nth_legal = game.actions.count_legal, game.actions.nth_legal

    def count_row(sums: Row[int], members: int, legal: int, is_chosen: bool) -> None:
        sums[LEGAL] += 1
        if members < legal:
            sums[OPEN] += 1
            sums[CHOSEN] += is_chosen
            sums[EVEN] += EVEN_UNIT * members // legal

    def count(context: tuple[Table, Survey], state: Any, chosen: int) -> bool:
        table, survey = context
        legal, counts = count_legal(state), survey.counts[group_of(table)]
        counts[DECISIONS] += 1
        counts[FORCED] += legal == 1
        for index in range(legal):
            survey.members[survey.kind_of[nth_legal(state, index)]] += 1
        chosen_kind, survey.last_seat = survey.kind_of[chosen], state.seat
        survey.last_action = chosen if legal > 1 else -1
        survey.last_kind = chosen_kind if survey.members[chosen_kind] < legal else -1
        for index in range(legal):
            action = nth_legal(state, index)
            count_row(_sums_of(table, survey, action), 1, legal, action == chosen)
            kind = survey.kind_of[action]
            if survey.members[kind]:
                is_chosen = kind == chosen_kind
                count_row(_sums_of(table, survey, kind), survey.members[kind], legal, is_chosen)
                survey.members[kind] = 0
        table.step += 1
        return True

    return count


def _row_forker(game: GameSpec, forker: Forker) -> Callable[[Table, Survey, Any, int], None]:
    save, fork = forker.save, forker.fork
    count_legal, nth_legal = game.actions.count_legal, game.actions.nth_legal

    def other_side(survey: Survey, state: Any, row: int, wants_member: bool) -> int:
        """A legal action at random, from inside the row or from outside it; -1 if there is none."""
        found, seen = -1, 0
        for index in range(count_legal(state)):
            action = nth_legal(state, index)
            if (action == row or survey.kind_of[action] == row) == wants_member:
                seen += 1
                found = action if survey.luck.below(seen) == 0 else found
        return found

    def fork_row(table: Table, survey: Survey, state: Any, row: int, is_chosen: bool) -> None:
        if survey.luck.random() >= survey.rates[row][int(is_chosen)] or survey.has_failed:
            return
        action = other_side(survey, state, row, not is_chosen)
        if action < 0:
            return
        save(table, survey)
        survey.has_failed = not fork(table, survey, action, survey.ending)
        gain = _result(survey, survey.ending) - _result(survey, survey.played[state.seat])
        sums = _sums_of(table, survey, row)
        sums[CHOSEN_FORKS if is_chosen else PASSED_FORKS] += 1
        sums[CHOSEN_GAIN if is_chosen else PASSED_GAIN] += -gain if is_chosen else gain

    def fork_rows(table: Table, survey: Survey, state: Any, chosen: int) -> None:
        for index in range(count_legal(state)):
            if survey.has_failed:
                return
            action = nth_legal(state, index)
            fork_row(table, survey, state, action, action == chosen)
            kind = survey.kind_of[action]
            if not survey.members[kind]:
                survey.members[kind] = 1
                fork_row(table, survey, state, kind, kind == survey.kind_of[chosen])
        for index in range(count_legal(state)):
            survey.members[survey.kind_of[nth_legal(state, index)]] = 0

    return fork_rows


@inline
def _keep_secrets(state: Any, rng: Rng, inference: float) -> None:
    pass


def _prober(game: GameSpec, forker: Forker) -> Callable[[Table, Survey, Any], bool]:
    count_legal, nth_legal = game.actions.count_legal, game.actions.nth_legal
    state_at, save, fork = reader(game.state, True), forker.save, forker.fork
    as_view, can_sample = alias(game.view, "a view", writable=False), not game.knowledge.unsampled
    deal_unseen = game.knowledge.deal_unseen if can_sample else _keep_secrets

    def is_idle(table: Table, survey: Survey, state: Any) -> bool:
        """Whether the legal actions lead to the same result, in each of many worlds."""
        world, legal = state_at(survey.world), count_legal(state)
        save(table, survey)
        for _ in range(WORLDS):
            copy_position(world, state)
            if can_sample:
                clear(world)
                copy_into(world, as_view(state))
            deal_unseen(world, survey.luck, 0.0)
            key, first, usual = survey.luck.below(2**31), survey.luck.below(legal), 0
            for index in range(min(legal, MOST_PROBED_ACTIONS)):
                for seat in range(state.players):
                    start_stream(table.streams[seat], subkey(key, seat))
                action = nth_legal(state, (first + index) % legal)
                copy_position(state, world)
                survey.has_failed = not fork(table, survey, action, survey.ending)
                result = _result(survey, survey.ending)
                if survey.has_failed or (index and result != usual):
                    return False
                usual = result
        return True

    return is_idle


@cache
def survey_kernel(game: GameSpec) -> Kernel:
    (_, start_game), play_on = dealer_for(game), stepper_of(game).play_on
    play, forker = as_played(game, _counter(game), _digest), Forker(game)
    fork_rows, is_idle = _row_forker(game, forker), _prober(game, forker)
    count_legal, whole_win = game.actions.count_legal, game.whole_win

    def count_winning_move(survey: Survey) -> None:
        if survey.last_action >= 0 and survey.played[survey.last_seat].share == whole_win:
            survey.winning[survey.last_action] += 1
            if survey.last_kind >= 0:
                survey.winning[survey.last_kind] += 1

    def watch(context: tuple[Table, Survey], state: Any, action: int) -> bool:
        table, survey = context
        if count_legal(state) > 1:
            start_stream(survey.luck, fork_key(table))
            fork_rows(table, survey, state, action)
            if survey.luck.random() < survey.probe_rate and not survey.has_failed:
                survey.counts[group_of(table)][PROBED] += 1
                survey.counts[group_of(table)][IDLE] += is_idle(table, survey, state)
        table.step += 1
        return not survey.has_failed

    def study(table: Table, survey: Survey, rotation: int) -> bool:
        survey.last_action = -1
        if not play(table, survey, rotation):
            return False
        count_winning_move(survey)
        return not survey.forks or play_on(
            start_game(table, rotation), ask_mover, watch, (table, survey)
        )

    return fork_kernel(game, Survey, study)
