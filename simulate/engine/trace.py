"""One game, move by move, as text, as JSON and for the viewer: whole, or as one seat saw it."""

from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

from simulate.core.errors import Fault
from simulate.core.game import Moment, Outcome
from simulate.core.parsing import whole_number
from simulate.engine.match import Match
from simulate.engine.standings import Standing, standings
from simulate.engine.table import begin_deal, take_seats
from simulate.engine.wording import legal_names
from simulate.kit.glossary import glossary_of

Seat = int | str | None  # None for the view that hides nothing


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
    fault: Fault | None = None
    names: list[str] | None = None  # by seat, where not all are the match's strategies
    number: int | None = None  # among a person's games, of which several may have one deal

    def note_ending(self, state: Any) -> None:
        """There is no result until the game is over."""
        game, seats = self.match.setup.game, range(state.players if state.over else 0)
        self.scores = [game.rules.score(state, seat) for seat in seats]
        self.win_shares = [float(game.rules.share(state, seat)) for seat in seats]

    @property
    def index(self) -> int:
        usual = self.deal * self.match.rotations + self.rotation
        return usual if self.number is None else self.number

    @property
    def seats(self) -> list[str]:
        if self.names:
            return self.names
        table = self.match.table()
        begin_deal(table, self.deal)
        take_seats(table, self.rotation)
        lineup = self.match.lineup(self.deal)
        return [lineup[table.slots[seat]].name for seat in range(table.players)]

    @property
    def _is_unfinished(self) -> bool:
        return bool(self.states[-1]._unfinished)

    def _watcher(self, seat: Seat) -> int | None:
        last = self.match.setup.players - 1
        return None if seat is None else whole_number("seat", seat, 0, last)

    def _moments(self) -> list[Moment]:
        """The opening, and one for each action. One that failed leaves the scene as it was."""
        setup = self.match.setup
        scenes = [setup.game.look.notation.scene(setup.layout, state) for state in self.states]
        moments = [Moment(scenes[0], state=self.states[0])]
        for step, (before, action) in enumerate(zip(self.states, self.actions, strict=False)):
            after = min(step + 1, len(scenes) - 1)
            move = before.seat, setup.action_name(action), action
            moments.append(Moment(scenes[after], *move, self.states[after], before.together))
        return moments

    def _seen(self, moments: list[Moment], seat: int | None) -> list[Moment]:
        setup = self.match.setup
        seen_by = setup.game.look.notation.seen_by
        return moments if seat is None else [seen_by(setup.layout, m, seat) for m in moments]

    def moments(self, seat: int | None) -> list[Moment]:
        return self._seen(self._moments(), seat)

    @property
    def _standings(self) -> list[Standing]:
        return standings(self.match.setup, self.states[-1], self.scores, self.win_shares)

    def endings(self) -> list[tuple[int, str]]:
        """Each seat, from the first to the last, with how the game ended for it in words."""
        outcome, endings = self.match.setup.outcome, []
        for seat, ahead_on, place in self._standings:
            words = _ending(outcome, seat, self.scores[seat], self.win_shares)
            endings.append((seat, f"{words}, {place} on {ahead_on}" if ahead_on else words))
        return endings

    def _record(self, seat: int | None, **middle: Any) -> dict[str, Any]:
        setup = self.match.setup
        head = {"game": setup.game.name, "index": self.index, "rules": setup.options}
        watcher = {} if seat is None else {"seen_by": seat}
        ending = {"scores": self.scores, "win_shares": self.win_shares}
        return head | {"seats": self.seats} | watcher | middle | ending

    def _steps(self, actions: list[Any], seat: int | None) -> list[dict[str, Any]]:
        setup = self.match.setup
        return [
            {
                "seat": state.seat,
                "action": action,
                "legal": legal_names(setup, state) if seat in (None, state.seat) else None,
            }
            for state, action in zip(self.states, actions, strict=False)
        ]

    def as_json(self, seat: Seat = None) -> dict[str, Any]:
        """A seat's view has no `deal`, nor a rival's legal actions, but the scenes that it saw."""
        setup, seat = self.match.setup, self._watcher(seat)
        if seat is None:
            notation = setup.game.look.notation
            steps = self._steps([setup.action_name(a) for a in self.actions], seat)
            opening = notation.scene if setup.usual else notation.deal
            return self._record(seat, deal=opening(setup.layout, self.states[0]), steps=steps)
        moments = self.moments(seat)
        steps = self._steps([moment.action for moment in moments[1:]], seat)
        for step, changes in zip(steps, _changes([m.scene for m in moments]), strict=True):
            step["changes"] = changes
        return self._record(seat, deal=None, scene=moments[0].scene, steps=steps)

    def as_recording(self, seat: Seat = None) -> dict[str, Any]:
        """For the viewer: the opening scene, and with each step the parts of it that changed.

        The whole game comes with `views`, which say how each seat's view differs from it.
        """
        setup, seat = self.match.setup, self._watcher(seat)
        moments = self.moments(seat)
        played = zip(self.states, moments[1:], _changes([m.scene for m in moments]), strict=False)
        steps = [
            {"seat": state.seat, "turn": state.turn, "action": moment.action, "changes": changes}
            for state, moment, changes in played
        ]
        ending: dict[str, Any] = {
            "outcome": asdict(setup.outcome),
            "unfinished": self._is_unfinished,
        }
        ending["standings"] = [standing._asdict() for standing in self._standings]
        recording = self._record(seat, scene=moments[0].scene, steps=steps, **ending)
        recording["glossary"] = glossary_of(setup)
        if seat is None:
            views = (self._seen(moments, watcher) for watcher in range(setup.players))
            recording["views"] = [_overlay(moments, view) for view in views]
        return recording

    def as_text(self, seat: Seat = None) -> str:
        setup, seats, seat = self.match.setup, self.seats, self._watcher(seat)
        moments = self.moments(seat)
        narrate, width = setup.game.look.notation.narrate, max(map(len, seats))
        title = f"{setup.game.title}, game {self.index} (seed {self.match.seed}, deal {self.deal})"
        lines = [title if seat is None else f"{title}, as seat {seat} saw it"]
        lines += narrate(setup.layout, None, moments[0].scene)
        for step, (before, after) in enumerate(pairwise(moments)):
            state = self.states[step]
            who = f"turn {state.turn:<3} seat {state.seat} {seats[state.seat]:<{width}}"
            lines.append(f"{step:>4}  {who}  {after.action}")
            if step + 1 < len(self.states):
                told = narrate(setup.layout, before.scene, after.scene)
                lines += [f"        {line}" for line in told]
        if self._is_unfinished:
            lines.append(
                f"The game is stopped at its limit of {setup.game.rules.max_steps:,} steps."
            )
        for place, ending in self.endings():
            lines.append(f"seat {place} {seats[place]:<{width}}  {ending}")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.as_text()


