"""The kernel that counts choices, and forks games to see what they are worth.

A *row* is one action, or one kind of action. It is *open* at a decision where it is legal and
something outside it is too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from simulate.compiler.convention import Kernel
from simulate.core.addresses import address_of, alias, clear, copy_into, reader
from simulate.core.game import GameSpec
from simulate.core.kinds import FLOAT, INT64, Repeated, array, pointer
from simulate.core.marks import inline
from simulate.core.position import MAX_SEATS, copy_position
from simulate.core.records import Record, Row
from simulate.core.rng import Rng, start_stream, subkey
from simulate.core.stepping import stepper_of, unwatched
from simulate.engine.game_loops import game_loop
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.table import (
    GROUPS,
    Table,
    ask_mover,
    count_game,
    dealer_for,
    fork_key,
    game_key,
)

# What is summed for a row. EVEN is how often a random player would have chosen it, in EVEN_UNITs.
LEGAL, OPEN, CHOSEN, EVEN, PASSED_FORKS, PASSED_GAIN, CHOSEN_FORKS, CHOSEN_GAIN, SUMS = range(9)
# What is summed for all decisions.
DECISIONS, FORCED, PROBED, IDLE, COUNTS = range(5)
EVEN_UNIT = 2**16
WORLDS, MOST_PROBED_ACTIONS = 32, 6


class Survey(Record):
    first_deal: int
    deals: int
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
    world: int  # this and the next are addresses of states to play on
    saved: int
    luck: Rng
    streams: Row[Rng] = array(Rng, MAX_SEATS)
    played: Row[int] = array(INT64, MAX_SEATS)  # each seat's result in the game as it went
    has_failed: bool


@inline
def _sums_of(table: Table, survey: Survey, row: int) -> Row[int]:
    return survey.sums[(table.deal & (GROUPS - 1)) * survey.rows + row]


def _counter(game: GameSpec) -> Callable[[Table, Survey, Any, int], None]:
    count_legal, nth_legal = game.actions.count_legal, game.actions.nth_legal

    def count_row(sums: Row[int], members: int, legal: int, is_chosen: bool) -> None:
        sums[LEGAL] += 1
        if members < legal:
            sums[OPEN] += 1
            sums[CHOSEN] += is_chosen
            sums[EVEN] += EVEN_UNIT * members // legal

    def count(table: Table, survey: Survey, state: Any, chosen: int) -> None:
        legal, counts = count_legal(state), survey.counts[table.deal & (GROUPS - 1)]
        counts[DECISIONS] += 1
        counts[FORCED] += legal == 1
        for index in range(legal):
            survey.members[survey.kind_of[nth_legal(state, index)]] += 1
        for index in range(legal):
            action = nth_legal(state, index)
            count_row(_sums_of(table, survey, action), 1, legal, action == chosen)
            kind = survey.kind_of[action]
            if survey.members[kind]:
                is_chosen = kind == survey.kind_of[chosen]
                count_row(_sums_of(table, survey, kind), survey.members[kind], legal, is_chosen)
                survey.members[kind] = 0

    return count


def _result_reader(game: GameSpec) -> Callable[[Survey, Any, int], int]:
    score, share, whole_win = game.rules.score, game.rules.share, game.whole_win

    def result_of(survey: Survey, state: Any, seat: int) -> int:
        return score(state, seat) if survey.by_score else int(whole_win * share(state, seat) + 0.5)

    return result_of


def _brancher(game: GameSpec) -> Callable[[Table, Survey, Any, int], int]:
    state_at, play_on, apply = reader(game.state, True), stepper_of(game).play_on, game.rules.apply
    result_of = _result_reader(game)

    def result_after(table: Table, survey: Survey, state: Any, action: int) -> int:
        """For the seat that decides. It leaves the players' random streams as they were."""
        seat, playing = state.seat, state_at(table.state)
        copy_position(state_at(survey.saved), playing)
        if address_of(state) != table.state:
            copy_position(playing, state)
        apply(playing, action)
        survey.has_failed = not play_on(playing, ask_mover, unwatched, (table,))
        if survey.has_failed:  # the position stays, for the error to show
            return 0
        result = result_of(survey, playing, seat)
        copy_position(playing, state_at(survey.saved))
        table.streams = survey.streams
        return result

    return result_after


def _forker(game: GameSpec, result_after: Any) -> Callable[[Table, Survey, Any, int], None]:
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
        gain = result_after(table, survey, state, action) - survey.played[state.seat]
        sums = _sums_of(table, survey, row)
        sums[CHOSEN_FORKS if is_chosen else PASSED_FORKS] += 1
        sums[CHOSEN_GAIN if is_chosen else PASSED_GAIN] += -gain if is_chosen else gain

    def fork(table: Table, survey: Survey, state: Any, chosen: int) -> None:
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

    return fork


@inline
def _keep_secrets(state: Any, rng: Rng, inference: float) -> None:
    pass


def _prober(game: GameSpec, result_after: Any) -> Callable[[Table, Survey, Any], bool]:
    count_legal, nth_legal, state_at = (
        game.actions.count_legal,
        game.actions.nth_legal,
        reader(game.state, True),
    )
    as_view, can_sample = alias(game.view, "a view", writable=False), not game.knowledge.unsampled
    deal_unseen = game.knowledge.deal_unseen if can_sample else _keep_secrets

    def is_idle(table: Table, survey: Survey, state: Any) -> bool:
        """Whether the legal actions lead to the same result, in each of many worlds."""
        world, legal = state_at(survey.world), count_legal(state)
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
                result = result_after(table, survey, world, action)
                if survey.has_failed or (index and result != usual):
                    return False
                usual = result
        return True

    return is_idle


def _survey_entry(game: GameSpec) -> Callable[[int, int], int]:
    table_at, survey_at = reader(Table, True), reader(Survey, True)
    (deal, start_game), play_on = dealer_for(game), stepper_of(game).play_on
    result_of, result_after, count = _result_reader(game), _brancher(game), _counter(game)
    fork, is_idle = _forker(game, result_after), _prober(game, result_after)
    count_legal = game.actions.count_legal

    def watch(context: tuple[Table, Survey, bool], state: Any, action: int) -> bool:
        table, survey, is_replay = context
        if not is_replay:
            count(table, survey, state, action)
        elif count_legal(state) > 1:
            start_stream(survey.luck, fork_key(table))
            survey.streams = table.streams
            fork(table, survey, state, action)
            if survey.luck.random() < survey.probe_rate and not survey.has_failed:
                survey.counts[table.deal & (GROUPS - 1)][PROBED] += 1
                survey.counts[table.deal & (GROUPS - 1)][IDLE] += is_idle(table, survey, state)
        table.step += 1
        return not survey.has_failed

    def survey_deals(table_address: int, survey_address: int) -> int:
        table, survey = table_at(table_address), survey_at(survey_address)
        for number in range(survey.first_deal, survey.first_deal + survey.deals):
            deal(table, number)
            state = start_game(table, 0)
            if not play_on(state, ask_mover, watch, (table, survey, False)):
                return ILLEGAL
            for seat in range(table.players):
                survey.played[seat] = result_of(survey, state, seat)
            count_game(table, state, subkey(game_key(table), survey.played[0]))
            if survey.forks and not play_on(
                start_game(table, 0), ask_mover, watch, (table, survey, True)
            ):
                return ILLEGAL
        return DONE

    return survey_deals


@cache
def survey_loop(game: GameSpec) -> Kernel:
    return game_loop(game, _survey_entry(game))
