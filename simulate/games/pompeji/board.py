"""The board file: its format, and the checks that a board must pass to be playable."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations
from typing import Annotated, Any, Self
from unicodedata import normalize
from weakref import WeakKeyDictionary

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from simulate.core.errors import InputError, as_sentence, suggestion
from simulate.core.listener import Listener, listener
from simulate.games.pompeji import state
from simulate.games.pompeji.grid import (
    MAX_COLUMNS,
    MAX_ROWS,
    city_of,
    connected,
    mask,
    square,
    square_name,
    square_names,
)

MAX_SPACES = 20
# A command reads its board again for each setting and each number of players.
_warned: WeakKeyDictionary[Listener, set[str]] = WeakKeyDictionary()


def _word(text: str) -> str:
    if not re.fullmatch(r"\w[\w -]{0,19}", text):
        raise ValueError(f"{text!r} must be a name of up to 20 letters, digits, spaces or hyphens")
    return text


def _building_number(text: str) -> str:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= state.MAX_BUILDING):
        raise ValueError(f"buildings are numbered from 1 to {state.MAX_BUILDING}, not {text!r}")
    return text if text[0] != "0" else _building_number(f"#{text}")


def _number(given: Any) -> Any:
    """Pydantic would take true for 1. A number in quotes is plain enough, and passes."""
    if isinstance(given, bool) or given is None:
        raise ValueError(f"must be a whole number, not {json.dumps(given)}")
    return given


Tidy = StringConstraints(strip_whitespace=True, to_lower=True)
Square = Annotated[str, AfterValidator(lambda name: square_name(square(name)))]
Word = Annotated[str, Tidy, AfterValidator(_word)]
Number = Annotated[int, BeforeValidator(_number)]
Spaces = Annotated[Number, Field(ge=1, le=MAX_SPACES)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return given


class Vent(_Part):
    square: Square
    tiles: Number = Field(ge=0, le=state.MAX_TILES)


class Building(_Part):
    colour: Word
    cards: Number = Field(ge=0, le=state.MAX_CARDS)
    parts: list[Annotated[dict[Square, Spaces], Field(min_length=1)]] = Field(min_length=1)


class Board(_Part):
    columns: Number = Field(ge=1, le=MAX_COLUMNS)
    rows: Number = Field(ge=1, le=MAX_ROWS)
    outside: list[Square] = []
    gates: list[Square] = Field(min_length=1, max_length=state.MAX_GATES)
    vents: dict[Word, Vent] = Field(min_length=1, max_length=state.MAX_SYMBOLS)
    dual_tiles: list[tuple[Word, Word]] = Field([], max_length=state.MAX_DUAL_TILES)
    buildings: dict[Annotated[str, AfterValidator(_building_number)], Building]
    neutral: dict[Square, Spaces] = {}

    def _spaces(self) -> Iterator[tuple[str, str]]:
        for number, building in self.buildings.items():
            yield from ((name, f"building {number}") for part in building.parts for name in part)
        yield from ((name, "a neutral building") for name in self.neutral)

    @model_validator(mode="after")
    def _squares_fit(self) -> Self:
        blocked = [(name, "the outside") for name in dict.fromkeys(self.outside)]
        blocked += [(vent.square, f"the {symbol} vent") for symbol, vent in self.vents.items()]
        # A gate may share its square with a building, and nothing else shares at all.
        for walkable in (self._spaces(), ((name, "a gate") for name in self.gates)):
            taken: dict[str, str] = {}
            for name, use in (*blocked, *walkable):
                if name not in square_names(self.columns, self.rows):
                    size = f"{self.columns} columns and {self.rows} rows"
                    raise ValueError(f"{use} is on {name}, beyond the board's {size}")
                if taken.get(name) == use:
                    raise ValueError(f"{name} is listed twice as {use}")
                if name in taken:
                    raise ValueError(f"{name} is both {taken[name]} and {use}")
                taken[name] = use
        return self

    @model_validator(mode="after")
    def _all_can_flee(self) -> Self:
        safe = connected(mask(self.gates), city_of(self.model_dump()))
        for name, use in self._spaces():
            if not safe & mask([name]):
                raise ValueError(f"{use} on {name} has no way to a gate")
        return self

    @model_validator(mode="after")
    def _cards_and_tiles_suffice(self) -> Self:
        cards = sum(building.cards for building in self.buildings.values())
        if not state.SET_ASIDE <= cards <= state.MAX_CARDS:
            limits = f"{state.SET_ASIDE} to {state.MAX_CARDS}"
            raise ValueError(f"the buildings have {cards} 'cards' in all; a game needs {limits}")
        tiles = sum(vent.tiles for vent in self.vents.values())
        if not 1 <= tiles <= state.MAX_TILES:
            raise ValueError(f"the vents have {tiles} 'tiles' in all, not 1 to {state.MAX_TILES}")
        for sides in self.dual_tiles:
            for symbol in sides:
                if symbol not in self.vents:
                    hint = suggestion(symbol, self.vents)
                    raise ValueError(f"dual_tiles: there is no {symbol!r} vent. {hint}")
            if sides[0] == sides[1]:
                raise ValueError(f"dual_tiles: a tile has {sides[0]!r} on both sides")
        return self


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two equal keys, and quietly drop a square or a building."""
    for key, times in Counter(key.strip().lower() for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key!r} is there twice")
    return dict(pairs)


def _look_alike(first: str, second: str) -> bool:
    """True of grey and gray, and of red and rde, but not of grey and green."""
    first, second = normalize("NFKC", first), normalize("NFKC", second)
    enough = 0.66 if len(first) == len(second) else 0.7
    return SequenceMatcher(None, first, second).ratio() >= enough


def _doubtful_colours(board: Board) -> Iterator[str]:
    """A misspelt colour is a new colour, which changes where relatives may go."""
    counts = Counter(building.colour for building in board.buildings.values())
    owner = {building.colour: number for number, building in board.buildings.items()}
    for (usual, _), (rare, times) in combinations(counts.most_common(), 2):
        if times == 1 and _look_alike(usual, rare):
            yield (
                f"only building {owner[rare]} is {rare!r}, which counts as a colour of its own. "
                f"Did you mean {usual!r}?"
            )


def _warn_once(text: str) -> None:
    told = _warned.setdefault(listener(), set())
    if text not in told:
        told.add(text)
        listener().notice(text)


def parse_board(content: bytes, name: str) -> dict[str, Any]:
    """The board as checked JSON, with tidy names and every key present."""
    board = _checked(content, name)
    for doubt in _doubtful_colours(board):
        _warn_once(f"On the board {name}, {doubt}")
    return board.model_dump(mode="json")


def _checked(content: bytes, name: str) -> Board:
    try:
        given = json.loads(content, object_pairs_hook=_without_repeats)
        return Board.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        path = ".".join(str(key) for key in first["loc"] if key != "[key]")
        problem = "missing" if first["type"] == "missing" else first["msg"]
        problem = problem.removeprefix("Value error, ")
        if path:
            problem = f"{path}: {problem}"
    except json.JSONDecodeError as error:
        problem = f"not JSON at line {error.lineno}, column {error.colno}: {error.msg}"
    except UnicodeDecodeError:
        problem = "not UTF-8 text; save it as UTF-8"
    except (ValueError, RecursionError) as error:
        problem = str(error)
    raise InputError(f"The board {name} cannot be used: {as_sentence(problem)}")
