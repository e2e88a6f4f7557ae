"""Compiling the loops that play a game."""

from collections.abc import Callable
from functools import cache

from simulate.compiler.convention import Kernel
from simulate.compiler.diagnosis import CompileError
from simulate.compiler.kernel import is_switched_off, load_kernel
from simulate.compiler.reach import Reach, reach
from simulate.core.game import GameSpec
from simulate.engine import loop


@cache
def _reach(game: GameSpec, entry: Callable[[int, int], int]) -> Reach:
    return reach(entry, game=game, into_libraries=game.rules.compiled)


def rules_reach(game: GameSpec) -> Reach:
    return _reach(game, loop.play_loop(game))


def game_loop(game: GameSpec, entry: Callable[[int, int], int]) -> Kernel:
    """A loop over the game's rules: compiled, unless the rules are to run as plain Python."""
    if not game.rules.compiled or is_switched_off():
        return Kernel(entry, address=0)
    try:
        return load_kernel(entry, _reach(game, entry))
    except CompileError as error:
        raise error.blamed_on(game) from None


@cache
def batch_loop_of(game: GameSpec) -> Kernel:
    return game_loop(game, loop.play_loop(game))
