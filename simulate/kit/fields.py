"""What a game's state is made of: numbers, flags, choices and zones, alone or in arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from simulate.core.errors import InputError
from simulate.core.header import MAX_SEATS
from simulate.core.kinds import (
    BOOL,
    FLOAT,
    SCALARS,
    Kind,
    Pointer,
    Repeated,
    Scalar,
    integer,
)
from simulate.core.settings import SeatSetting, Setting
from simulate.kit.cards import Cards
from simulate.kit.names import EMPTY, Names, names_of

Visibility = Literal["public", "private", "hidden", "blind"]
MAX_CELLS = 10_000


@dataclass(frozen=True)
class Number:
    kind: Scalar
    start: float = 0
    names: Names | None = None


@dataclass(frozen=True)
class CardZone:
    cards: Cards
    full: bool


@dataclass(frozen=True)
class Array:
    item: "Shape"
    length: int | None  # None: one for each seat
    names: Names | None = None  # of its indexes
    is_grid: bool = False


@dataclass(frozen=True)
class RawField:
    """A field that is laid out by hand, which the kit neither sets up nor shows."""

    kind: Kind


Shape = Number | CardZone | Array | RawField


@dataclass(frozen=True)
class Field:
    shape: Shape
    visibility: Visibility = "public"
    setting: Setting | None = None  # for an option
    mine: str | None = None  # a private field's name in the view, if not its own

    def is_seen_by(self, seat: int, seats: tuple[int, ...]) -> bool:
        """Of the part that has these seats among its indexes. A seat beyond all is everybody."""
        if self.visibility in ("public", "hidden"):
            return self.visibility == "public"
        return seat < MAX_SEATS and (seat == seats[0]) == (self.visibility == "private")

    def parts(self) -> Iterator[Shape]:
        """Its shape, and each that lies within it."""
        shape = self.shape
        yield shape
        while isinstance(shape, Array):
            shape = shape.item
            yield shape

    @property
    def depth(self) -> int:
        """How many arrays lie round its numbers or zones."""
        return sum(isinstance(part, Array) for part in self.parts())

    @property
    def zone(self) -> CardZone | None:
        """The kind of zone that it is, or is an array of."""
        *_, innermost = self.parts()
        return innermost if isinstance(innermost, CardZone) else None


def full_sets(fields: Mapping[str, Field], cards: Cards, players: int) -> int:
    """How many of each copy there are: one for each zone that starts full, and at least one."""
    sets = 0
    for declared in fields.values():
        if declared.zone == CardZone(cards, full=True):
            zones = 1
            for shape in declared.parts():
                zones *= (shape.length or players) if isinstance(shape, Array) else 1
            sets += zones
    return max(sets, 1)


def as_field(declared: Any) -> Field | None:
    """`int`, `bool` and `float` declare fields too, as does a value of one, which it starts at."""
    if isinstance(declared, Field):
        return declared
    if isinstance(declared, Scalar | Repeated | Pointer):
        return Field(RawField(declared))
    if isinstance(declared, type) and declared in SCALARS:
        return Field(Number(SCALARS[declared]))
    if type(declared) in SCALARS:
        return Field(Number(SCALARS[type(declared)], declared))
    return None


def _item(where: str, given: tuple[Any, ...], start: int | None) -> Field:
    """An array's item: a field, or the two ends of a number."""
    found = number(*given, start=start) if len(given) == 2 else as_field(given[0] if given else int)
    if not found or len(given) > 2:
        raise InputError(f"{where} takes a field such as zone(CARDS) or bool, or a number's range.")
    if start is not None and len(given) < 2:
        if not isinstance(found.shape, Number) or found.setting:
            raise InputError(f"In {where}, only numbers and flags take a start.")
        low, high = found.shape.kind.bounds or (start, start)
        if not low <= start <= high:
            raise InputError(f"The start {start} is outside the range {low} to {high}.")
        found = replace(found, shape=replace(found.shape, start=start))
    return found


def number(low: int, high: int, *, start: int | None = None) -> Any:
    """A whole number that stays in this range. It starts at 0, or at `low` if that is above 0."""
    if not (type(low) is type(high) is int and -(2**62) <= low <= high <= 2**62):
        raise InputError(f"A range is two whole numbers, the lower first, not {low!r}, {high!r}.")
    start = min(max(0, low), high) if start is None else start
    if not low <= start <= high:
        raise InputError(f"The start {start} is outside the range {low} to {high}.")
    return Field(Number(integer(low, high), start))


