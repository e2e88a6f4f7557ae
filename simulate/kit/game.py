"""`Game` and `Variant`: where an author's declarations and functions are gathered."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from simulate.core import game as engine
from simulate.core.errors import InputError, suggestion
from simulate.core.namespaces import Namespace
from simulate.core.position import MAX_SEATS
from simulate.kit.actions import stretches_of
from simulate.kit.contracts import Definition, contract_for
from simulate.kit.features import Features, Offer
from simulate.kit.hooks import ARGUMENTS, Hooks, with_arguments
from simulate.kit.layout import Records
from simulate.kit.measures import measure_of
from simulate.kit.outcomes import MAX_SCORE
from simulate.kit.overrides import Overrides
from simulate.kit.spaces import space_of
from simulate.kit.state import State

F = TypeVar("F", bound=Callable[..., Any])
OUTCOMES = "highest", "lowest", "chips", "cooperative"
DEFAULT_STEPS, MAX_STEPS = 10_000, 1_000_000


class Game(Namespace):
    """A game: its state, its actions, and the functions that its decorators mark.

    `outcome` is "highest" or "lowest" where that score wins, "chips" where the score itself is the
    aim, or "cooperative". With `teams`, seat s is in team s % teams. `scores` is their range.
    """

    def __init__(
        self,
        name: str,
        state: type[State],
        actions: type | None = None,
        *,
        players: int | Iterable[int] = 2,
        default_players: int | None = None,
        title: str | None = None,
        outcome: str = "highest",
        teams: int = 0,
        scores: tuple[int, int] | None = None,
        max_steps: int = DEFAULT_STEPS,
        compiled: bool = True,
        version: int = 1,
        overrides: Overrides | None = None,
    ) -> None:
        overrides = overrides or Overrides()
        counts = _player_counts(players)
        space = overrides.space or space_of(actions or object)
        records = Records(_state(state), space.fields, counts[-1], checked=not overrides.trusted)
        self._begin(
            Definition(
                name=name,
                title=title or _title(name),
                players=counts,
                default_players=default_players or counts[0],
                records=records,
                space=space,
                hooks=Hooks(),
                outcome=outcome,
                teams=teams,
                scores=scores,
                max_steps=max_steps,
                compiled=compiled,
                version=version,
                overrides=overrides,
                module=sys._getframe(1).f_globals,
            )
        )

    def _begin(self, definition: Definition) -> None:
        _require_sense(definition)
        self._definition = definition
        self.View = definition.records.view
        self.View._game = self

    @cached_property
    def GAME(self) -> engine.Game:
        """The engine's contract. It is made on first use, once all functions are marked."""
        definition = self._definition
        names = (name for name, value in definition.module.items() if value is self)
        home = next(names, "game")
        self._State = definition.records.state
        for kind, name in ((self.View, "View"), (self._State, "_State")):  # for pickle to find
            kind.__module__, kind.__qualname__ = (
                definition.module.get("__name__", ""),
                f"{home}.{name}",
            )
        return contract_for(definition, self)

    def __repr__(self) -> str:
        return f"<game {self._definition.name}>"

    def _require_open(self, role: str) -> None:
        if "GAME" in vars(self):
            raise InputError(
                f"@game.{role} comes too late: the game has been used. Define it anew."
            )

    def _mark(self, role: str, function: F) -> F:
        self._require_open(role)
        if role in self._definition.written:
            raise InputError(f"There is a @game.{role} already. Call both from one function.")
        self._definition.written[role] = function
        setattr(self._definition.hooks, role, with_arguments(function, role, ARGUMENTS[role]))
        return function

    def setup(self, function: F) -> F:
        """`(state, chance)`: shuffle and deal. Each field already has its starting value."""
        return self._mark("setup", function)

    def legal(self, function: F) -> F:
        """`(view, allow)`: call `allow(action)` for each action that the deciding seat may take."""
        return self._mark("legal", function)

    def apply(self, function: F) -> F:
        """`(state, action, chance)`: carry out a legal action of `state.seat`."""
        return self._mark("apply", function)

    def reveal(self, function: F) -> F:
        """`(state, actions, chance)`: carry out what all seats chose at once, `actions[seat]`."""
        return self._mark("reveal", function)

    def score(self, function: F) -> F:
        """`(state, seat)`: a seat's points at the end, as a whole number."""
        return self._mark("score", function)

    def tie_break(self, function: F) -> F:
        """`(state, seat)`: a number or a tuple. Between equal scores, the higher one wins."""
        return self._mark("tie_break", function)

    def won(self, function: F) -> F:
        """`(state, seat)`: whether a seat has won, in a game that is not decided by its score."""
        return self._mark("won", function)

    def standing(self, function: F) -> F:
        """`(state, seat)`: a seat's points so far, for the report's charts of who leads."""
        return self._mark("standing", function)

    def head_start(self, function: F) -> F:
        """`(state, seat, points)`: in a race, put a seat's `start_points` on the track."""
        return self._mark("head_start", function)

    def sample(self, function: F) -> F:
        """`(state, chance)`: for search, guess the concealed fields that are not zones."""
        return self._mark("sample", function)

    def derive(self, function: F) -> F:
        """`(view)`: in a position typed by hand, set the fields that follow from the others.

        It runs as plain Python, and raises ValueError for a position that cannot occur.
        """
        return self._mark("derive", function)

    def metric(self, function: F) -> F:
        """`(state, seat)` or `(state)`: a number to measure at the end, or else None."""
        self._require_open("metric")
        measure = measure_of(function)
        taken = {*engine.COLUMNS, *self._definition.overrides.metrics.columns}
        if measure.name in taken | {other.name for other in self._definition.measures}:
            raise InputError(f"The name {measure.name} is taken. Give this metric another.")
        self._definition.measures.append(measure)
        return function

    def question(self, function: Any = None, /, **by: Any) -> Any:
        """`(view, compare)`: for `whatif`, call `compare(action, other)` where both are legal.

        With `@game.question(coins=range(20))`, call `compare(action, other, view.coins)`.
        """
        self._require_open("question")
        if len(by) > 1:
            raise InputError("A question lists its answers by one thing at most.")

        def mark(marked: F) -> F:
            self._definition.questions[marked.__name__.lower()] = marked, by
            return marked

        return mark(function) if function else mark

    def features(self, declared: type) -> Callable[[F], F]:
        """`(view, see)`: for `learn`, call `see(feature)` or `see(feature, value)`."""
        return self._offering("features", declared, self._definition.features)

    def action_features(self, declared: type) -> Callable[[F], F]:
        """`(view, see)`: the same for legal actions, as `see(action, feature, value)`."""
        return self._offering("action_features", declared, self._definition.action_features)

    def _offering(self, role: str, declared: type, offers: list[Offer]) -> Callable[[F], F]:
        self._require_open(role)
        if not (isinstance(declared, type) and issubclass(declared, Features)):
            raise InputError(f"Write @game.{role}(Sees), where Sees is a subclass of Features.")

        def mark(function: F) -> F:
            checked = with_arguments(function, role, ("view", "see"))
            offers.append(Offer(stretches_of(declared), checked))
            return function

        return mark


