"""The seats of a finished game, from the first to the last."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simulate.core.game import Setup
from simulate.core.wording import ORDINALS


class Standing(NamedTuple):
    seat: int
    ahead_on: str  # of a side with the same score: "the tie-break", "its head start" or nothing
    place: str  # of its side, as in "third"


def standings(
    setup: Setup, state: Any, scores: Sequence[int], shares: Sequence[float]
) -> list[Standing]:
    """A team's members stand together. Ties are broken only if `state` is the game's last."""
    outcome, sides, rank_of = setup.outcome, setup.sides, setup.game.rules.rank
    seats = range(len(scores))
    side_of = [seat % sides if outcome.competitive else 0 for seat in seats]
    points = [outcome.sign * score for score in scores]
    totals = [sum(points[s] for s in seats if side_of[s] == side) for side in side_of]
    ranks = [rank_of(state, seat) if rank_of and state.over else (0, 0) for seat in seats]

    def ahead_on(seat: int) -> str:
        behind = [ranks[s] for s in seats if totals[s] == totals[seat] and ranks[s] < ranks[seat]]
        if not behind:
            return ""
        return "the tie-break" if max(behind)[0] == ranks[seat][0] else "its head start"

    def strength(seat: int) -> tuple[Any, ...]:
        return shares[seat], ranks[seat], totals[seat], -side_of[seat], points[seat]

    def place(seat: int) -> str:
        above = {side_of[s] for s in seats if strength(s)[:3] > strength(seat)[:3]}
        return ORDINALS[len(above - {side_of[seat]})]

    in_order = sorted(seats, key=strength, reverse=True)
    return [Standing(seat, ahead_on(seat), place(seat)) for seat in in_order]