def choice(names: Names, *, empty: bool = False) -> Any:
    """One of some Names, Cards or SEATS: at first the first, or with `empty`, EMPTY."""
    if not isinstance(names, Names):
        raise InputError('choice takes Names, as in Phase = Names("bid", "play"); choice(Phase).')
    low = EMPTY if empty else 0
    return Field(Number(integer(low, len(names) - 1), low, names))


def zone(cards: Cards, *, full: bool = False) -> Any:
    """A deck, a hand, a row or the like. A `full` one starts with every card, unshuffled."""
    if not isinstance(cards, Cards):
        raise InputError("zone takes the game's Cards, as in zone(CARDS).")
    return Field(CardZone(cards, full))


def per_seat(*item: Any, start: int | None = None) -> Any:
    """One for each seat, as in `per_seat(0, 100)`, `per_seat(bool)` or `per_seat(zone(CARDS))`."""
    inner = _item("per_seat", item, start)
    if inner.visibility in ("private", "blind"):
        return inner
    setting = inner.setting and SeatSetting(**vars(inner.setting))
    return replace(inner, shape=Array(inner.shape, None), setting=setting)


def array(length: int | Names, *item: Any, start: int | None = None) -> Any:
    """So many of a field, or one for each of some Names, as in `array(Colour, 0, 5)`."""
    inner = _item("array", item, start)
    size, names = (len(length), length) if isinstance(length, Names) else (length, None)
    if type(size) is not int or not 1 <= size <= MAX_CELLS:
        raise InputError(f"The length of an array is from 1 to {MAX_CELLS:,}, not {size!r}.")
    if inner.setting or inner.visibility in ("private", "blind"):
        raise InputError(
            "An array cannot hold an option or a private field; put private outermost."
        )
    return replace(inner, shape=Array(inner.shape, size, names))


def grid(rows: int | Names, columns: int | Names, *item: Any, start: int | None = None) -> Any:
    """A board, read as `board[row, column]`."""
    lines = array(rows, array(columns, *item, start=start))
    return replace(lines, shape=replace(lines.shape, is_grid=True))


def _concealed(where: str, declared: Any) -> Field:
    found = _item(where, (declared,), None)
    if found.setting:
        raise InputError(f"An option cannot be {where}: everybody knows the rules.")
    if found.visibility not in ("public", where):
        raise InputError(
            f"A field is {where} or {found.visibility}, not both. For one that each seat has, "
            "and that nobody sees, write hidden(per_seat(...)); "
            "for one that its owner sees, private(...)."
        )
    return found


def private(field: Any, *, mine: str | None = None) -> Any:
    """One for each seat, which only that seat sees: `state.hand[seat]`, but `view.hand`."""
    return Field(_by_seat(_concealed("private", field).shape), "private", mine=mine)


def blind(field: Any) -> Any:
    """One for each seat, which all but that seat see. In `view.hand[seat]` its own is blank."""
    return Field(_by_seat(_concealed("blind", field).shape), "blind")


def _by_seat(shape: Shape) -> Shape:
    return shape if isinstance(shape, Array) and shape.length is None else Array(shape, None)


def hidden(field: Any) -> Any:
    """A field that nobody sees. Of a zone, the view has only `NAME_size`."""
    return replace(_concealed("hidden", field), visibility="hidden")


def option(default: Any, *details: Any, help: str = "") -> Any:
    """A rule that `--rule` and `--vary` can set, and that the game reads like any field.

    option(100, 10, 1000, "points that win"), option(True, "jokers are in"), option("fast", Mode)
    """
    help = next((detail for detail in details if isinstance(detail, str)), help)
    limits = [detail for detail in details if not isinstance(detail, str)]
    if len(limits) == 1 and isinstance(names := limits[0], Names):
        choices = tuple(name.lower() for name in names_of(names))
        chosen = choices[default if isinstance(default, int) else names[default]]
        return replace(choice(names), setting=Setting("", chosen, choices=choices, help=help))
    if isinstance(default, bool) and not limits:
        return Field(Number(BOOL), setting=Setting("", default, help=help))
    if len(limits) != 2 or not all(type(value) in (int, float) for value in (default, *limits)):
        raise InputError('Write an option as option(3, 1, 5, "what it means"), with its range.')
    low, high = limits
    if not low <= default <= high:
        raise InputError(f"The default {default} is outside its range, {low} to {high}.")
    if float in map(type, (default, low, high)):
        return Field(Number(FLOAT), setting=Setting("", float(default), low, high, help=help))
    return replace(number(low, high), setting=Setting("", default, low, high, help=help))