def _ending(outcome: Outcome, seat: int, score: int, shares: list[float]) -> str:
    """How the game ended for one seat. Where the score is the aim, nobody wins."""
    share = shares[seat]
    if outcome.aim == "score":
        return f"scores {score}"
    if share == 1:
        verb = "wins"
    elif share:
        verb = "draws" if all(shares) and not outcome.scored else "shares the win"
    else:
        verb = "" if outcome.competitive and outcome.scored else "loses"
    if verb and outcome.teams:
        verb += f" with team {seat % outcome.teams}"
    if not outcome.competitive and len(shares) > 1:
        verb += " with everybody"
    return ", ".join(filter(None, [f"scores {score}" if outcome.scored else "", verb]))


def _changes(scenes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {part: now for part, now in after.items() if now != before[part]}
        for before, after in pairwise(scenes)
    ]


def _overlay(whole: list[Moment], seen: list[Moment]) -> dict[str, Any]:
    """The parts of the scene in which a seat's view ever differs, and the actions that do."""
    pairs = list(zip(whole, seen, strict=True))
    parts = [p for p in whole[0].scene if any(a.scene[p] != b.scene[p] for a, b in pairs)]
    scenes = [{part: moment.scene[part] for part in parts} for moment in seen]
    actions = {str(step): b.action for step, (a, b) in enumerate(pairs[1:]) if a.action != b.action}
    return {"scene": scenes[0], "changes": _changes(scenes), "actions": actions}
