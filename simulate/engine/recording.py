"""Record games: the usual loop, with a Python function in front of each strategy."""

from collections.abc import Callable
from random import Random
from typing import Any

from simulate.compiler.convention import python_kernel
from simulate.core.errors import Fault
from simulate.core.game import GameSpec
from simulate.core.header import copy_of
from simulate.core.policy import Callee, Policy, callee_of, make_policy
from simulate.core.rng import Rng
from simulate.engine import loop
from simulate.engine.match import Match
from simulate.engine.pools import interruptibly
from simulate.engine.trace import Trace

Intercept = Callable[[Policy, Any, Rng], int]  # (policy, state, rng), valid only during the call


def intercepted(match: Match, intercept: Intercept) -> list[Policy]:
    """Policies to play the match with, which hand each decision to `intercept`."""
    game = match.setup.game
    kernel = python_kernel(
        lambda state, policy, rng: intercept(
            Policy._at(policy), game.state._at(state), Rng._at(rng)
        )
    )
    calls = kernel.address, kernel.call, kernel.call
    return [
        make_policy(Callee(game.view, policy, *calls, memory_size=callee_of(policy).memory_size))
        for policy in match.policies
    ]


def random_action(game: GameSpec, state: Any, chance: Random) -> int:
    return game.actions.nth_legal(state, chance.randrange(game.actions.count_legal(state)))


def record_game(match: Match, deal: int, rotation: int) -> Trace:
    """If a strategy or a rule fails, the trace ends there and holds the fault."""
    found = Trace(match, deal, rotation)

    def record(policy: Policy, state: Any, rng: Rng) -> int:
        found.states.append(copy_of(state))
        found.actions.append(policy(state, rng))
        return found.actions[-1]

    recorders = intercepted(match, record)
    try:
        played = interruptibly(
            lambda: match.play(deal, deal + 1, rotation=rotation, policies=recorders)
        )
    except Fault as fault:
        if not found.states:
            raise
        found.fault = fault
        return found
    found.states.append(played.last_state)
    found.scores = played.planes[loop.SEAT_SCORE].ravel().tolist()
    found.win_shares = (
        played.planes[loop.SEAT_SHARE].ravel() / match.setup.game.whole_win
    ).tolist()
    return found
