"""The contract between a game and everything that plays it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from simulate.core.cases import Question
from simulate.core.records import Record
from simulate.core.rng import Rng
from simulate.core.settings import Setting

# What `--keep-games` has for every game. A metric cannot take one of these names.
COLUMNS = "game", "deal", "seat", "strategy", "score", "win_share", "turns"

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
    number: int = -1  # of the action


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
class Measure:
    """One of an author's metrics."""

    name: str
    description: str
    by_seat: bool
    value: Callable[[Any, int], float]  # (finished state, seat); NaN where it does not apply
    written: Any  # the author's function


@dataclass(frozen=True)
class Outcome:
    """What the players are after."""

    # "win": one side wins. "score": each seeks its own score, as with chips or a high score.
    # "together": all win or all lose, as does one who plays alone.
    aim: Literal["win", "score", "together"] = "win"
    lowest_wins: bool = False
    teams: int = 0  # seat s is in team s % teams
    scored: bool = True  # False if a score only says who won
    competitive: bool = True  # False if the players have no rivals

    @property
    def sign(self) -> int:
        """What to multiply a score by, so that more is better."""
        return -1 if self.lowest_wins else 1


@dataclass(frozen=True)
class Setup:
    """A game with its player count and every option settled."""

    game: "Game"
    players: int
    options: dict[str, Any]
    start: Any  # the state before any chance: all that the players and the options settle
    score_bounds: tuple[int, int]
    layout: Layout  # the board or the fields, as JSON
    outcome: Outcome
    given: dict[str, Any] = field(default_factory=dict)  # the options that the user set
    named: str = ""  # the GAME text that gives this game in a command
    # Where `start` is a position, and a deal fills in the unseen: its file, and the usual set-up.
    position: str = ""
    usual: "Setup | None" = None

    @property
    def rules(self) -> Any:
        return self.start.rules

    @property
    def sides(self) -> int:
        """How many teams, or else players, there are."""
        return self.outcome.teams or self.players


@dataclass(frozen=True, eq=False)
class Game:
    """A state machine over one record. The kit makes it from what an author has written.

    `view` is the prefix of `state` that holds what the deciding seat knows, so handing a strategy
    its view copies nothing. Functions from `deal` to `standing` must compile.
    """

    name: str
    title: str
    version: int  # goes up when the same seed and strategies would play another game
    players: Sequence[int]
    default_players: int
    options: Mapping[str, Setting]
    set_up: Callable[[int, dict[str, Any], ReadFile], Setup]  # (players, given options, files)
    view: type[Any]
    state: type[Any]
    action_count: int  # every action is a number below this
    actions: Sequence[int]  # those numbers that are actions, rising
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
    standing: Callable[[Any, int], int] | None  # the highest leads
    winning_sides: Callable[[int], int]  # among how many a set of winning seats splits the win
    teams: int
    max_turns: int
    max_steps: int  # a game that takes so many is stopped, and scored as it stands
    metrics: Metrics
    measures: tuple[Measure, ...]
    notation: Notation
    questions: Mapping[str, Question]
    check_options: tuple[dict[str, Any], ...]  # options under which `check` tries it
    aliases: tuple[str, ...]
    board_file: Callable[[], bytes] | None  # what `pomsim export` writes
    compiled: bool
    unsampled: tuple[str, ...]  # concealed fields that a sampled world could not fill in
    family: str | None  # the game whose own report sections and drawings fit this one
    base: "Game | None"  # what it is a variant of
    author_functions: Mapping[str, Any]  # the author's functions, by role
    module: dict[str, Any]  # the globals of the file that declares it
    declaration: Any  # the kit's object

    @property
    def seat_room(self) -> int:
        """The length of tallies by seat. At least 6, since saved runs and streams depend on it."""
        return max(self.players[-1], 6)

    @property
    def whole_win(self) -> int:
        """Divisible by any number of tied winners, so that win shares add up exactly."""
        return math.lcm(*range(1, self.seat_room + 1))

    def lineage(self) -> Iterator["Game"]:
        """Itself, then what it is a variant of, and so on."""
        game: Game | None = self
        while game:
            yield game
            game = game.base

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        file = self.module.get("__file__")
        return self.name, file and Path(file).name, self.view.dtype, self.action_count

    def is_same(self, other: "Game") -> bool:
        """A file makes its game twice if the user's program imports it, and a run loads it too."""
        return self is other or self._identity == other._identity

    def descends_from(self, other: "Game") -> bool:
        return any(game.is_same(other) for game in self.lineage())


def contract_of(game: Any) -> Game:
    """The contract of a game, which is given as its module, its kit object or the contract."""
    if isinstance(game, ModuleType) and not hasattr(game, "GAME"):
        game = getattr(game, "game", None)
    found: Game = getattr(game, "GAME", game)
    return found


def game_of(kind: type) -> Game:
    """The game that a class of views or states belongs to."""
    if not hasattr(kind, "_game"):
        raise TypeError(f"expected a view or a world, got {kind.__name__}")
    return contract_of(kind._game)
