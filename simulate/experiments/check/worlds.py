"""Worlds that differ only in what a seat cannot see: they must give it the same view.

Those that search samples must also hold the right cards, and let the game go on.
"""

import random
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from simulate.core.header import bare_copy
from simulate.core.rng import Rng
from simulate.core.worlds import sample_world
from simulate.engine.effort import step_effort
from simulate.engine.recording import random_action
from simulate.engine.watchdog import Watchdog
from simulate.engine.wording import position_text, users_frame
from simulate.experiments.check import leaks
from simulate.experiments.check.census import censuses
from simulate.experiments.check.findings import Finding, check_command, start_of
from simulate.experiments.check.played_states import Cell, PlayedStates, as_rows

_FEWEST = 3  # positions tried at a table; at most, about one for each game recorded
_PLAY_OUT_EVERY, _PLAY_OUT_STEPS = 4, 400
_STEPS_A_LOOK = 5  # a look at a world counts as so many steps of the rules
_PATIENCE_SECONDS = 5.0  # for one look; beyond it the rules are stuck
_ADVICE = (
    "Search deals the unseen cards by what is known, and then calls the function under "
    "@game.sample. That must set each other concealed field to a value that fits the view, and "
    "leave the view alone."
)


class Worlds:
    """It runs the rules as Python."""

    def __init__(self, positions: PlayedStates) -> None:
        self.positions, self.game = positions, positions.game
        self._ask = self.game.rules.ask
        self._censuses, self._chance = censuses(positions), random.Random(positions.match.seed)
        self.sampled = self._steps = 0

    def findings(self, effort: float) -> Iterator[Finding]:
        in_play = np.flatnonzero(~self.positions.field("over")).tolist()
        looks = (
            [self._permuted] if self.game.knowledge.unsampled else [self._permuted, self._sampled]
        )
        chosen = self._chance.sample(in_play, min(len(in_play), self.positions.games + _FEWEST))
        with closing(Watchdog()) as watchdog:
            for tried, index in enumerate(chosen):
                if (
                    tried >= _FEWEST
                    and self._steps * step_effort(self.game, as_python=True) > effort
                ):
                    return
                for look in looks:
                    self._steps += _STEPS_A_LOOK
                    if found := watchdog.within(_PATIENCE_SECONDS, partial(look, index)):
                        yield found
                        return

    def _changed_in_view(self, world: Any, index: int) -> str | None:
        """The first part of the view that differs from the real one, before or after `legal`."""
        real, size = bytes(self.positions.state(index)), self.game.view.dtype.itemsize
        if bytes(world)[:size] == real[:size]:
            self._ask(world)
        ours = bytes(world)
        for name, (kind, offset) in self.game.view._fields.items():
            part = slice(offset, offset + kind.dtype.itemsize)
            if ours[part] != real[part]:
                return "the legal actions" if name == "_legal" else f"view.{name}"
        return None

    def _unseen(self, cells: list[Cell], seat: int) -> list[Cell]:
        return [cell for cell in cells if not cell.is_seen_by(seat)]

    def _permuted(self, index: int) -> Finding | None:
        """Shuffle the unseen cards among their places, and take unseen numbers from elsewhere."""
        positions = self.positions
        world, other = (
            positions.state(index),
            positions.state(self._chance.randrange(len(positions))),
        )
        for census in self._censuses:
            unseen = self._unseen(census.zones, world.seat)
            zones = [world._read(zone.kind, zone.place.offset) for zone in unseen]
            places = [(zone, place) for zone in zones for place in range(len(zone))]
            cards = [zone[place] for zone, place in self._chance.sample(places, len(places))]
            for (zone, place), card in zip(places, cards, strict=True):
                zone[place] = card
        for cell in self._unseen(positions.numbers, world.seat):
            world._write(cell.kind, cell.place.offset, other._read(cell.kind, cell.place.offset))
        if not (changed := self._changed_in_view(world, index)):
            return None
        return positions.finding(
            index,
            leaks.KIND,
            f"What seat {world.seat} sees does not follow from what it may know: there is a "
            f"change in {changed} when only the unseen is shuffled",
            "The function under @game.legal must go by its view alone.",
            start_of(self.game, "legal"),
            command=check_command(positions.match),
        )

    def _sampled(self, index: int) -> Finding | None:
        self.sampled += 1
        at, world, doing = start_of(self.game, "sample"), None, "Sampling a world"
        try:
            drawn = sample_world(self.positions.state(index), Rng(self._chance.getrandbits(63)))
            world = bare_copy(drawn)
            what = self._disagreement(world, index)
            if not what and self.sampled % _PLAY_OUT_EVERY == 1:
                doing = "Playing on in a sampled world"
                self._play_out(bare_copy(world))
        except Exception as error:
            what, frame = f"{doing} raised {type(error).__name__}: {error}", users_frame(error)
            at = (frame.file, frame.line) if frame else at
        if not what:
            return None
        advice, command = _ADVICE, check_command(self.positions.match)
        if world is not None and not self._out_of_range(world):
            lines = position_text(self.positions.setup, world).splitlines()
            advice += "\n    ".join(["\nThe sampled world:", *lines])
        return self.positions.finding(index, "wrong sample", what, advice, at, command=command)

    def _out_of_range(self, world: Any) -> str | None:
        for cell in self._unseen(self.positions.numbers, world.seat):
            value, bounds = world._read(cell.kind, cell.place.offset), cell.kind.bounds
            if bounds and not bounds[0] <= value <= bounds[1]:
                return f"A sampled world leaves {cell.name} at {value}, outside its range"
        return None

    def _disagreement(self, world: Any, index: int) -> str | None:
        if changed := self._changed_in_view(world, index):
            return f"A sampled world disagrees with the view that it is made from, in {changed}"
        rows = as_rows(world)
        for census in self._censuses:
            for card in np.flatnonzero(census.counts(rows)[0] > census.copies):
                return f"In a sampled world the card {census.surplus(rows, int(card))}"
        return self._out_of_range(world)

    def _play_out(self, world: Any) -> None:
        game = self.game
        for _ in range(_PLAY_OUT_STEPS):
            if world.over:
                game.rules.winners(world)
                return
            self._steps += 1
            game.rules.apply(world, random_action(game, world, self._chance))
