"""The parts of a study as plain data, so that a cluster's worker can carry any of them out."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Request
from simulate.learning.player import player_in


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


@dataclass(frozen=True)
class Trained:
    """A player that the study has made. A part's arguments name it by its `label`."""

    label: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return short_hash(self.content)


PlayerRef = str | Trained  # a STRATEGY text, or a player that the study has made


def text_of(who: PlayerRef) -> str:
    return who if isinstance(who, str) else who.label


@dataclass(frozen=True)
class Part:
    """An experiment within a study. `arguments` override the study's own."""

    kind: Callable[[Request], Experiment]
    arguments: Mapping[str, Any]
    players: tuple[PlayerRef, ...] = ()  # that the arguments may name

    @property
    def _trained(self) -> list[Trained]:
        return [who for who in self.players if isinstance(who, Trained)]

    @cached_property
    def key(self) -> str:
        """The name under which its tallies are saved, whatever number of games it is to play.

        The name of the class `kind` is hashed too, so renaming one makes saved studies start again.
        """
        arguments = [item for item in self.arguments.items() if item[0] != "games"]
        digests = [(who.label, who.digest) for who in self._trained]
        return short_hash(repr((self.kind.__name__, arguments, digests)).encode())

    def with_arguments(self, **arguments: Any) -> "Part":
        return replace(self, arguments={**self.arguments, **arguments})

    def built(self, request: Request) -> Experiment:
        game = request.game
        players = {who.label: player_in(game, who.content, who.label) for who in self._trained}
        return self.kind(request.derived(request.command, self.arguments, players))
