"""What `advise` and `review` share: who plays a position on, and what a result is worth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from simulate.core.errors import Fault, InputError
from simulate.core.game import Counts, GameSpec, Setup
from simulate.core.rounding import divide_up
from simulate.engine.effort import SIMULATION_STEPS, decision_effort
from simulate.engine.forks import OWN_CHOICE, Endings, play_out
from simulate.engine.match import Match
from simulate.engine.pools import interruptibly
from simulate.experiments.shared.command import Command
from simulate.loading.catalog import built_in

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


def quick_player(game: GameSpec) -> str:
    """The strongest that does not search: `master`, or else the last of the game's own."""
    known = built_in(game)
    quick = [
        name
        for name, one in known.items()
        if name in _STRONGEST or "simulations" not in one.parameters
    ]
    return next((name for name in _STRONGEST if name in known), quick[-1])


def lacks_a_judge(command: Command) -> bool:
    """Whether random play would judge, though nobody has asked for it."""
    return not command.arguments["player"] and quick_player(command.game) == "random"


def play_out_effort(match: Match, decisions: float, games: int) -> float:
    """Near the end of a game, a search spends most of its work on starting each simulation."""
    decisions = max(decisions, games)
    return decisions * decision_effort(match, decisions / max(games, 1) + 2 * SIMULATION_STEPS)


def fitting_search(command: Command, starts: Sequence[Match], effort: float) -> str:
    """The strongest search that can try every move of these positions often enough.

    The matches are of random play, which shows how much of the game is left. Their seeds are not
    used, so the choice is the same for any seed.
    """
    pilots = starts[:: divide_up(len(starts), _PILOT_STARTS)]
    interruptibly(command.compile)
    try:
        lengths = [_decisions_left(start, _PILOT_WORLDS) for start in pilots]
    except Fault as fault:
        fault.repeated_by(command.command_line())
        raise
    moves = [len(legal_moves(start.setup)) for start in pilots]

    def seated(search: str) -> Match:
        lineup = command.players([search]) * starts[0].setup.players
        return Match.of(starts[0].setup, lineup, 0, "fixed")

    def named(simulations: int, lookahead: int) -> str:
        limit = f",lookahead={lookahead}" if lookahead else ""
        return f"ismcts:simulations={max(simulations, *moves)}{limit}"

    for simulations, lookahead, worlds in _SEARCHES:
        match = seated(named(simulations, lookahead))
        each = (n * play_out_effort(match, left, 1) for n, left in zip(moves, lengths, strict=True))
        if worlds * sum(each) * len(starts) / len(pilots) <= effort:
            break
    if lookahead:
        try:
            _decisions_left(match, 1)
        except Fault:  # these rules can only score a game that is over
            lookahead = 0
    return named(simulations, lookahead)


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
