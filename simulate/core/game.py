"""The one description of a game, which everything that plays it reads."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from simulate.core.cases import Question
from simulate.core.policy import NO_ACTION
from simulate.core.records import Record
from simulate.core.rng import Rng
from simulate.core.settings import Setting

if TYPE_CHECKING:
    from simulate import kit
    from simulate.kit.card_rules import CardRules
    from simulate.kit.features import Offer
    from simulate.kit.hooks import Hooks
    from simulate.kit.layout import Records
    from simulate.kit.positions.forms import Form
    from simulate.kit.spaces import ActionSpace
    from simulate.kit.terms import Vocabulary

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
class Statistics:
    """What a game tallies by itself, beyond the engine's own statistics."""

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
    state: Any = None  # that the scene is of
    was_sealed: bool = False  # whether the seats were choosing at once


@dataclass(frozen=True)
class Notation:
    """A game in words. These run as plain Python, and each takes the setup's layout first."""

    action: Callable[[Layout, int], str]
    deal: Callable[[Layout, Any], dict[str, Any]]  # from the state before the first decision
    scene: Callable[[Layout, Any], dict[str, Any]]  # everything on the table, as JSON
    # (layout, scene before or None, scene after) -> the lines to print between two moves
    narrate: Callable[[Layout, dict[str, Any] | None, dict[str, Any]], list[str]]
    # (layout, moment, seat) -> the moment as that seat knows it, with the same parts in its scene.
    # Narration and captions are made from what it returns.
    seen_by: Callable[[Layout, Moment, int], Moment]
    narrates_counters: bool = True  # whether the opening's narration has the scene's plain numbers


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

    game: "GameSpec"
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

    def action_name(self, action: int) -> str:
        return self.game.look.notation.action(self.layout, action)


@dataclass(frozen=True)
class GameRules:
    """A state machine over one record. All but `derive` must compile."""

    deal: Callable[[Any, Rng], None]  # (a copy of the set-up's start, rng)
    apply: Callable[[Any, int], None]  # the action has been checked
    # Brings the view up to date for the seat that decides. False if it has no legal action.
    ask: Callable[[Any], bool]
    derive: Callable[[Any], None]  # completes a view that was typed by hand
    score: Callable[[Any, int], int]
    winners: Callable[[Any], int]  # the set of seats that win, or would if the game ended now
    # A side's half points and its tie-break; the highest wins. None if points do not decide.
    rank: Callable[[Any, int], tuple[int, Any]] | None
    share: Callable[[Any, int], float]  # a seat's part of the win
    payoff: Callable[[Any, int], float]  # what a seat plays for
    seeks_score: Callable[[Any], bool]  # whether that is its score, rather than its share
    standing: Callable[[Any, int], int] | None  # the highest leads
    winning_sides: Callable[[int], int]  # among how many a set of winning seats splits the win
    max_turns: int
    max_steps: int  # a game that takes so many is stopped, and scored as it stands
    compiled: bool


Sample = Callable[[Any, Rng, float], None]  # (state, rng, inference); see `sample_world`


@dataclass(frozen=True)
class Knowledge:
    """How a seat imagines what it cannot see."""

    deal_unseen: Sample  # fills in a state that has only its view
    unsampled: tuple[str, ...] = ()  # concealed fields that it could not fill in
    sampled: frozenset[str] = frozenset()  # the fields that the author's `sample` sets
    tells_places: bool = False  # whether the rules ever tell of the sort of a single card
    # Whether it keeps track of what the seats know, and its own functions can do without that.
    can_be_spared: bool = False
    # Gives a function that changes a sampled world a little, towards what the rivals' moves
    # suggest. A learned player's search goes from guess to guess with it.
    guess_improver: Callable[[], Sample] | None = None


@dataclass(frozen=True)
class NamedCard:
    """A card that some actions name, as a set-up has it."""

    name: str
    attributes: Mapping[str, Any]  # one that it lacks is absent, or None
    actions: Mapping[tuple[str, str], Sequence[int]]  # by their kind, and the argument that it is
    options: Mapping[str, str] = field(default_factory=dict)  # that set its numbers, by attribute


