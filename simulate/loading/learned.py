"""A learned player from its file, or from the folder that `learn` wrote."""

import os
import re

from simulate.core.errors import InputError
from simulate.core.game import GameSpec
from simulate.kit.strategy import Strategy
from simulate.loading.catalog import find_game
from simulate.loading.store import MAX_DATA_BYTES, Store

PLAYER = "player.npz"


def is_learned(text: str, files: Store) -> bool:
    """Whether this name, which is no built-in's, is meant as the path of a learned player."""
    if not text or text.lower().endswith(".py"):
        return False
    if re.search(r"[/\\]|\.npz$", text) or files.exists(text) or files.exists(f"{text}/{PLAYER}"):
        return True
    return not files.frozen and files.on_disk(text).is_dir()


def learned_in(game: GameSpec, path: str, files: Store) -> Strategy:
    from simulate.learning.player import player_in

    file = next(filter(files.exists, (f"{path}/{PLAYER}", path)), None)
    if file is None:
        raise InputError(f"There is no learned player at {path}. `pomsim learn` writes one.")
    return player_in(game, files.read(file, MAX_DATA_BYTES), path)


def learned(game: object, path: str | os.PathLike[str]) -> Strategy:
    """Load a learned player, to play or for your own strategy to hand decisions to.

    Args:
        game: The game, as in `run`.
        path: The folder that `learn` wrote, or the player's file.

    Returns:
        The player as a strategy.

    Raises:
        InputError: There is no player at the path, or it does not fit the game.
    """
    return learned_in(find_game(game), os.fspath(path), Store())
