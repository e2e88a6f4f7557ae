"""The class in which an author declares a game's fields."""

import inspect
from dataclasses import replace
from types import FunctionType
from typing import Any, ClassVar

from simulate.core.bits import either
from simulate.core.errors import InputError
from simulate.core.marks import inline
from simulate.kit.fields import Field, as_field

_BUILT_IN = {"players", "seat", "turn", "over", "together", "end_turn", "dtype", "start_points"}
_ON_THE_LEFT = -(2**62)  # not -1, which `seat - 1` and EMPTY can give by mistake
_TYPES = {"int": int, "bool": bool, "float": float}


class State:
    """Subclass it, and declare each field as a class attribute. Methods work in the rules too.

    The rules get a state with these fields, and strategies a view with those that their seat sees.
    """

    players: int
    seat: int  # who decides next; the rules may set it
    turn: int  # turns begun so far; the first is 1
    over: bool  # set it to end the game
    together: bool  # while it is set, all seats choose at once
    _declared: ClassVar[dict[str, Field]] = {}
    _methods: ClassVar[dict[str, Any]] = {}

    @inline
    def end_turn(self, seat: int = _ON_THE_LEFT) -> None:
        """Begin the next turn: that of the seat on the left, or of the one given."""
        left = either(self.seat + 1 < self.players, self.seat + 1, 0)
        self.seat = left if seat == _ON_THE_LEFT else seat
        self.turn += 1

    def __init_subclass__(cls) -> None:
        cls._declared, cls._methods = dict(cls._declared), dict(cls._methods)
        annotations = inspect.get_annotations(cls)
        for name in dict.fromkeys((*annotations, *vars(cls))):
            if name.startswith("_"):
                continue
            if name in _BUILT_IN:
                raise InputError(f"Every game has {name} already. Give yours another name.")
            annotation = _TYPES.get(annotations.get(name, ""), annotations.get(name))
            value = vars(cls).get(name, annotation)
            if isinstance(value, FunctionType):
                cls._methods[name] = value
            else:
                is_float = annotation is float and isinstance(value, int)
                cls._declared[name] = _field(name, float(value) if is_float else value)


def _field(name: str, declared: Any) -> Field:
    found = as_field(declared)
    if not found:
        raise InputError(
            f"{name} is not a field. Declare it as int, bool or float, or with number, choice, "
            "zone, per_seat, array, grid or option. A constant goes outside the class."
        )
    return replace(found, setting=replace(found.setting, name=name)) if found.setting else found
