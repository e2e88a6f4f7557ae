"""`simulate.pettingzoo_env`, which loads PettingZoo only when it is called."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from simulate.core.errors import InputError
from simulate.experiments.shared.request import GameName, GameOptions, flattened
from simulate.live.environment import Seat

if TYPE_CHECKING:
    from simulate.live.aec import TurnByTurn


def pettingzoo_env(
    game: GameName,
    *strategies: Seat | Sequence[Seat],
    render_mode: str | None = None,
    **options: Unpack[GameOptions],
) -> "TurnByTurn":
    """Make a PettingZoo AEC environment of one game.

    Args:
        game: The game, as in `run`.
        *strategies: A strategy or `None` for each seat, as in `env`. The agents are the seats with
            `None`, or all seats if none is given.
        render_mode: `"ansi"` for `render` to return the table as text, or `"human"` to print it
            after each step.
        **options: `players`, `seed` and `rules`, as in `run`.

    Returns:
        The environment. Its agents are `player_0` and so on, by seat.

    Raises:
        InputError: PettingZoo is not installed, or the strategies take every seat.
    """
    if not (find_spec("pettingzoo") and find_spec("gymnasium")):
        raise InputError("pettingzoo_env needs PettingZoo: pip install 'pomsim[pettingzoo]'")
    from simulate.live.aec import TurnByTurn

    return TurnByTurn(game, flattened(strategies), render_mode, options)
