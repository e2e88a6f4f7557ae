"""A player in training: whom it plays at each step, and what it has become."""

from dataclasses import replace
from functools import cached_property

from simulate.core.errors import Fault
from simulate.core.game import Tallies
from simulate.engine.match import Match
from simulate.experiments.learn.plan import IMITATION_SHARE, ITSELF, TrainingPlan
from simulate.experiments.learn.trainer import Trainer
from simulate.experiments.learn.workers import UNRESTRICTED, Restricted
from simulate.experiments.shared.fit import trained_table
from simulate.learning.briefing import input_names
from simulate.learning.files import About, PlayerFile
from simulate.learning.network import Weights
from simulate.learning.player import Learned, player_of


class Training:
    """Chooses the matches for each of the trainer's steps, and makes the player's file."""

    def __init__(
        self, plan: TrainingPlan, name: str, threads: int, imitation_share: float = IMITATION_SHARE
    ) -> None:
        """`name` is the STRATEGY text of the player that is being made."""
        self._plan, self._name, self._setup = plan, name, plan.setups[0]
        self._imitation_share, start = imitation_share, plan.start and plan.start.strategy
        self._start_file = start.file if isinstance(start, Learned) else None
        self.trainer = Trainer(
            self._setup,
            plan.seed,
            self._start_file,
            all(plan.rivals),
            threads,
            self._restricted(),
            plan.horizon,
        )
        # The kernel uses the trainer's weights in the learner's seats. Errors use the name.
        learner = replace(plan.untrained, head=name, given={"temperature": 1.0})
        first = replace(learner, head=plan.start.head) if plan.start else plan.untrained
        self._at_first, self.matches = plan.seated(first), plan.seated(learner)
        self._copying = plan.seated(plan.start) if plan.start and not self._start_file else None

    def _restricted(self) -> Restricted:
        """A start keeps what it has learned of restrictions that do not come up here."""
        plan, known = self._plan, self._start_file.about.briefed if self._start_file else []
        if not plan.restrictions:
            return UNRESTRICTED
        new = input_names(plan.restrictions.labels, max(setup.players for setup in plan.setups))
        briefed = list(dict.fromkeys([*known, *new]))
        return Restricted(briefed, lambda match: plan.rulebook_for(match).refereed(match, briefed))

    def step(self, fraction: float) -> None:
        """`fraction` says how far the run has come, from 0 to 1."""
        trainer, planned = self.trainer, None if self._plan.minutes else self._plan.deals
        done = trainer.stats.deals
        deals = min(trainer.batch_deals, planned - done) if planned else trainer.batch_deals
        if self._copying and fraction < self._imitation_share and not trainer.stats.practised:
            trainer.step(self._copying, deals, fraction, taught=1.0)
        elif not done:
            trainer.step(self._at_first, deals, fraction, taught=0.0)
        else:
            try:
                trainer.step(self._practice, deals, fraction, self._plan.taught)
            except Fault as fault:
                raise (fault if trainer.is_traceable else fault.unrepeatable()) from None

    @cached_property
    def _practice(self) -> list[Match]:
        """A teacher sits in the learner's seats. Its own search needs the first batch's figures."""
        plan, teacher, weights = self._plan, self._plan.teacher, self.trainer.model.weights
        if not teacher:
            return self.matches
        if plan.teaches_itself:
            teacher = replace(teacher, strategy=self.player(ITSELF, weights))
        return plan.seated(teacher)

    def player(self, name: str, weights: Weights) -> Learned:
        """It plays by these very weights, as they are at the time. A copy could take 100 MB."""
        file = self.file(weights, self.trainer.saved(copied=False))
        return player_of(self._setup.game, name, file)

    def file(self, weights: Weights, saved: Tallies) -> PlayerFile:
        """`saved` is the trainer's state."""
        before = self._start_file.about if self._start_file else None
        about = About.of(
            self._setup.game,
            self.trainer.briefed,
            games=int(saved["notes.deals"]) * self._plan.games_per_deal
            + (before.games if before else 0),
            decisions=int(saved["notes.decisions"]) + (before.decisions if before else 0),
            temperature=self.trainer.exploration.temperature,
            centre=float(saved["notes.centre"]),
            unit=float(saved["notes.unit"]),
            seeks_points=self._setup.outcome.aim == "score",
            horizon=self._plan.horizon,
        )
        return PlayerFile(about, self.trainer.widened(weights))

    def finished_file(self, saved: Tallies) -> bytes:
        """With the record of the tables that it has met."""
        file = self.file(saved["weights"], saved)  # type: ignore[arg-type]
        player = player_of(self._setup.game, self._name, file)
        distinct = {repr((setup.players, setup.options)): setup for setup in self._plan.setups}
        tables = [trained_table(setup, player) for setup in distinct.values()]
        return bytes(replace(file, about=replace(file.about, tables=tables)))
