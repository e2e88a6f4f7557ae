"""Compiling the loops that play a game."""

from collections.abc import Callable
from functools import cache

from simulate.compiler.convention import Kernel
from simulate.compiler.diagnosis import CompileError
from simulate.compiler.kernel import is_switched_off, load_kernel
from simulate.compiler.reach import Reach, reach
from simulate.core.game import Game
from simulate.engine import loop
from simulate.engine.tailoring import Loop


@cache
def _reach(game: Game, entry: Callable[[int, int], int]) -> Reach:
    return reach(entry, game=game, into_libraries=game.compiled)


def rules_reach(game: Game) -> Reach:
    return _reach(game, loop.play_loop(game))


def game_loop(game: Game, entry: Callable[[int, int], int]) -> Loop:
    """A loop over the game's rules: compiled, unless the rules are to run as plain Python."""
    if not game.compiled or is_switched_off():
        return Loop(entry, Kernel(entry, address=0), None)
    try:
        return Loop(entry, load_kernel(entry, _reach(game, entry)), _reach(game, entry))
    except CompileError as error:
        raise error.blamed_on(game) from None


@cache
def batch_loop_of(game: Game) -> Loop:
    return game_loop(game, loop.play_loop(game))
