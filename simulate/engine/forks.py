"""Forking a game: keep its position, force a move, play on to the end, and go back.

A fork keeps the deal, the strategies, their memories and their random streams. So only the forced
move differs, and the endings of a position's forks are paired.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.compiler.convention import Kernel
from simulate.core.addresses import copy_into, reader
from simulate.core.cases import Force, forcing
from simulate.core.game import Counts, GameSpec, Statistics
from simulate.core.header import MAX_SEATS, copy_position
from simulate.core.kinds import FLOAT, INT64, Repeated, array, pointer
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import Rng, start_stream, subkey
from simulate.core.stepping import Watch, stepper_of
from simulate.engine.game_loops import game_loop
from simulate.engine.loop import DONE, ILLEGAL, measure_writer
from simulate.engine.match import Match
from simulate.engine.table import (
    Table,
    ask_mover,
    count_game,
    count_step,
    dealer_for,
    fork_key,
    game_key,
)

OWN_CHOICE = -1  # whatever the strategy would play; it must come first among the moves
Study = Callable[[Table, Any, int], bool]  # (table, forks, rotation) -> whether all was legal


class Ending(Record):
    """Of one seat."""

    share: int  # in parts of `whole_win`
    score: int


class Forks(Record):
    """What any kernel that forks is given. Each adds its own fields."""

    first_deal: int
    deals: int
    saved_state: int  # an address
    saved_step: int
    saved_action: int
    saved_streams: Row[Rng] = array(Rng, MAX_SEATS)
    played: Row[Ending] = array(Ending, MAX_SEATS)  # of the game as it went without forks


class Forker:
    """The steps of a fork, for a kernel to call. They work on the table's own state."""

    def __init__(self, game: GameSpec, force: Force | None = None) -> None:
        state_at, play_on = reader(game.state, True), stepper_of(game).play_on
        score, share, whole_win = game.rules.score, game.rules.share, game.whole_win
        make_move = force or forcing(game.rules.apply)

        @inline
        def save(table: Table, forks: Forks) -> None:
            copy_position(state_at(forks.saved_state), state_at(table.state))
            forks.saved_streams = table.streams
            forks.saved_step, forks.saved_action = table.step, table.action

        @inline
        def restore(table: Table, forks: Forks) -> None:
            copy_position(state_at(table.state), state_at(forks.saved_state))
            table.streams = forks.saved_streams
            table.step, table.action = forks.saved_step, forks.saved_action

        def play_after(table: Table, move: int) -> bool:
            """False at an illegal action, where the state stays for the error to show."""
            state = state_at(table.state)
            start_stream(table.chance, fork_key(table))
            make_move(state, move, table.chance)
            table.step += 1
            return play_on(state, ask_mover, count_step, (table,))

        @inline
        def note(ending: Ending, state: Any, seat: int) -> None:
            ending.share = int(whole_win * share(state, seat) + 0.5)
            ending.score = score(state, seat)

        def fork(table: Table, forks: Forks, move: int, ending: Ending) -> bool:
            """Note the mover's ending after this move, and go back to the saved position."""
            if not play_after(table, move):
                return False
            note(ending, state_at(table.state), state_at(forks.saved_state).seat)
            restore(table, forks)
            return True

        self.save, self.restore, self.fork = save, restore, fork
        self.play_after, self.note = play_after, note


def fork_kernel(game: GameSpec, kind: type[Forks], study: Study) -> Kernel:
    table_at, forks_at, (deal, _) = reader(Table, True), reader(kind, True), dealer_for(game)

    def study_deals(table_address: int, forks_address: int) -> int:
        table, forks = table_at(table_address), forks_at(forks_address)
        for index in range(forks.deals):
            deal(table, forks.first_deal + index)
            for rotation in range(table.rotations):
                if not study(table, forks, rotation):
                    return ILLEGAL
        return DONE

    return game_loop(game, study_deals)


def run_forks(match: Match, kernel: Kernel, forks: Forks, start: int, stop: int) -> Table:
    """The table, with its digest and its count of decisions."""
    saved = match.new_state()
    forks.first_deal, forks.deals, forks.saved_state = start, stop - start, saved._address
    return match.call_kernel(kernel, forks).table


def as_played(game: GameSpec, watch: Watch, digest: Callable[[Table, Any], int]) -> Study:
    """Play a game as it goes, and keep its endings in `played` for its forks to be set against."""
    (_, start_game), play_on, note = dealer_for(game), stepper_of(game).play_on, Forker(game).note

    def play(table: Table, forks: Forks, rotation: int) -> bool:
        state = start_game(table, rotation)
        if not play_on(state, ask_mover, watch, (table, forks)):
            return False
        for seat in range(table.players):
            note(forks.played[seat], state, seat)
        count_game(table, state, digest(table, forks))
        return True

    return play


