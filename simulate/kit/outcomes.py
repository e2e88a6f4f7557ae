"""Who has won a finished game, and what that is worth to each seat."""

from collections.abc import Callable
from typing import Any

from simulate.core.bits import count, either, has

BySeat = Callable[[Any, int], int]
_BELOW_ALL = -(2**62)


def best_seats(score: BySeat, tie_break: BySeat) -> Callable[[Any], int]:
    def winners(state: Any) -> int:
        best, seats = _BELOW_ALL, 0
        for seat in range(state.players):
            rank = 256 * score(state, seat) + tie_break(state, seat)
            seats = either(rank > best, 0, seats) | either(rank >= best, 1 << seat, 0)
            best = max(best, rank)
        return seats

    return winners


def shared_equally(winners: Callable[[Any], int]) -> Callable[[Any, int], float]:
    def share(state: Any, seat: int) -> float:
        seats = winners(state)
        return has(seats, seat) / count(seats)

    return share