@dataclass(frozen=True)
class Measures:
    """What can be measured and asked."""

    statistics: Statistics
    metrics: tuple[Measure, ...]
    questions: Mapping[str, Question]
    cards: Callable[[Setup], Sequence[NamedCard]]


@dataclass(frozen=True)
class Look:
    """How it is shown and typed."""

    notation: Notation
    form: "Callable[[Setup], Form] | None" = None  # for typing the fields that the kit cannot read
    pages: str | None = None  # the name under which the reports have sections and drawings for it
    board_file: Callable[[], bytes] | None = None  # what `pomsim export` writes


@dataclass(frozen=True)
class Learning:
    """What it offers a learner."""

    features: "tuple[Offer, ...]" = ()  # of a position
    action_features: "tuple[Offer, ...]" = ()
    bluffing: bool = True  # False if its secrets give a learner no reason to mix its play
    # An action that mostly leads to nothing but more decisions. A learner pays a little for it.
    idle_action: int = NO_ACTION
    # A training from an earlier release lacks the features whose names have one of these words.
    newer_words: frozenset[str] = frozenset()
    # What a guide may speak of, if the game packs its fields by hand.
    terms: "Callable[[], Vocabulary] | None" = None


@dataclass(frozen=True)
class Source:
    """Where it was written."""

    declaration: "kit.Game"
    functions: Mapping[str, Any]  # the author's, by role, with those of its base
    hooks: "Hooks"  # the same as they must be called: with all arguments, and the cards' numbers
    own_roles: frozenset[str]  # those that are not its base's
    module: dict[str, Any]  # the globals of the file that declares it
    exported_as: str | None  # its name in `simulate`, if it is a package rather than one file
    starter: str | None  # the package with a strategy to start from, if it has one


@dataclass(frozen=True, eq=False)
class GameSpec:
    """All that the rest of pomsim knows of a game. The kit builds it from the author's `Game`."""

    name: str
    title: str
    aliases: tuple[str, ...]
    version: int  # goes up when the same seed and strategies would play another game
    base: "GameSpec | None"  # what it is a variant of
    players: Sequence[int]
    default_players: int
    teams: int
    options: Mapping[str, Setting]
    check_options: tuple[dict[str, Any], ...]  # options under which `check` tries it
    set_up: Callable[[int, dict[str, Any], ReadFile], Setup]  # (players, given options, files)
    records: "Records"
    actions: "ActionSpace"
    cards: "CardRules"
    rules: GameRules
    knowledge: Knowledge
    measures: Measures
    look: Look
    learning: Learning
    source: Source

    @property
    def state(self) -> type[Any]:
        return self.records.state

    @property
    def view(self) -> type[Any]:
        """The first part of the state, with what the deciding seat knows. So it needs no copy."""
        return self.records.view

    @property
    def seat_room(self) -> int:
        """The length of tallies by seat. At least 6, since saved runs and streams depend on it."""
        return max(self.players[-1], 6)

    @property
    def whole_win(self) -> int:
        """Divisible by any number of tied winners, so that win shares add up exactly."""
        return math.lcm(*range(1, self.seat_room + 1))

    def lineage(self) -> Iterator["GameSpec"]:
        """Itself, then what it is a variant of, and so on."""
        game: GameSpec | None = self
        while game:
            yield game
            game = game.base

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        file = self.source.module.get("__file__")
        view = self.source.declaration.as_written.records.view
        return self.name, file and Path(file).name, view.dtype, self.actions.size

    def is_same(self, other: "GameSpec") -> bool:
        """A file makes its game twice if the user's program imports it, and a run loads it too."""
        return self is other or self._identity == other._identity

    def descends_from(self, other: "GameSpec") -> bool:
        return any(game.is_same(other) for game in self.lineage())


def spec_of(game: Any) -> GameSpec:
    """Of a game that is given as its module, as the author's `Game`, or as this already."""
    if isinstance(game, ModuleType) and not hasattr(game, "GAME"):
        game = getattr(game, "game", None)
    found: GameSpec = getattr(game, "GAME", game)
    return found


def game_of(kind: type) -> GameSpec:
    """The game that a class of views or states belongs to."""
    if not hasattr(kind, "_game"):
        raise TypeError(f"expected a view or a world, got {kind.__name__}")
    return spec_of(kind._game)  # noqa: SLF001
