"""The kernel that follows each side's chance of winning, as a learned player estimates it.

A game is played twice: first to learn its length and its winners, and then to watch it. It is
watched from one seat, at that seat's decisions. Going from one seat's knowledge to another's would
make the chances swing where nothing has happened.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from simulate.compiler.convention import Kernel
from simulate.core.addresses import reader
from simulate.core.bits import count, has
from simulate.core.game import GameSpec
from simulate.core.header import MAX_SEATS
from simulate.core.kinds import FLOAT, INT64, Repeated, array, pointer
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rng import subkey
from simulate.core.stepping import stepper_of
from simulate.engine.game_loops import game_loop
from simulate.engine.loop import DONE, ILLEGAL
from simulate.engine.table import GROUPS, Table, ask_mover, count_game, dealer_for, game_key
from simulate.learning.predictor import wins_asker

SURE = 0.9  # a side with this chance has as good as won
CLEAR_LEAD = 0.05  # in chance, which a side needs over the leader to take the lead
STAGES, UNIT = 10, 1000


class Tally(Record):
    games: int
    lead_changes: int
    comebacks: int
    decided_at: int  # in thousandths of a game
    # The four after `followed` count over it, as an older run's first games lack them.
    followed: int
    foreseen: int  # games that were decided before their end
    foreseen_at: int  # `decided_at`, for those alone
    draws: int  # games whose win all sides share
    joint_wins: int  # games that several sides win, but not all
    decided: Row[int] = array(INT64, STAGES)  # this and the next three by tenths of the game
    winner_chance: Row[int] = array(INT64, STAGES)
    favourite_chance: Row[int] = array(INT64, STAGES)
    favourite_won: Row[int] = array(INT64, STAGES)


class Watch(Record):
    first_deal: int
    deals: int
    scratch: int  # an address
    together: bool  # the two sides are then winning and losing
    tallies: Row[Tally] = pointer(Repeated(Tally, 0))  # by group
    # Of the game in hand, which has been played once already:
    steps: int
    winners: int  # a set of sides
    sides: int
    chances: Row[float] = array(FLOAT, MAX_SEATS)  # by side
    leader: int
    stage: int  # the first that has not been noted
    sure_since: int  # the step from which a winner has been sure, or else the last
    was_behind: bool


@inline
def _favourite(watch: Watch) -> int:
    best = 0
    for side in range(watch.sides):
        best = side if watch.chances[side] > watch.chances[best] else best
    return best


def _winners_chance(watch: Watch) -> tuple[float, int]:
    """The summed chance of the sides that will win, and how many those are."""
    chance, sharing = 0.0, 0
    for side in range(watch.sides):
        if has(watch.winners, side):
            chance, sharing = chance + watch.chances[side], sharing + 1
    return chance, sharing


def _note_stages(watch: Watch, tally: Tally, step: int) -> None:
    """Those that begin before this step get the chances as they have been until now."""
    favourite, (chance, sharing) = _favourite(watch), _winners_chance(watch)
    while watch.stage < STAGES and watch.stage * watch.steps < step * STAGES:
        tally.decided[watch.stage] += watch.chances[favourite] >= SURE
        tally.winner_chance[watch.stage] += int(UNIT * chance / max(sharing, 1))
        tally.favourite_chance[watch.stage] += int(UNIT * watch.chances[favourite])
        tally.favourite_won[watch.stage] += UNIT * has(watch.winners, favourite) // max(sharing, 1)
        watch.stage += 1


def _take_chances(watch: Watch, wins: Row[float], seat: int, players: int) -> None:
    """Turn the network's estimates, which begin with `seat`, into a chance for each side."""
    if watch.together:
        watch.chances[0], watch.chances[1] = wins[0], 1 - wins[0]
        return
    watch.chances.fill(0.0)
    whole = 1e-9
    for after in range(players):
        whole += wins[after]
    for after in range(players):
        watch.chances[(seat + after) % players % watch.sides] += wins[after] / whole


def _follow(watch: Watch, tally: Tally, step: int) -> None:
    favourite, (chance, sharing) = _favourite(watch), _winners_chance(watch)
    if watch.leader < 0:
        is_clear = watch.chances[favourite] >= 1 / watch.sides + CLEAR_LEAD
        watch.leader = favourite if is_clear else -1
    elif watch.chances[favourite] >= watch.chances[watch.leader] + CLEAR_LEAD:
        watch.leader = favourite
        tally.lead_changes += 1
    is_sure = has(watch.winners, favourite) and watch.chances[favourite] >= SURE
    watch.sure_since = min(watch.sure_since, step) if is_sure else watch.steps
    watch.was_behind = watch.was_behind or (sharing == 1 and chance < 0.5 / watch.sides)


def _begin(watch: Watch, table: Table, winning_seats: int) -> None:
    watch.sides = 2 if watch.together else table.sides
    watch.steps = table.step
    watch.winners = winning_seats & ((1 << watch.sides) - 1)
    if watch.together:
        watch.winners = 1 if winning_seats else 2
    watch.chances.fill(1 / watch.sides)
    watch.leader, watch.stage, watch.sure_since, watch.was_behind = -1, 0, table.step, False


def _finish(watch: Watch, tally: Tally) -> None:
    _note_stages(watch, tally, watch.steps + 1)
    decided_at, sharing = UNIT * watch.sure_since // max(watch.steps, 1), count(watch.winners)
    tally.games += 1
    tally.comebacks += watch.was_behind
    tally.decided_at += decided_at
    tally.followed += 1
    if watch.sure_since < watch.steps:
        tally.foreseen += 1
        tally.foreseen_at += decided_at
    tally.draws += sharing == watch.sides
    tally.joint_wins += 1 < sharing < watch.sides


@cache
def _watching_loop(game: GameSpec) -> Callable[[int, int], int]:
    table_at, watch_at = reader(Table, True), reader(Watch, True)
    (deal, start_game), play_on = dealer_for(game), stepper_of(game).play_on
    wins_at, score, winners = wins_asker(game), game.rules.score, game.rules.winners

    def note_chances(context: tuple[Table, Watch, Tally, int], state: Any, action: int) -> bool:
        table, watch, tally, watcher = context
        if state.seat == watcher:
            has_looked = watch.stage > 0
            if has_looked:
                _note_stages(watch, tally, table.step)
            _take_chances(watch, wins_at(watch.scratch, state), watcher, state.players)
            if not has_looked:
                _note_stages(watch, tally, table.step + 1)
            _follow(watch, tally, table.step)
        table.step += 1
        return True

    def watch_deals(table_address: int, watch_address: int) -> int:
        table, watch = table_at(table_address), watch_at(watch_address)
        for number in range(watch.first_deal, watch.first_deal + watch.deals):
            deal(table, number)
            state, tally = start_game(table, 0), watch.tallies[number & (GROUPS - 1)]
            if not play_on(state, ask_mover, note_chances, (table, watch, tally, -1)):
                return ILLEGAL
            count_game(table, state, subkey(game_key(table), score(state, 0)))
            _begin(watch, table, winners(state))
            watcher = number // GROUPS % table.players
            if not play_on(
                start_game(table, 0), ask_mover, note_chances, (table, watch, tally, watcher)
            ):
                return ILLEGAL
            _finish(watch, tally)
        return DONE

    return watch_deals


@cache
def chances_kernel(game: GameSpec) -> Kernel:
    return game_loop(game, _watching_loop(game))
