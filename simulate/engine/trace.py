"""One game, move by move: the usual loop, with a recorder in front of each strategy."""

from dataclasses import dataclass, field
from typing import Any

from simulate.core.errors import StrategyError
from simulate.core.game import WHOLE_WIN
from simulate.core.native.calls import Policy, make_policy, python_kernel
from simulate.core.rng import Rng
from simulate.engine import loop
from simulate.engine.faults import legal_names
from simulate.engine.match import Match
from simulate.engine.pools import interruptibly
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

    def _heading(self) -> dict[str, Any]:
        setup = self.match.setup
        return {
            "game": setup.game.name,
            "index": self.index,
            "rules": setup.options,
            "seats": self.seats,
        }

    def as_json(self) -> dict[str, Any]:
        game = self.match.setup.game
        steps = [
            {"seat": s.seat, "action": game.notation.action(action), "legal": legal_names(game, s)}
            for s, action in zip(self.states, self.actions, strict=False)
        ]
        ending = {"scores": self.scores, "win_shares": self.win_shares}
        return (
            self._heading() | {"deal": game.notation.deal(self.states[0]), "steps": steps} | ending
        )

    def as_film(self) -> dict[str, Any]:
        """For the viewer: the opening scene, and with each step the parts of it that changed."""
        notation = self.match.setup.game.notation
        scenes = [notation.scene(state) for state in self.states]
        steps = [
            {
                "seat": state.seat,
                "turn": state.turn,
                "action": notation.action(action),
                "changes": {part: now for part, now in after.items() if now != before[part]},
            }
            for state, action, before, after in zip(
                self.states, self.actions, scenes, scenes[1:], strict=False
            )
        ]
        ending = {"scores": self.scores, "win_shares": self.win_shares}
        return self._heading() | {"scene": scenes[0], "steps": steps} | ending

    def as_text(self) -> str:
        setup, seats = self.match.setup, self.seats
        notation, width = setup.game.notation, max(map(len, seats))
        scenes = [notation.scene(state) for state in self.states]
        lines = [
            f"{setup.game.title}, game {self.index} (seed {self.match.seed}, deal {self.deal})"
        ]
        lines += notation.narrate(setup.layout, None, scenes[0])
        for step, (state, action) in enumerate(zip(self.states, self.actions, strict=False)):
            who = f"turn {state.turn:<3} seat {state.seat} {seats[state.seat]:<{width}}"
            lines.append(f"{step:>4}  {who}  {notation.action(action)}")
            if step + 1 < len(scenes):
                told = notation.narrate(setup.layout, scenes[step], scenes[step + 1])
                lines += [f"        {line}" for line in told]
        for seat, (score, share) in enumerate(zip(self.scores, self.win_shares, strict=True)):
            outcome = "" if not share else ", wins" if share == 1 else ", shares the win"
            lines.append(f"seat {seat} {seats[seat]:<{width}}  scores {score}{outcome}")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.as_text()


def trace(match: Match, deal: int, rotation: int) -> Trace:
    """If a strategy fails, the trace ends there and holds the fault."""
    found, game = Trace(match, deal, rotation), match.setup.game

    def record(state: int, policy: int, rng: int) -> int:
        found.states.append(game.state._copied_from(state))
        found.actions.append(Policy._at(policy)(game.view._at(state), Rng._at(rng)))
        return found.actions[-1]

    recorder = python_kernel(record)
    recorders = [make_policy(recorder, policy) for policy in match.policies]
    try:
        played = interruptibly(
            lambda: match.play(deal, deal + 1, rotation=rotation, policies=recorders)
        )
    except StrategyError as fault:
        found.fault = fault
        return found
    found.states.append(played.last_state)
    found.scores = played.planes[loop.SEAT_SCORE].ravel().tolist()
    found.win_shares = (played.planes[loop.SEAT_SHARE].ravel() / WHOLE_WIN).tolist()
    return found
