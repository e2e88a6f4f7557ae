"""Proving how a game ends under best play."""

from collections.abc import Callable
from functools import cache

from simulate.core.addresses import reader
from simulate.core.game import GameSpec, Setup
from simulate.core.header import MAX_SEATS, bare_copy
from simulate.core.kinds import FLOAT, array
from simulate.core.records import Record, Row
from simulate.core.rng import Rng
from simulate.engine.game_loops import game_loop
from simulate.kit.moves import has_used_chance
from simulate.search.graph import NONE, Scope
from simulate.search.solver import has_secrets, solver_of

COMPILED_NODES, PLAIN_NODES = 1_000_000, 10_000


class _Attempt(Record):
    rng: int  # the address of the stream that the opening was dealt from
    nodes: int
    payoffs: Row[float] = array(FLOAT, MAX_SEATS)


_attempt_at, _rng_at = reader(_Attempt, writable=True), reader(Rng)


@cache
def _entry(game: GameSpec) -> Callable[[int, int], int]:
    solve, state_at = solver_of(game), reader(game.state)

    def attempt_proof(state_address: int, attempt_address: int) -> int:
        state, attempt = state_at(state_address), _attempt_at(attempt_address)
        rng, nodes = _rng_at(attempt.rng), attempt.nodes
        proofs = solve(state, rng, Scope(nodes, nodes, False))
        if proofs.lengths[0] == NONE and len(proofs.lengths) < nodes // 2:
            # Best play may go round in circles up to the limit of steps, so follow it there.
            proofs = solve(state, rng, Scope(nodes, nodes, True))
        for seat in range(state.players):
            attempt.payoffs[seat] = proofs.payoffs[0, seat]
        return int(proofs.lengths[0])

    return attempt_proof


def prove(setup: Setup, nodes: int | None = None) -> tuple[float, ...] | None:
    """Each seat's payoff from the opening under best play, or None if that is not proved.

    It looks at no more than so many positions; by default fewer where the rules are plain Python.
    A payoff is a share of the win, or a score (negated if the lowest wins) where that is the aim.
    Nothing is proved of a game with secrets, or whose set-up uses chance.
    """
    game, rng = setup.game, Rng()
    if has_secrets(game):
        return None
    opening = bare_copy(setup.start)
    game.rules.deal(opening, rng)
    if has_used_chance(opening, rng):
        return None
    nodes = nodes or (COMPILED_NODES if game.rules.compiled else PLAIN_NODES)
    attempt = _Attempt(rng=rng._address, nodes=nodes)
    if game_loop(game, _entry(game)).call(opening._address, attempt._address) == NONE:
        return None
    return tuple(float(attempt.payoffs[seat]) for seat in range(setup.players))
