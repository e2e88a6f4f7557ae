"""The parts of a study as plain data, so that a cluster's worker can carry any of them out."""

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from simulate.core.game import Tallies
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Request
from simulate.learning.player import player_in

_MOST_HELD_BYTES = 150_000_000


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

    kind: type[Experiment]
    arguments: Mapping[str, Any]
    players: tuple[PlayerRef, ...] = ()  # that the arguments may name

    @property
    def trained(self) -> list[Trained]:
        return [who for who in self.players if isinstance(who, Trained)]

    @cached_property
    def key(self) -> str:
        """The name under which its tallies are saved, whatever number of games it is to play.

        The class counts by its name, or by its `saved_as` if it has been renamed since.
        """
        arguments = [item for item in self.arguments.items() if item[0] != "games"]
        digests = [(who.label, who.digest) for who in self.trained]
        name = vars(self.kind).get("saved_as", self.kind.__name__)
        return short_hash(repr((name, arguments, digests)).encode())

    def with_arguments(self, **arguments: Any) -> "Part":
        return replace(self, arguments={**self.arguments, **arguments})


class Parts:
    """A study's parts as experiments. Each is built and compiled once, whichever thread asks."""

    def __init__(self, request: Request) -> None:
        self._request, self.game, self._lock = request, request.game, threading.Lock()
        self._built: dict[tuple[str, Any], Experiment] = {}
        self._compiled: set[Experiment] = set()
        self._held_bytes = 0  # at most, as parts may share a player
        self._results: dict[tuple[str, int], dict[str, Any]] = {}

    def built(self, part: Part) -> Experiment:
        key, request = (part.key, part.arguments.get("games")), self._request
        with self._lock:
            if key not in self._built:
                players = {
                    w.label: player_in(request.game, w.content, w.label) for w in part.trained
                }
                self._held_bytes += sum(one.file.weights.nbytes for one in players.values())
                self._built[key] = part.kind(
                    request.derived(request.command, part.arguments, players)
                )
            return self._built[key]

    def compiled(self, part: Part) -> Experiment:
        experiment = self.built(part)
        with self._lock:
            if experiment not in self._compiled:
                experiment.compile()
                self._compiled.add(experiment)
        return experiment

    def release_if_large(self) -> None:
        """Forget what was built, if its networks take much memory. It is built again on demand."""
        with self._lock:
            if self._held_bytes > _MOST_HELD_BYTES:
                self._built, self._compiled, self._held_bytes = {}, set(), 0
                player_in.cache_clear()

    def results(self, part: Part, deals: int, tallies: Tallies) -> dict[str, Any]:
        """From the tallies of its first `deals` deals."""
        if (part.key, deals) not in self._results:
            self._results[part.key, deals] = self.built(part).results(deals, tallies)
        return self._results[part.key, deals]
