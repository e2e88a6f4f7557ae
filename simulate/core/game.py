"""The contract between a game and everything that plays it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.core.cases import Question
from simulate.core.records import Record
from simulate.core.rng import Rng
from simulate.core.settings import Setting

MAX_SEATS = 6
MAX_TURNS = 512
OVER = 0  # the phase of a finished game
WHOLE_WIN = 60  # divisible by any number of tied winners, so win shares add up exactly

Counts = NDArray[np.int64]
Tallies = dict[str, Counts]
Tables = dict[str, list[dict[str, Any]]]
Layout = dict[str, Any]
ReadFile = Callable[[str], bytes]


@dataclass(frozen=True)
class Ratio:
    """A statistic still to be estimated: two tallies, each by group of deals."""

    numerators: Counts
    denominators: Counts
    bounds: tuple[float, float] | None = None  # None for a share, from 0 to 1
    scale: int = 1  # numerators count in units of 1/scale
    # Whether it averages only over cases that may be rare, such as the games in which a gate
    # closed. The summary then gives their number, and a report makes no claim on too few.
    conditional: bool = False


@dataclass(frozen=True)
class Metrics:
    """What a game adds to the engine's own statistics."""

    notes: type[Record]  # scratch for one game, for facts that the rules do not need
    # (notes, game tally, state, action), before the action applies
    observe: Callable[[Any, Any, Any, int], None]
    game_tally: type[Record]
    tally_game: Callable[[Any, Any, int], None]  # (tally, state, set of winning seats)
    game_tables: Callable[["Setup", Tallies], Tables]  # each field has one row a group of deals
    seat_tally: type[Record]  # added up for each strategy
    tally_seat: Callable[[Any, Any, int, int], None]  # (tally, state, seat, win share)
    strategy_tables: Callable[["Setup", Tallies], Tables]
    columns: tuple[str, ...]  # what `--keep-games` adds to a seat's row
    column: Callable[[Any, int, int], int]  # (state, seat, column number)


HIDDEN = "hidden"  # stands in a seat's view for a card, or the like, that it cannot see


@dataclass(frozen=True)
class Moment:
    """A scene, with the move that led to it. The opening has no move."""

    scene: dict[str, Any]
    mover: int | None = None
    action: str = ""


@dataclass(frozen=True)
class Notation:
    """A game in words. These run as plain Python, and each takes the setup's layout first."""

    action: Callable[[Layout, int], str]
    deal: Callable[[Layout, Any], dict[str, Any]]  # from the state before the first decision
    scene: Callable[[Layout, Any], dict[str, Any]]  # everything on the table, as JSON
    # (layout, scene before or None, scene after) -> the lines to print between two moves
    narrate: Callable[[Layout, dict[str, Any] | None, dict[str, Any]], list[str]]
    # (layout, moment, seat) -> the moment as that seat knows it, with the same parts in its scene.
    # Narration and captions are made from what it returns. Without it, a seat's view is refused.
    seen_by: Callable[[Layout, Moment, int], Moment] | None = None


@dataclass(frozen=True)
class Setup:
    """A game with its player count and every option settled."""

    game: "Game"
    players: int
    options: dict[str, Any]
    start: Any  # the state before any chance: all that the players and the options settle
    score_bounds: tuple[int, int]
    layout: Layout = field(default_factory=dict)  # the board, if any, as JSON
    given: dict[str, Any] = field(default_factory=dict)  # the options that the user set

    @property
    def rules(self) -> Any:
        return self.start.rules


@dataclass(frozen=True, eq=False)
class Game:
    """A state machine over one record.

    `view` is the prefix of `state` that holds what the deciding seat knows, so handing a strategy
    its view copies nothing. Functions from `deal` to `standing` must compile.
    """

    name: str
    title: str
    version: int  # goes up when the same seed and strategies would play another game
    players: range
    options: Mapping[str, Setting]
    set_up: Callable[[int, dict[str, Any], ReadFile], Setup]  # (players, given options, files)
    view: type[Any]
    state: type[Any]
    deal: Callable[[Any, Rng], None]  # (a copy of the set-up's start, rng)
    # (state with only its view filled in, rng, inference): deal the unseen rest; see `sample_world`
    deal_unseen: Callable[[Any, Rng, float], None]
    count_legal: Callable[[Any], int]
    nth_legal: Callable[[Any, int], int]
    is_legal: Callable[[Any, int], bool]
    apply: Callable[[Any, int], None]  # the action has been checked
    score: Callable[[Any, int], int]
    winners: Callable[[Any], int]  # the set of seats that win, or would if the game ended now
    share: Callable[[Any, int], float]  # a seat's part of the win
    payoff: Callable[[Any, int], float]  # what a seat plays for
    standing: Callable[[Any, int], int]  # from public facts alone; the highest leads
    metrics: Metrics
    notation: Notation
    questions: Mapping[str, Question] = field(default_factory=dict)
    variants: tuple[dict[str, Any], ...] = ({},)  # options under which `check` tries a strategy
    aliases: tuple[str, ...] = ()
    board_file: Callable[[], bytes] | None = None  # what `pomsim export` writes
    compiled: bool = True

    def __post_init__(self) -> None:
        self.view._game = self

    def descends_from(self, other: "Game") -> bool:
        return self is other

    def adapt(self, choose: Any, base: "Game") -> Any:
        return choose


def contract_of(game: Any) -> Game:
    found: Game = getattr(game, "GAME", game)
    return found


def game_of(kind: type) -> Game:
    """The game that a class of views or states belongs to."""
    if not hasattr(kind, "_game"):
        raise TypeError(f"expected a view or a world, got {kind.__name__}")
    return contract_of(kind._game)
