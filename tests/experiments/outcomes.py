"""Results of the games in dice.py. Those that are `played` are shared between tests."""

from functools import cache
from pathlib import Path

import simulate

DICE = Path(__file__).with_name("dice.py")


def play(command, game, *arguments, **options):
    options = {"games": 1200, "seed": 1, "threads": 1} | options
    return getattr(simulate, command)(f"{DICE}::{game}", *arguments, **options)


played = cache(play)
