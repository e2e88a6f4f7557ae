"""Asking a game's network about a view, in memory that is made for the purpose."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from simulate.core.addresses import address_of, address_of_array, allocator, reader
from simulate.core.arrays import CACHE_LINE
from simulate.core.game import Game
from simulate.core.records import Record, Row
from simulate.core.rng import Rng
from simulate.core.worlds import count_legal, nth_legal
from simulate.learning.files import shape_of
from simulate.learning.inputs import inputs_of
from simulate.learning.network import (
    Network,
    Weights,
    draw_option,
    foresee,
    point_at,
    share_out,
    summarise,
    weigh_options,
)
from simulate.learning.tape import Look, Tape, lay_out, rewind


class Mind(Record):
    """A network, and a tape for one decision, which lies just before it in memory."""

    network: Network


_new_mind, _mind_at, _tape_at = allocator(Mind), reader(Mind, True), reader(Tape, True)


@dataclass(frozen=True)
class Thinking:
    """Numba frees a mind after its last use, and its tape too. So use a tape only where the mind
    is an argument.
    """

    new_mind: Callable[[Weights], Mind]  # the weights must outlive it
    tape_of: Callable[[Mind], Tape]
    consider: Callable[[Mind, Any], Look]  # (mind, view): each option gets its liking
    assess: Callable[[Mind, Any], Look]  # (mind, view): each seat gets its wins and points
    choose: Callable[[Mind, Any, float, Rng], int]  # (mind, view, temperature, rng)


@cache
def thinking_of(game: Game) -> Thinking:
    inputs = inputs_of(game)
    look_at, starts = inputs.look_at, shape_of(inputs).starts
    offsets, actions = inputs.room.offsets, inputs.room.actions
    tape_size = offsets[-1]

    def tape_address(mind: Mind) -> int:
        return (address_of(mind) - tape_size) // CACHE_LINE * CACHE_LINE

    def tape_of(mind: Mind) -> Tape:
        return _tape_at(tape_address(mind))

    def new_mind(weights: Weights) -> Mind:
        mind = _new_mind(tape_size + CACHE_LINE)
        point_at(_mind_at(address_of(mind)).network, address_of_array(weights), starts)
        lay_out(tape_of(mind), tape_address(mind), offsets, actions)
        return mind

    def glance(mind: Mind, view: Any) -> tuple[Network, Tape, Look]:
        network, tape = _mind_at(address_of(mind)).network, tape_of(mind)
        rewind(tape)
        look = look_at(tape, view)
        summarise(network, tape, look)
        return network, tape, look

    def consider(mind: Mind, view: Any) -> Look:
        network, tape, look = glance(mind, view)
        weigh_options(network, tape, look)
        return look

    def assess(mind: Mind, view: Any) -> Look:
        network, _, look = glance(mind, view)
        foresee(network, look, view.players)
        return look

    def choose(mind: Mind, view: Any, temperature: float, rng: Rng) -> int:
        if count_legal(view) > 1:
            look = consider(mind, view)
            if look.option_count:
                share_out(tape_of(mind), look, temperature)
                return draw_option(tape_of(mind), look, rng)
        # It draws even now, so that an empty network plays the very games that `random` does.
        action: int = nth_legal(view, rng.below(count_legal(view)))
        return action

    return Thinking(new_mind, tape_of, consider, assess, choose)


def wins_asker(game: Game) -> Callable[[int, Any], Row[float]]:
    """From a mind's address and a view to each seat's chance, from the deciding seat on."""
    assess = thinking_of(game).assess

    def wins_at(mind: int, view: Any) -> Row[float]:
        return assess(_mind_at(mind), view).wins

    return wins_at
