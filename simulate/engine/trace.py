"""One game, move by move, as text, as JSON and for the viewer."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from simulate.core.errors import StrategyError
from simulate.engine.faults import legal_names
from simulate.engine.match import Match
from simulate.engine.table import begin_deal, take_seats


@dataclass
class Trace:
    """`states[i]` is the game before step i; a finished game has one more state than actions."""

    match: Match
    deal: int
    rotation: int
    states: list[Any] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    win_shares: list[float] = field(default_factory=list)
    fault: StrategyError | None = None

    @property
    def index(self) -> int:
        return self.deal * self.match.rotations + self.rotation

    @property
    def seats(self) -> list[str]:
        table = self.match.table()
        begin_deal(table, self.deal)
        take_seats(table, self.rotation)
        lineup = self.match.lineup(self.deal)
        return [lineup[table.slots[seat]].name for seat in range(table.players)]

    @property
    def _moves(self) -> list[tuple[Any, str]]:
        setup = self.match.setup
        names = [setup.game.notation.action(setup.layout, action) for action in self.actions]
        return list(zip(self.states, names, strict=False))

    @property
    def _scenes(self) -> list[dict[str, Any]]:
        setup = self.match.setup
        return [setup.game.notation.scene(setup.layout, state) for state in self.states]

    def _record(self, **middle: Any) -> dict[str, Any]:
        setup = self.match.setup
        head = {"game": setup.game.name, "index": self.index, "rules": setup.options}
        ending = {"scores": self.scores, "win_shares": self.win_shares}
        return head | {"seats": self.seats} | middle | ending

    def as_json(self) -> dict[str, Any]:
        setup = self.match.setup
        steps = [
            {"seat": state.seat, "action": action, "legal": legal_names(setup, state)}
            for state, action in self._moves
        ]
        return self._record(
            deal=setup.game.notation.deal(setup.layout, self.states[0]), steps=steps
        )

    def as_recording(self) -> dict[str, Any]:
        """For the viewer: the opening scene, and with each step the parts of it that changed."""
        scenes = self._scenes
        steps = [
            {
                "seat": state.seat,
                "turn": state.turn,
                "action": action,
                "changes": {part: now for part, now in after.items() if now != before[part]},
            }
            for (state, action), (before, after) in zip(self._moves, pairwise(scenes), strict=False)
        ]
        return self._record(scene=scenes[0], steps=steps)

    def as_text(self) -> str:
        setup, seats, scenes = self.match.setup, self.seats, self._scenes
        narrate, width = setup.game.notation.narrate, max(map(len, seats))
        lines = [
            f"{setup.game.title}, game {self.index} (seed {self.match.seed}, deal {self.deal})"
        ]
        lines += narrate(setup.layout, None, scenes[0])
        for step, (state, action) in enumerate(self._moves):
            who = f"turn {state.turn:<3} seat {state.seat} {seats[state.seat]:<{width}}"
            lines.append(f"{step:>4}  {who}  {action}")
            if step + 1 < len(scenes):
                told = narrate(setup.layout, scenes[step], scenes[step + 1])
                lines += [f"        {line}" for line in told]
        for seat, (score, share) in enumerate(zip(self.scores, self.win_shares, strict=True)):
            outcome = "" if not share else ", wins" if share == 1 else ", shares the win"
            lines.append(f"seat {seat} {seats[seat]:<{width}}  scores {score}{outcome}")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.as_text()
