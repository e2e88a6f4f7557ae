"""Which actions were ever legal."""

from collections.abc import Iterator

import numpy as np

from simulate.core.game import GameSpec
from simulate.experiments.check.findings import Finding, note, quoting, start_of
from simulate.experiments.check.played_states import PlayedStates, column
from simulate.kit.actions import Stretch
from simulate.kit.names import SEATS

_MOST_NAMED = 5


class LegalActions:
    """A game that brings its own numbering of actions has no kinds, and nothing is counted."""

    def __init__(self, game: GameSpec) -> None:
        self.game, self.games = game, 0
        self._space = game.actions
        self._seen = game.view()  # a view in which all is legal that ever was

    def add(self, positions: PlayedStates) -> None:
        self.games += positions.games
        if self._space.stretches and len(positions):
            kind, offset = self.game.view._fields["_legal"]
            masks = column(positions.rows, offset, np.int64, kind.length)
            for word, members in enumerate(np.bitwise_or.reduce(masks).tolist()):
                self._seen._legal[word] |= members

    def _possible(self, kind: Stretch) -> list[int]:
        """Without those that name a seat which no table of this game has."""
        seats = max(self.game.players)
        return [
            action
            for action in kind.numbers
            if all(
                values is not SEATS or int(word) < seats for values, word in kind.arguments(action)
            )
        ]

    def _never(self, kind: Stretch) -> list[int]:
        return [
            one for one in self._possible(kind) if not self.game.actions.is_legal(self._seen, one)
        ]

    @property
    def dead_kinds(self) -> list[Stretch]:
        """Without those of a variant's base game, which the variant may well forbid."""
        inherited = self.game.base.actions.size if self.game.base else 0
        own = (kind for kind in self._space.stretches if kind.first >= inherited)
        return [kind for kind in own if len(self._never(kind)) == len(self._possible(kind))]

    def as_json(self) -> list[dict[str, object]]:
        return [
            {
                "kind": kind.name,
                "actions": len(self._possible(kind)),
                "never_legal": len(self._never(kind)),
            }
            for kind in self._space.stretches
        ]

    def findings(self, command: str, is_conclusive: bool) -> Iterator[Finding]:
        """A whole kind that is never legal is a mistake. Some arguments often make no sense."""
        tried, at, dead = f"in {self.games:,} games", start_of(self.game, "legal"), self.dead_kinds
        for kind in self._space.stretches:
            never, size = self._never(kind), len(self._possible(kind))
            if is_conclusive and kind in dead:
                message = (
                    f"The action {kind.name} was never legal {tried}{quoting(at)}\nAllow it under "
                    "@game.legal, or remove it. If only good play leads to it, write a strategy "
                    "that gets there into the game's file: the check tries those too."
                )
                yield Finding("never legal", message, at, command=command, about=kind.name)
            elif len(never) == size:
                yield note("never legal", f"The action {kind.name} was never legal {tried}.")
            elif never:
                names = [self._space.name({}, action) for action in never[:_MOST_NAMED]]
                names += ["and others"] if len(never) > _MOST_NAMED else []
                share = f"{len(never):,} of the {size:,} {kind.name} actions"
                yield note("never legal", f"Never legal {tried}: {share} ({', '.join(names)}).")
