"""A player in training: whom it plays at each step, and what it has become."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from simulate.core.game import Setup, Tallies
from simulate.engine.match import Match
from simulate.experiments.learn.trainer import Trainer
from simulate.experiments.shared.fit import trained_table
from simulate.learning.files import About, PlayerFile
from simulate.learning.network import Weights
from simulate.learning.player import player_of
from simulate.loading.players import Player

IMITATED = 0.1  # the part of a run that is spent copying a hand-written start


@dataclass(frozen=True)
class TrainingConfig:
    """What to train: at which tables, against whom, from what start and for how long."""

    setups: Sequence[Setup]
    seed: int
    deals: int | None  # of each table; this or the next is given
    seconds: float | None
    start: Player | None
    start_file: PlayerFile | None  # if that is a learned one
    rivals: Sequence[Player | None]  # None is the learner itself
    baselines: Sequence[Player]
    untrained: Player  # whose network is empty, so that it plays at random
    seated: Callable[[Player], list[Match]]  # a match for each setup and rival
    name: str  # the STRATEGY text of the player that is being made
    imitated: float = IMITATED

    @property
    def games_per_deal(self) -> int:
        return len(self.setups) * len(self.rivals)


class Training:
    """Chooses the matches for each of the trainer's steps, and makes the player's file."""

    def __init__(self, config: TrainingConfig, threads: int) -> None:
        self._config, self._setup = config, config.setups[0]
        self.trainer = Trainer(
            self._setup, config.seed, config.start_file, all(config.rivals), threads
        )
        # The kernel uses the trainer's weights in the learner's seats. Errors use the name.
        learner = replace(config.untrained, head=config.name, given={"temperature": 1.0})
        first = replace(learner, head=config.start.head) if config.start else config.untrained
        self._at_first, self.matches = config.seated(first), config.seated(learner)
        teacher = None if config.start_file else config.start
        self._copying = config.seated(teacher) if teacher else None

    def step(self, fraction: float) -> None:
        """`fraction` says how far the run has come, from 0 to 1."""
        trainer, planned = self.trainer, self._config.deals
        done = trainer.notes.deals
        deals = min(trainer.batch_deals, planned - done) if planned else trainer.batch_deals
        if self._copying and fraction < self._config.imitated and not trainer.notes.practised:
            trainer.step(self._copying, deals, fraction, imitating=True)
        else:
            trainer.step(self.matches if done else self._at_first, deals, fraction, imitating=False)

    def file(self, weights: Weights, saved: Tallies) -> PlayerFile:
        """`saved` is the trainer's state."""
        config = self._config
        before = config.start_file.about if config.start_file else None
        about = About.of(
            self._setup.game,
            games=int(saved["notes.deals"]) * config.games_per_deal
            + (before.games if before else 0),
            decisions=int(saved["notes.decisions"]) + (before.decisions if before else 0),
            temperature=self.trainer.exploration.temperature,
            centre=float(saved["notes.centre"]),
            unit=float(saved["notes.unit"]),
            seeks_points=self._setup.outcome.aim == "score",
        )
        return PlayerFile(about, weights)

    def finished_file(self, saved: Tallies) -> bytes:
        """With the record of the tables that it has met."""
        file = self.file(saved["weights"], saved)  # type: ignore[arg-type]
        player = player_of(self._setup.game, self._config.name, file)
        distinct = {repr((setup.players, setup.options)): setup for setup in self._config.setups}
        tables = [trained_table(setup, player) for setup in distinct.values()]
        return bytes(replace(file, about=replace(file.about, tables=tables)))
