"""Finding worlds in which a typed game can have gone as it was typed.

The rules roll their own dice and deal their own cards. So each move is tried in worlds sampled from
the seat's view, until one shows what the seat saw. A card that came instead of the typed one is
traded for it, which spares most of the tries.
"""

from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any

from simulate.core.errors import InputError
from simulate.core.header import copy_of
from simulate.core.rng import Rng
from simulate.engine.position_codec import PositionCodec
from simulate.engine.wording import legal_actions
from simulate.kit.positions.forms import Draft
from simulate.kit.positions.values import Listing

# The tries for each line, attempt by attempt. The world found for one line can rule out a later
# line, so it is better to start again a few times than to try long at first.
_PATIENCE = (30, 30, 30, 30, 150, 150, 150, 150, 600, 2500)
_RETRACINGS = 3  # that must agree on what the seat sees at its next decision
_ENDINGS = 30
_TRADES = 3


@dataclass(frozen=True)
class Line:
    label: str
    seat: int
    actions: set[int]  # one, unless a part of it could not be seen
    cards: Counter[str]  # that came into sight
    fields: dict[str, Any]  # plain values after the move


@dataclass(frozen=True)
class _Step:
    before: Any
    action: int
    after: Any


class _Stuck(Exception):
    def __init__(self, place: int, nearest: "_Miss") -> None:
        self.place, self.nearest = place, nearest


@dataclass(frozen=True, order=True)
class _Miss:
    progress: int  # how many of the tests a try has passed
    reason: str


class Retracer:
    def __init__(self, codec: PositionCodec, seat: int) -> None:
        self._codec, self._setup, self._seat = codec, codec.setup, seat
        self._game, self._chance = codec.game, Random(0)
        self.endings: list[Any] = []  # several worlds after the last move

    def retrace(self, opening: Draft, lines: list[Line]) -> tuple[list[Any], list[int]]:
        """The state before each move and after the last, and the actions."""
        self._lines, steps = lines, list[_Step]()
        world = self._codec.world(opening, Rng(0))
        own = [place for place, line in enumerate(lines) if line.seat == self._seat and place]
        for start, stop in zip([0, *own], [*own, len(lines)], strict=True):
            retracings = [self._retrace_lines(world, start, stop) for _ in range(_RETRACINGS)]
            if stop < len(lines):
                self._require_agreement(retracings, stop)
            steps += retracings[0]
            world = steps[-1].after
        self.endings = [
            self._step(steps[-1].before, len(lines) - 1, _PATIENCE[-1]).after
            for _ in range(_ENDINGS if world.over else 1)
        ]
        return [step.before for step in steps] + [world], [step.action for step in steps]

    def _require_agreement(self, retracings: list[list[_Step]], stop: int) -> None:
        first, *others = (self._view(retracing[-1].after) for retracing in retracings)
        for name, entry in first.entries.items():
            if entry.matters(first.view) and any(_differ(first, other, name) for other in others):
                raise InputError(
                    f"{self._lines[stop].label}: the moves before it leave {name} open. Add its "
                    f'value to the move that changed it, like "> {name} = ...".'
                )

    def _retrace_lines(self, world: Any, start: int, stop: int) -> list[_Step]:
        """Steps that agree with the typed lines from `start` up to `stop`."""
        furthest = start, _Miss(0, "")
        for patience in _PATIENCE:
            steps = list[_Step]()
            try:
                for place in range(start, stop):
                    steps.append(self._step(steps[-1].after if steps else world, place, patience))
            except _Stuck as stuck:
                furthest = max(furthest, (stuck.place, stuck.nearest))
            else:
                return steps
        raise InputError(f"{self._lines[furthest[0]].label}: {furthest[1].reason}")

    def _view(self, world: Any) -> Draft:
        return self._codec.draft(world, self._seat)

    def _in_sight(self, world: Any) -> Counter[str]:
        view = self._view(world).view
        return sum((form.in_sight(view) for form in self._codec.forms), Counter())

    def _resampled(self, world: Any) -> Any:
        """With nothing inferred, since real players keep cards that no sensible one would."""
        rng = Rng(self._chance.getrandbits(63))
        fresh = self._codec.world(self._view(world), rng, inference=0.0)
        for seat, action in enumerate(world._sealed):
            fresh._sealed[seat] = action
        return fresh

    def _step(self, world: Any, place: int, patience: int) -> _Step:
        line, seen, nearest = self._lines[place], self._in_sight(world), _Miss(0, "")
        is_hopeless = line.seat == self._seat and not any(
            self._game.actions.is_legal(world, a) for a in line.actions
        )
        for _ in range(1 if is_hopeless else patience):
            found = self._try(self._resampled(world), place, seen)
            if isinstance(found, _Step):
                return found
            nearest = max(nearest, found)
        raise _Stuck(place, nearest)

    def _try(self, world: Any, place: int, seen: Counter[str]) -> "_Step | _Miss":
        line = self._lines[place]
        legal = [
            action for action in sorted(line.actions) if self._game.actions.is_legal(world, action)
        ]
        if not legal:
            return _Miss(1, f"it is not legal.{self._what_is_legal(world)}")
        action = self._chance.choice(legal)
        named = Counter(self._setup.action_name(action).split(" ", 1)[1:])
        for _ in range(_TRADES):
            after = copy_of(world, writable=True)
            try:
                self._game.rules.apply(after, action)
            except Exception as error:  # such as a sealed choice of a card that this world lacks
                return _Miss(2, f"the rules raised {type(error).__name__}: {error}.")
            new = self._in_sight(after) - seen
            unnamed, absent = new - line.cards - named, line.cards - new
            if not (unnamed and absent):
                break
            for pair in zip(unnamed.elements(), absent.elements(), strict=False):
                for form in self._codec.forms:
                    form.trade(world, self._seat, *pair, self._chance)
            self._game.rules.ask(world)
            if not self._game.actions.is_legal(world, action):
                break
        # It does no harm to name a card that was in sight already, as in a basket that is sold.
        if absent and (new - line.cards or absent - seen):
            return _Miss(3, f"it cannot have brought {', '.join(absent)} into sight.")
        if unnamed:
            return _Miss(4, f'it brings a card into sight. Name it, like "> {min(unnamed)}".')
        return self._mismatch(after, place) or _Step(world, action, after)

    def _what_is_legal(self, world: Any) -> str:
        names = [*legal_actions(self._setup, world)]
        return f" You could play: {', '.join(names[:40])}." if world.seat == self._seat else ""

    def _mismatch(self, after: Any, place: int) -> _Miss | None:
        view = self._view(after)
        for name, plain in self._lines[place].fields.items():
            if view[name] != plain:
                return _Miss(5, f"it cannot have left {name} at that value.")
        if place + 1 == len(self._lines):
            return None
        following = self._lines[place + 1]
        if after.over:
            return _Miss(6, "it ends the game, but more moves follow.")
        if after.seat != following.seat:
            return _Miss(7, f"seat {after.seat} moves next, and not seat {following.seat}.")
        verbs = {name.split()[0] for name in legal_actions(self._setup, after)}
        name = self._setup.action_name(min(following.actions))
        if len(following.actions) == 1 and name.split()[0] not in verbs:
            return _Miss(8, f"seat {after.seat} cannot {name} next.{self._what_is_legal(after)}")
        return None


def _differ(one: Draft, other: Draft, name: str) -> bool:
    """The order of cards in a hand is not typed."""
    first, second = one.shown(name), other.shown(name)
    is_flat = isinstance(one.entries[name].value, Listing)
    return bool(sorted(map(str, first)) != sorted(map(str, second)) if is_flat else first != second)
