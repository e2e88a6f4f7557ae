"""A training from an earlier release has fewer inputs and traits, and saved no names for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.game import GameSpec
from simulate.learning.inputs import inputs_of
from simulate.learning.network import Shape
from simulate.learning.tape import NARROW, WIDE


def _without_newer_features(game: GameSpec, shape: Shape) -> NDArray[np.bool_]:
    """For each row. A game's own features come before those of its variants."""
    inputs, learning = inputs_of(game), game.learning
    was_there = np.ones(sum(shape.rows), np.bool_)
    for matrix, names, offers in (
        ("first", inputs.position, learning.features),
        ("traits", inputs.traits, learning.action_features),
    ):
        own = offers[0].names if offers and learning.newer_words else []
        newer = [f"feature {name}" for name in own if learning.newer_words & set(name.split())]
        was_there[shape.row_ranges[matrix]][: len(names)] = ~np.isin(names, newer)
    return was_there


def earlier_places(game: GameSpec, shape: Shape, saved: int, by_row: bool) -> NDArray[np.bool_]:
    """Where so many saved numbers belong, among one for each row or one for each weight.

    Besides the newer features, they lack the relations among the traits, and the last inputs.
    """
    was_there, last_trait = _without_newer_features(game, shape), shape.row_ranges["traits"].stop
    was_there[last_trait - inputs_of(game).relations : last_trait] = False
    widths: Any = np.where(np.arange(len(was_there)) < shape.inputs, WIDE, NARROW)
    lacking = was_there.sum() - saved if by_row else (widths[was_there].sum() - saved) // WIDE
    was_there[shape.inputs - lacking : shape.inputs] = False
    return was_there if by_row else np.repeat(was_there, widths)
