"""The kernel of `advise` and `review`: make each move in the same sampled worlds, and play on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from simulate.compiler.convention import Kernel
from simulate.core.addresses import reader
from simulate.core.game import Counts, GameSpec
from simulate.core.kinds import INT64, Repeated, pointer
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import subkey
from simulate.core.stepping import stepper_of
from simulate.engine.game_loops import game_loop
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.match import Match
from simulate.engine.table import Table, ask_mover, count_game, count_step, dealer_for, game_key

OWN_CHOICE = -1  # whatever the strategy would play; it must come first among the moves
_NUMBERS = Repeated(INT64, 0)


class Trials(Record):
    first_world: int
    worlds: int
    move_count: int
    moves: Row[int] = pointer(_NUMBERS)
    shares: Row[int] = pointer(_NUMBERS)  # this and the next are [move, world, seat]
    scores: Row[int] = pointer(_NUMBERS)


@dataclass(frozen=True)
class Endings:
    """As [move, world, seat]. A share counts in parts of `whole_win`."""

    shares: Counts
    scores: Counts
    table: Table


@inline
def _given(context: tuple[Table], state: Any) -> int:
    return context[0].action


def _trial_entry(game: GameSpec) -> Callable[[int, int], int]:
    table_at, trials_at = reader(Table, True), reader(Trials, True)
    (deal, start_game), stepper = dealer_for(game), stepper_of(game)
    step, play_on = stepper.step, stepper.play_on
    score, share, whole_win = game.rules.score, game.rules.share, game.whole_win

    def try_move(table: Table, trials: Trials, index: int, world: int) -> bool:
        """The strategy is asked in any case, so that forcing its own choice changes nothing."""
        state = start_game(table, 0)
        own, move = ask_mover((table,), state), trials.moves[index]
        first, place = world * table.players, (index * trials.worlds + world) * table.players
        if move == own and trials.moves[0] == OWN_CHOICE:
            for seat in range(table.players):
                trials.shares[place + seat] = trials.shares[first + seat]
                trials.scores[place + seat] = trials.scores[first + seat]
            return True
        table.action = own if move == OWN_CHOICE else move
        if not step(state, _given, count_step, (table,)):
            return False
        if not play_on(state, ask_mover, count_step, (table,)):
            return False
        digest = subkey(game_key(table), move)
        for seat in range(table.players):
            trials.shares[place + seat] = int(whole_win * share(state, seat) + 0.5)
            trials.scores[place + seat] = score(state, seat)
            digest = subkey(digest, trials.scores[place + seat])
        count_game(table, state, digest)
        return True

    def try_moves(table_address: int, trials_address: int) -> int:
        table, trials = table_at(table_address), trials_at(trials_address)
        for world in range(trials.worlds):
            deal(table, trials.first_world + world)
            for index in range(trials.move_count):
                if not try_move(table, trials, index, world):
                    return ILLEGAL
        return DONE

    return try_moves


@cache
def trial_loop(game: GameSpec) -> Kernel:
    return game_loop(game, _trial_entry(game))


def play_out(match: Match, moves: Sequence[int], start: int, stop: int) -> Endings:
    """The match starts at a position, so each of its deals is a sampled world."""
    shares, scores = np.zeros((2, len(moves), stop - start, match.setup.players), np.int64)
    trials = Trials(
        first_world=start,
        worlds=stop - start,
        move_count=len(moves),
        moves=np.array(moves, np.int64),
        shares=shares,
        scores=scores,
    )
    return Endings(shares, scores, match.call_kernel(trial_loop(match.setup.game), trials).table)
