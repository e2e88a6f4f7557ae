"""Looking ahead, for any game: sample a world that fits a view, step it, and play it out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from simulate.compiler.memory import allocator, clear, copy_into, unlocker
from simulate.core.bits import count, has
from simulate.core.game import OVER, Game
from simulate.core.rng import Rng, start_stream, subkey

_new_rng = allocator(Rng)


@dataclass(frozen=True)
class Worlds:
    winners: Callable[[Any], int]
    sample_world: Callable[..., Any]
    copy_world: Callable[[Any], Any]
    play: Callable[[Any, int], None]
    play_out: Callable[[Any, Any, Rng], None]
    win_share: Callable[[Any, int], float]


def is_over(world: Any) -> bool:
    """Whether the game has ended."""
    return bool(world.phase == OVER)


def seeded_rng(seed: int) -> Rng:
    """A new random stream, the same for the same seed, so that play-outs can share their luck."""
    rng = _new_rng()
    start_stream(rng, subkey(0, seed))
    return rng


@cache
def worlds_of(game: Game) -> Worlds:
    new_state = allocator(game.state)
    unlocked = unlocker(game.state, "a world from sample_world")
    as_view = unlocker(game.view, "a view")
    deal_unseen, is_legal, apply = game.deal_unseen, game.is_legal, game.apply
    score, tie_break = game.score, game.tie_break

    def winners(world: Any) -> int:
        """The set of seats that win, or would if the game ended now."""
        best, seats = -(2**62), 0
        for seat in range(world.players):
            rank = 256 * score(world, seat) + tie_break(world, seat)
            seats = seats * (rank <= best) | (rank >= best) << seat
            best = max(best, rank)
        return seats

    def sample_world(view: Any, rng: Rng, inference: float = 0.0) -> Any:
        """A whole game that agrees with the view, with all that is unseen dealt at random.

        `inference`, from 0 to 1, leans the rivals' hands towards what a sensible player keeps.
        """
        world = new_state()
        clear(unlocked(world))
        copy_into(unlocked(world), as_view(view))
        deal_unseen(unlocked(world), rng, float(inference))
        return world

    def copy_world(world: Any) -> Any:
        """A copy to play on, which leaves the original as it is."""
        copy = new_state()
        copy_into(unlocked(copy), unlocked(world))
        return copy

    def play(world: Any, action: int) -> None:
        """Make one move in a world, for whichever seat is to decide."""
        state = unlocked(world)
        if not is_legal(state, action):
            raise ValueError("an illegal action was played in a sampled world")
        apply(state, action)

    def play_out(world: Any, policy: Any, rng: Rng) -> None:
        """Finish a world's game with one strategy in every seat. Each sees only its own view."""
        while world.phase != OVER:
            play(world, policy(world, rng))

    def win_share(world: Any, seat: int) -> float:
        """A seat's part of the win: 1 alone, 1/k in a tie of k, otherwise 0."""
        seats = winners(unlocked(world))
        return has(seats, seat) / count(seats)

    return Worlds(winners, sample_world, copy_world, play, play_out, win_share)
