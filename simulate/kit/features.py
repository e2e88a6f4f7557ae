"""Further inputs that a game offers a learner, beyond those that its fields give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from simulate.core.marks import inline
from simulate.kit.actions import Actions, Stretch, Values, action


class Features(Actions):
    """Subclass it, and declare each kind of feature with `feature`."""


def feature(**arguments: Values) -> Any:
    """A kind of feature. With arguments, as an action has them, there is one for each value."""
    return replace(action(secret=False, **arguments), is_read=False)


@dataclass(frozen=True)
class Offer:
    """Some features, and the function that finds them in a view."""

    stretches: tuple[Stretch, ...]
    function: Callable[[Any, Any], None]

    @property
    def names(self) -> list[str]:
        return [stretch.words(number) for stretch in self.stretches for number in stretch.numbers]


@inline
def seat_after(view: Any, steps: int) -> int:
    """The seat so many places to the left of the one that decides."""
    seat: int = view.seat + steps
    return seat - (view.players if seat >= view.players else 0)


@inline
def head_start_of(view: Any, seat: int) -> int:
    """Its whole `start_points`."""
    return int(view._half_points[seat]) >> 1
