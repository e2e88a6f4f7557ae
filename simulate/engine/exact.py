"""What each move is worth under best play, where little enough of a game is left to list it all.

Values are backed up through the positions, one step a sweep, from a lower and an upper bound on
every position that has not ended (interval iteration). So the bounds hold in a game that can go in
circles too, and a position is solved once they meet.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import GameSpec, Setup
from simulate.core.header import bare_copy
from simulate.core.records import allocate
from simulate.core.rng import Rng
from simulate.engine.effort import is_compiled
from simulate.engine.game_loops import game_loop
from simulate.search.graph import may_read_counters
from simulate.search.keys import new_table
from simulate.search.listing import ENDED, OPEN, Listing, Script, lister_of
from simulate.search.solver import has_secrets

TOLERANCE, _DIGITS = 1e-5, 5  # of a win, or of a point
_COMPILED_SIZE, _PLAIN_SIZE = (200_000, 4_000_000), (5_000, 15_000)  # nodes and edges
_MOST_BYTES = 2**28  # of the states
_MOST_WORK = 300_000_000  # edges times sweeps

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Solution:
    """Of one position. A move is its place among the legal actions."""

    shares: list[list[float]]  # by move and seat
    scores: list[list[float]]
    losses: list[float]  # to the mover, by move
    order: list[int]  # the best first; between equals, a sooner win or a later loss

    def values(self, setup: Setup) -> list[list[float]]:
        """Those of what the seats play for."""
        return self.scores if setup.outcome.aim == "score" else self.shares


@dataclass(frozen=True)
class _Positions:
    movers: NDArray[np.int32]  # by node
    shares: Floats  # by node and seat, at the end
    scores: Floats
    owners: NDArray[np.int32]  # by move
    transitions: Any  # a sparse matrix of chances, by move and node


def can_be_solved(game: GameSpec) -> bool:
    return not has_secrets(game) and bool(game.source.declaration.hooks.apply)


def _listed(setup: Setup, starts: Sequence[Setup], with_counters: bool) -> _Positions | None:
    game, players = setup.game, setup.players
    size = game.state.dtype.itemsize
    nodes, edges = _COMPILED_SIZE if is_compiled(game) else _PLAIN_SIZE
    nodes = min(nodes, _MOST_BYTES // size) + len(starts) + 1
    states = np.empty((nodes, size), np.uint8)
    for node, start in enumerate(starts, OPEN + 1):
        state = bare_copy(start.start)
        start.game.rules.deal(state, Rng())
        states[node] = np.frombuffer(bytes(state), np.uint8)

    keys, (bench, _owner) = new_table(nodes), allocate(size + Script.dtype.itemsize)
    arrays: dict[str, Any] = {
        "keys": keys,
        "node_at": np.empty(len(keys), np.int32),
        "movers": np.empty(nodes, np.int32),
        **{name: np.zeros(nodes * players) for name in ("shares", "scores")},
        **{name: np.empty(edges + 1, np.int32) for name in ("owners", "first_edges", "targets")},
        "chances": np.empty(edges),
    }
    listing = Listing(
        with_counters=with_counters,
        bench=bench,
        states=states.ctypes.data,
        nodes=OPEN + 1 + len(starts),
        most_nodes=nodes,
        most_edges=edges,
        table_size=len(keys),
        **arrays,
    )
    try:
        if not game_loop(game, lister_of(game)).call(listing._address, 0):
            return None
    except Exception:  # a fault in the rules is for the play-outs to report, with its game
        return None

    from scipy.sparse import csr_array

    nodes, moves, edges = listing.nodes, listing.moves, listing.edges
    rows = np.append(arrays["first_edges"][:moves], edges)
    parts = arrays["chances"][:edges], arrays["targets"][:edges], rows
    transitions = csr_array(parts, shape=(moves, nodes))
    transitions.sum_duplicates()
    shares, scores = (arrays[name].reshape(-1, players)[:nodes] for name in ("shares", "scores"))
    return _Positions(
        arrays["movers"][:nodes], shares, scores, arrays["owners"][:moves], transitions
    )


def _sides(payoffs: Floats) -> Floats | None:
    """From [ending, seat]: 1 for a seat that gains what seat 0 does, and -1 for one that loses it.

    With any other seat there is no one way of best play.
    """
    is_with, is_against = (np.ptp(payoffs + sign * payoffs[:, :1], axis=0) == 0 for sign in (-1, 1))
    return np.where(is_with, 1.0, -1.0) if all(is_with | is_against) else None


@dataclass(frozen=True)
class _Worths:
    """By move, its worth to the seat that makes it, up to a constant."""

    middle: Floats  # between its bounds
    low_sums: Floats  # of its lower bound over all sweeps, which a sooner win makes larger
    high_sums: Floats  # and of the upper one, which a later loss does
    sweeps: int


def _narrowed(
    positions: _Positions, bounds: list[Floats], sides: Floats, root_moves: int, steps: int
) -> _Worths | None:
    """Until the first moves, those of the roots, are solved. `bounds` are on seat 0's payoffs."""
    movers, owners, transitions = positions.movers, positions.owners, positions.transitions
    deciding, first_moves = np.unique(owners, return_index=True)
    by_move, by_node = sides[movers[owners]], sides[movers[deciding]]
    sums, gap = np.zeros((2, len(owners))), np.inf
    for sweep in range(1, min(steps, _MOST_WORK // transitions.nnz) + 1):
        worths = [by_move * (transitions @ bound) for bound in bounds]
        low, high = np.minimum(*worths), np.maximum(*worths)
        sums[0] += low
        sums[1] += high
        gaps, last_gap = high - low, gap
        if gaps[:root_moves].max() <= TOLERANCE:
            return _Worths((low + high) / 2, sums[0], sums[1], sweep)
        if (gap := gaps.sum()) == last_gap:
            break
        for bound, worth in zip(bounds, worths, strict=True):
            bound[deciding] = by_node * np.maximum.reduceat(worth, first_moves)
    return None


def _ranked(positions: _Positions, worths: _Worths) -> tuple[Floats, NDArray[np.int64]]:
    """What each move loses, and the moves of each node from the best down."""
    _, first_moves, places = np.unique(positions.owners, return_index=True, return_inverse=True)
    losses = np.maximum.reduceat(worths.middle, first_moves)[places] - worths.middle
    losses[losses <= TOLERANCE] = 0
    return losses, np.lexsort((-worths.high_sums, -worths.low_sums, losses, positions.owners))


def _expected(positions: _Positions, order: Any, at_the_end: Floats, sweeps: int) -> Floats:
    """By move and seat, if the first move of each node in that order is played from then on."""
    deciding, first_moves = np.unique(positions.owners, return_index=True)
    chosen, values = positions.transitions[order[first_moves]], at_the_end.copy()
    for _ in range(sweeps):
        values[deciding] = chosen @ values
    expected: Floats = positions.transitions @ values
    return expected


def solve(starts: Sequence[Setup]) -> list[Solution] | None:
    """Of set-ups that start from positions at one table, or None unless all can be solved.

    That takes a game without secrets, in which all play together or in two sides, of which one
    gains what the other loses.
    """
    setup = starts[0].usual
    assert setup
    if not can_be_solved(setup.game) or any(start.start.together for start in starts):
        return None
    with_counters = may_read_counters(setup.game)
    positions = _listed(setup, starts, with_counters)
    if not positions or not (has_ended := positions.movers == ENDED).any():
        return None

    by_score = setup.outcome.aim == "score"
    sign, span = (setup.outcome.sign, setup.score_bounds) if by_score else (1, (0, 1))
    aims = positions.scores if by_score else positions.shares
    if (sides := _sides(aims[has_ended])) is None:
        return None
    bounds = [sign * np.where(has_ended, aims[:, 0], end) for end in span]
    firsts = np.searchsorted(positions.owners, range(OPEN + 1, OPEN + len(starts) + 2))
    steps_taken = 0 if with_counters else max(start.start._steps for start in starts)
    worths = _narrowed(
        positions, bounds, sides, firsts[-1], setup.game.rules.max_steps - steps_taken
    )
    if not worths:
        return None

    losses, order = _ranked(positions, worths)
    of_first_seat = sign * sides[positions.movers[positions.owners]] * worths.middle
    an_ending = aims[has_ended][0]
    aimed_at = an_ending + np.outer(of_first_seat - an_ending[0], sides)
    others = positions.shares if by_score else positions.scores
    beside = _expected(positions, order, others, worths.sweeps)
    shares, scores = (beside, aimed_at) if by_score else (aimed_at, beside)
    return [
        Solution(
            shares=shares[first:last].round(_DIGITS).tolist(),
            scores=scores[first:last].round(_DIGITS).tolist(),
            losses=losses[first:last].round(_DIGITS).tolist(),
            order=(order[first:last] - first).tolist(),
        )
        for first, last in pairwise(firsts)
    ]
