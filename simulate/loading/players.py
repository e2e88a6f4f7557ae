"""From STRATEGY text, such as `my.py::name:k=v`, to a strategy with its parameter values."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulate.compiler.reach import reach
from simulate.core.arrays import ArraySetting
from simulate.core.errors import InputError, unknown
from simulate.core.game import GameSpec
from simulate.core.parsing import as_text, assignments, join_assignments, split_commas
from simulate.core.policy import Policy
from simulate.kit.strategy import Binding, Strategy
from simulate.loading.catalog import built_in, decorator_argument, strategies_in
from simulate.loading.learned import is_learned, learned_in
from simulate.loading.sources import Sources
from simulate.loading.store import MAX_DATA_BYTES

_FILE = re.compile(r"(?!\w\w+\s*:\s*[\w-]+\s*=)(.+?)::(.*)", re.DOTALL)
_DRIVE = re.compile(r"(?:[A-Za-z]:(?=[/\\]))?")


def _split(text: str) -> tuple[str, str]:
    """A name or a path, and the parameters after it."""
    start = _DRIVE.match(text).end()  # type: ignore[union-attr]
    name, _, parameters = text[start:].partition(":")
    return text[:start] + name, parameters


@dataclass(frozen=True, eq=False)
class Player:
    """A strategy and the parameters that were given for it."""

    head: str  # the text up to the parameters
    strategy: Strategy
    given: Mapping[str, Any]
    game: GameSpec

    @property
    def name(self) -> str:
        """The text that gives this player again."""
        texts = {name: as_text(value) for name, value in self.given.items()}
        return f"{self.head}:{join_assignments(texts)}" if self.given else self.head

    def __str__(self) -> str:
        return self.name

    @property
    def values(self) -> dict[str, Any]:
        defaults = {name: setting.default for name, setting in self.strategy.parameters.items()}
        return {
            name: Player(value.name, value, {}, self.game) if isinstance(value, Strategy) else value
            for name, value in (defaults | dict(self.given)).items()
        }

    @property
    def identity(self) -> tuple[Any, ...]:
        """Equal for players that play alike, however they were written."""
        values = (v.identity if isinstance(v, Player) else v for v in self.values.values())
        return self.strategy, *values

    @property
    def is_built_in(self) -> bool:
        return self.strategy in built_in(self.game).values()

    @property
    def fingerprint(self) -> str:
        return reach(self.identity, game=self.game).fingerprint

    @cached_property
    def policy(self) -> Policy:
        values = {n: v.policy if isinstance(v, Player) else v for n, v in self.values.items()}
        return self.binding.policy(values)

    @property
    def binding(self) -> Binding:
        return self.strategy.binding(self.game)

    @property
    def bindings(self) -> set[Binding]:
        """Every strategy that a decision of its may be handed to, its own included."""
        return {other for part in self.parts() for other in part.binding.reachable_with_defaults}

    def parts(self) -> Iterator["Player"]:
        """Itself, and the players that are its parameters."""
        yield self
        for value in self.values.values():
            if isinstance(value, Player):
                yield from value.parts()


class Roster:
    """Resolves STRATEGY texts for one game. `live` holds strategies that were given as objects."""

    def __init__(
        self, game: GameSpec, sources: Sources, live: Mapping[str, Strategy] | None = None
    ) -> None:
        self.game, self.sources, self.live = game, sources, dict(live or {})

    def player(self, text: str) -> Player:
        text = text.strip()
        if text.startswith("(") and text.endswith(")"):
            text = text[1:-1].strip()
        in_file = _FILE.fullmatch(text)
        name, parameters = _split(in_file[2] if in_file else text)
        name = name.strip()
        head = f"{in_file[1]}::{name}" if in_file else name
        if head in self.live:
            found = self.live[head]
        elif in_file:
            found = self._from_file(in_file[1], name)
        elif name.lower() not in built_in(self.game) and is_learned(name, self.sources):
            found = learned_in(self.game, name, self.sources)
        else:
            head, found = name.lower(), self._built_in(name, text)
        if not self.game.descends_from(found.game):
            raise InputError(f"{head} plays {found.game.title}, not {self.game.title}.")
        given = assignments("parameter", split_commas(parameters))
        try:
            return self.changed(Player(head, found, {}, self.game), given)
        except InputError as error:
            if ":" not in parameters or "(" in parameters or len(given) < 2:
                raise
            raise InputError(
                f"{error}\nAn inner strategy's parameters go in brackets: rollout=(name:a=1,b=2)"
            ) from None

    def changed(self, player: Player, changes: Mapping[str, object]) -> Player:
        given = dict(player.given)
        for name, value in changes.items():
            setting = player.strategy.parameter(name)
            if isinstance(setting.default, Strategy):
                given[setting.name] = self.player(str(value))
            elif isinstance(setting, ArraySetting):
                path = str(value).strip().removeprefix("(").removesuffix(")")
                given[setting.name] = setting.from_file(
                    path, self.sources.read(path, MAX_DATA_BYTES)
                )
            else:
                given[setting.name] = setting.parse(value)
        return Player(player.head, player.strategy, given, self.game)

    def _built_in(self, name: str, text: str) -> Strategy:
        known = built_in(self.game)
        if name.lower() in known:
            return known[name.lower()]
        if file := re.match(r".*?\.py\b", text):
            names = list(self._defined_in(file[0])) or ["NAME"]
            raise InputError(
                f"Name a strategy of the file after '::', as in {file[0]}::{names[0]}."
            )
        raise unknown(f"strategy for {self.game.title}:", name, known)

    def _defined_in(self, path: str) -> dict[str, Strategy]:
        """The file's own strategies first, then those it imports."""
        module = self.sources.load(path)
        held = strategies_in(vars(module)).items()
        return dict(sorted(held, key=lambda item: item[1].__module__ != module.__name__))

    def _from_file(self, path: str, name: str) -> Strategy:
        known = self._defined_in(path)
        if name in known:
            return known[name]
        if callable(getattr(self.sources.load(path), name, None)):
            raise InputError(
                f"{name} in {path} needs @strategy({decorator_argument(self.game)}) above it."
            )
        raise unknown(f"strategy in {path}:", name, known)
