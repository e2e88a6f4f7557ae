"""What `advise` and `review` share: who plays a position on, and what a result is worth."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from simulate.core.errors import Fault, InputError
from simulate.core.game import Counts, GameSpec, Setup
from simulate.core.rng import subkey
from simulate.core.rounding import divide_up
from simulate.engine.effort import SIMULATION_STEPS, decision_effort
from simulate.engine.exact import Solution, solve
from simulate.engine.forks import OWN_CHOICE, Endings, play_out
from simulate.engine.match import Match
from simulate.engine.pools import compile_apart, interruptibly
from simulate.engine.referee import rival_sides
from simulate.experiments.shared.command import Command
from simulate.loading.catalog import built_in
from simulate.stats.intervals import ALPHA, Estimate, t_critical

MAX_MOVES = 1000  # legal at one decision
_STRONGEST = "master", "expert"
# From the strongest down: simulations, lookahead, and the worlds for each move that it must leave.
# Games played to their end cost the square of their length, so long ones need a lookahead.
_SEARCHES = (
    (500, 0, 60),
    (200, 0, 60),
    (100, 0, 60),
    (50, 0, 60),
    (20, 0, 20),
    (20, 16, 20),
    (10, 6, 20),
    (1, 2, 0),
)
_PILOT_STARTS, _PILOT_WORLDS = 8, 4
# To try a search against the game's own strategy takes up to this part of the effort on top.
_TRIAL_PART, _FEWEST_TRIALS, _MOST_TRIALS = 0.2, 6, 300
BEST_PLAY = {"name": "best play", "description": "Worked out from every position that can come."}


def quick_player(game: GameSpec) -> str:
    """The strongest that does not search: `master`, or else the last of the game's own."""
    known = built_in(game)
    quick = [name for name, one in known.items() if "simulations" not in one.parameters]
    return next((name for name in _STRONGEST if name in known), quick[-1])


def certainty(is_solved: bool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """For a summary. No number of play-outs shows that their player is near to best play."""
    return {"level": "proven" if is_solved else "unsettled", "beaten": arguments.get("beaten")}


def exactly(value: float) -> Estimate:
    return {"mean": value, "low": value, "high": value}


def solved(starts: Sequence[Match]) -> list[Solution]:
    """The solutions of these positions, or none unless all have one."""
    return interruptibly(partial(solve, [start.setup for start in starts])) or []


def play_out_effort(match: Match, decisions: float, games: int) -> float:
    """Near the end of a game, a search spends most of its work on starting each simulation."""
    decisions = max(decisions, games)
    return decisions * decision_effort(match, decisions / max(games, 1) + 2 * SIMULATION_STEPS)


def chosen_judge(command: Command, starts: Sequence[Match], effort: float) -> dict[str, str]:
    """The arguments that name a search, if that should play on in place of `quick_player`.

    The matches are of that player. Their seeds are not used, so the choice is the same for any.
    """
    quick = quick_player(command.game)
    if quick in _STRONGEST:
        return {}
    pilots = starts[:: divide_up(len(starts), _PILOT_STARTS)]
    with _repeatable(command):
        search = _fitting_search(command, pilots, effort * len(pilots) / len(starts))
        if quick == "random":
            return {"player": search}
        is_beaten = _beats(command, search, quick, pilots, _TRIAL_PART * effort)
    return {"player": search, "beaten": quick} if is_beaten else {}


def one_play_out(command: Command, start: Match) -> float:
    """The effort of a game from a position, by a sample."""
    with _repeatable(command):
        return play_out_effort(start, _decisions_left(start, 1), 1)


@contextmanager
def _repeatable(command: Command) -> Iterator[None]:
    compile_apart(command.compile)
    try:
        yield
    except Fault as fault:
        fault.repeated_by(command.command_line())
        raise


def _seated(command: Command, start: Match, names: Sequence[str]) -> Match:
    """With one name for each seat, or one for all."""
    lineup = command.players(names) * (start.setup.players // len(names))
    return Match.of(start.setup, lineup, 0, "fixed")


def _fitting_search(command: Command, pilots: Sequence[Match], effort: float) -> str:
    """The strongest search that can try every move of these positions often enough."""
    at_random = (_seated(command, start, ["random"]) for start in pilots)
    lengths = [_decisions_left(match, _PILOT_WORLDS) for match in at_random]
    moves = [len(legal_moves(start.setup)) for start in pilots]

    def named(simulations: int, lookahead: int) -> str:
        limit = f",lookahead={lookahead}" if lookahead else ""
        return f"ismcts:simulations={max(simulations, *moves)}{limit}"

    for simulations, lookahead, worlds in _SEARCHES:
        match = _seated(command, pilots[0], [named(simulations, lookahead)])
        each = (n * play_out_effort(match, left, 1) for n, left in zip(moves, lengths, strict=True))
        if worlds * sum(each) <= effort:
            break
    if lookahead:
        try:
            _decisions_left(match, 1)
        except Fault:  # these rules can only score a game that is over
            lookahead = 0
    return named(simulations, lookahead)


def _beats(command: Command, search: str, own: str, pilots: Sequence[Match], effort: float) -> bool:
    """Whether the search clearly gains over the game's own strategy, after the legal moves.

    Each trial is a world in which that strategy plays on alone, and then with the search on the
    mover's side, and with the search on the other sides.
    """
    setup = pilots[0].setup
    sides = np.arange(setup.players) % rival_sides(setup)

    def tables(start: Match) -> list[tuple[Any, Match]]:
        with_mover = sides == sides[start.setup.start.seat]
        searching = [np.zeros_like(with_mover), with_mover, ~with_mover][: 2 + sides.any()]
        return [(s, _seated(command, start, np.where(s, search, own).tolist())) for s in searching]

    seatings, gains = [tables(start) for start in pilots], list[float]()
    while len(gains) < _FEWEST_TRIALS or (effort > 0 and len(gains) < _MOST_TRIALS):
        world, pilot = divmod(len(gains), len(pilots))
        moves, results = legal_moves(pilots[pilot].setup), []
        for seats, match in seatings[pilot]:
            tried = [moves[subkey(world, pilot) % len(moves)]]
            endings = interruptibly(partial(play_out, match, tried, world, world + 1))
            effort -= play_out_effort(match, endings.table.decisions, 1)
            results.append((seats, payoffs(endings, setup)[0, 0]))
        (_, alone), *searched = results
        gains.append(sum((result - alone)[seats].mean() for seats, result in searched))
    error = np.std(gains, ddof=1) / np.sqrt(len(gains))
    return bool(np.mean(gains) > t_critical(len(gains) - 1, ALPHA) * error)


def _decisions_left(match: Match, worlds: int) -> float:
    endings = interruptibly(partial(play_out, replace(match, seed=0), [OWN_CHOICE], 0, worlds))
    return int(endings.table.decisions) / worlds


def legal_moves(setup: Setup) -> list[int]:
    """At the position that the set-up starts from."""
    game, count = setup.game, setup.game.actions.count_legal(setup.start)
    if count > MAX_MOVES:
        raise InputError(f"A position has {count:,} legal moves, and the limit is {MAX_MOVES:,}.")
    return [game.actions.nth_legal(setup.start, index) for index in range(count)]


def payoffs(endings: Endings, setup: Setup) -> Counts:
    """What each seat plays for, so that more is better, in parts of `payoff_scale`."""
    return setup.outcome.sign * endings.scores if setup.outcome.aim == "score" else endings.shares


def payoff_scale(setup: Setup) -> int:
    return 1 if setup.outcome.aim == "score" else setup.game.whole_win