class _Trials(Forks):
    move_count: int
    moves: Row[int] = pointer(Repeated(INT64, 0))
    endings: Row[Ending] = pointer(Repeated(Ending, 0))  # [move, world, seat]
    needs_knowledge: bool  # whether any strategy reads what the seats know
    measures: bool  # whether to write the next
    measured: Row[float] = pointer(Repeated(FLOAT, 0))  # [measure, move, world], of the mover


def final_measures(game: GameSpec) -> list[str]:
    """The author's metrics, and then the game's own columns."""
    return [*(metric.name for metric in game.measures.metrics), *_statistics(game).columns]


def _statistics(game: GameSpec) -> Statistics:
    """As declared, since a game from a position tallies none."""
    return game.source.declaration.statistics


def _measurer(game: GameSpec) -> Callable[[Table, _Trials, Any, int, int], None]:
    write_metrics, first_column = measure_writer(game.measures.metrics), len(game.measures.metrics)
    column_value, columns = _statistics(game).column, len(_statistics(game).columns)

    def measure(table: Table, trials: _Trials, state: Any, seat: int, index: int) -> None:
        place = index * trials.deals + table.deal - trials.first_deal
        plane = trials.move_count * trials.deals
        write_metrics(state, seat, trials.measured, place, plane)
        for column in range(columns):
            value = column_value(state, seat, column)
            trials.measured[(first_column + column) * plane + place] = value

    return measure


@inline
def _ending_at(table: Table, trials: _Trials, index: int, seat: int) -> Ending:
    world = table.deal - trials.first_deal
    return trials.endings[(index * trials.deals + world) * table.players + seat]


@inline
def _spare_following(state: Any, trials: _Trials) -> None:
    """The ledgers have dealt this world. To keep them up would take most of a play-out's time."""
    state._is_followed = state._is_followed and trials.needs_knowledge


@inline
def _follow_as_before(state: Any, trials: _Trials) -> None:
    pass


@cache
def trial_kernel(game: GameSpec) -> Kernel:
    (_, start_game), forker, is_legal = dealer_for(game), Forker(game), game.actions.is_legal
    save, restore, play_after, note = forker.save, forker.restore, forker.play_after, forker.note
    measure = _measurer(game)
    spare_following = _spare_following if game.knowledge.can_be_spared else _follow_as_before

    def try_moves(table: Table, trials: _Trials, rotation: int) -> bool:
        """The strategy is asked in any case, so that forcing its own choice changes nothing."""
        state = start_game(table, rotation)
        spare_following(state, trials)
        own, mover = ask_mover((table,), state), state.seat
        save(table, trials)
        for index in range(trials.move_count):
            move = trials.moves[index]
            if move == own and trials.moves[0] == OWN_CHOICE and index:
                for seat in range(table.players):
                    known = _ending_at(table, trials, 0, seat)
                    copy_into(_ending_at(table, trials, index, seat), known)
                continue
            table.action = own if move == OWN_CHOICE else move
            if not (is_legal(state, table.action) and play_after(table, table.action)):
                return False
            digest = subkey(game_key(table), move)
            for seat in range(table.players):
                note(_ending_at(table, trials, index, seat), state, seat)
                digest = subkey(digest, _ending_at(table, trials, index, seat).score)
            if trials.measures:
                measure(table, trials, state, mover, index)
            count_game(table, state, digest)
            restore(table, trials)
        return True

    return fork_kernel(game, _Trials, try_moves)


@dataclass(frozen=True)
class Endings:
    """As [move, world, seat]."""

    shares: Counts
    scores: Counts
    table: Table
    measured: NDArray[np.float64]  # [measure, move, world], of the seat that moves, if asked for


def play_out(
    match: Match, moves: Sequence[int], start: int, stop: int, measures: bool = False
) -> Endings:
    """Fork at the position that the match starts from. Each of its deals is a sampled world."""
    endings = np.zeros((len(moves), stop - start, match.setup.players), Ending.dtype)
    count = len(final_measures(match.setup.game)) if measures else 0
    measured = np.full((count, len(moves), stop - start), np.nan)
    arrays = {"moves": np.array(moves, np.int64), "endings": endings, "measured": measured}
    trials = _Trials(move_count=len(moves), measures=measures, **arrays)
    trials.needs_knowledge = any(policy.needs_knowledge for policy in match.policies)
    table = run_forks(match, trial_kernel(match.setup.game), trials, start, stop)
    return Endings(endings["share"], endings["score"], table, measured)