class Variant(Game):
    """House rules for another game. What it does not change stays as it is.

    `state` declares further options and fields, and `actions`, a subclass of the base's, further
    actions. In its functions, `game.base.apply(...)` and so on are the usual rules.
    """

    def __init__(
        self,
        name: str,
        base: Any,
        state: type[State] = State,
        actions: type | None = None,
        *,
        title: str | None = None,
        **changes: Any,
    ) -> None:
        parent = engine.contract_of(base)
        if not isinstance(parent, engine.Game):
            raise InputError("Give the game to vary second, as in Variant('house', pompom, House).")
        usual: Definition = parent.declaration._definition
        for key in changes.keys() - _CHANGEABLE:
            raise InputError(f"A variant cannot change {key}. {suggestion(key, _CHANGEABLE)}")
        space = space_of(actions) if actions else usual.space
        if space.stretches[: len(usual.space.stretches)] != usual.space.stretches or (
            actions and usual.overrides.space
        ):
            raise InputError(f"Further actions need a subclass of the Actions of {usual.title}.")
        records = Records(_state(state), space.fields, usual.records.seats, usual.records)
        if "players" in changes:
            changes["players"] = counts = _player_counts(changes["players"])
            if not {*counts} <= {*range(usual.players[0], usual.players[-1] + 1)}:
                raise InputError(f"A variant keeps within the player counts of {usual.title}.")
            if usual.default_players not in counts:
                changes.setdefault("default_players", counts[0])
        self.base = usual.hooks
        changes.setdefault("scores", None)  # other rules may give other scores
        self._begin(
            replace(
                usual,
                name=name,
                title=title or f"{usual.title} ({_title(name).lower()})",
                records=records,
                space=space,
                hooks=replace(usual.hooks),
                module=sys._getframe(1).f_globals,
                base=parent,
                written={},
                measures=list(usual.measures),
                questions=dict(usual.questions),
                features=list(usual.features),
                action_features=list(usual.action_features),
                **changes,
            )
        )


_CHANGEABLE = "players", "default_players", "outcome", "teams", "scores", "max_steps", "compiled"


def _title(name: str) -> str:
    return str(name).replace("_", " ").capitalize()


def _state(state: Any) -> type[State]:
    if not (isinstance(state, type) and issubclass(state, State)):
        raise InputError(
            "A game needs its fields: a subclass of State, as the argument after its name."
        )
    return state


def _player_counts(players: int | Iterable[int]) -> tuple[int, ...]:
    counts = tuple(sorted({players} if isinstance(players, int) else set(islice(players, 100))))
    if not (counts and all(type(n) is int and 1 <= n <= MAX_SEATS for n in counts)):
        raise InputError(f"players must be from 1 to {MAX_SEATS}, as in 2, range(2, 5) or (4, 6).")
    return counts


def _require_sense(game: Definition) -> None:
    if not (isinstance(game.name, str) and re.fullmatch(r"[\w-]{1,60}", game.name)):
        raise InputError(
            "A game's name is letters, digits, hyphens and underscores, as in 'no_thanks'."
        )
    if game.outcome not in OUTCOMES:
        hint = suggestion(str(game.outcome), OUTCOMES)
        raise InputError(f"outcome cannot be {game.outcome!r}. {hint}")
    if game.default_players not in game.players:
        raise InputError("default_players must be one of the player counts.")
    if game.teams and (game.teams < 2 or any(count % game.teams for count in game.players)):
        raise InputError("teams must be 2 or more, and divide each player count.")
    if game.teams and game.outcome in ("chips", "cooperative"):
        raise InputError("Only a game that one side wins can have teams.")
    low, high = game.scores or (0, 1)
    if not -MAX_SCORE <= low < high <= MAX_SCORE:
        raise InputError(f"scores must be (low, high), each within {MAX_SCORE:,} of 0.")
    if not 1 <= game.max_steps <= MAX_STEPS:
        raise InputError(f"max_steps must be from 1 to {MAX_STEPS:,}.")
