"""Challenging a player, to find out how far its figures may lie from those of best play.

Self-play measures a player against its own blind spots. So it meets a *reply*, which is trained
against it, and a search, in each seat. What they gain, a perfect player would gain at least.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from simulate.core.game import Setup
from simulate.engine import effort
from simulate.engine.pools import interruptibly
from simulate.engine.referee import rival_sides
from simulate.experiments.learn.plan import ITSELF
from simulate.experiments.learn.schedule import can_bluff
from simulate.experiments.shared.duel import Duel
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part, PlayerRef, Trained, text_of
from simulate.experiments.studies.self_play import SelfPlay
from simulate.experiments.studies.steps import TrainingTask
from simulate.stats.comparisons import clear_side

Found = Mapping[str, Any]

# A challenge that is smaller than this shows nothing by failing.
_FEWEST_TRAINING_GAMES, _FEWEST_DUEL_GAMES, _FEWEST_SEARCH_GAMES = 1000, 1000, 100
_SIMULATIONS = 1000, 300, 100, 30
_WANTED_SEARCH_GAMES = 800  # for which a search gets fewer simulations
# The effort of each duel, in multiples of that of `Challenger.games`.
_REPLY_EFFORT, _SEARCH_EFFORT = 2.5, 5.0
_FAR_BEHIND = -0.02  # a challenger that clearly gains less is too weak to find anything
_WORTH_LEARNING = 0.005  # a gain that is clearly over this


@dataclass(frozen=True)
class Challenge:
    """The results of the duels. Its own gains are on the scale of a win share."""

    duels: Sequence[Found]  # those of `Duel`, each with the name of its `challenger`
    reply: Trained | None
    # With over two sides, the `SelfPlay` of the reply, if that is the better player.
    reply_table: Found | None
    is_thorough: bool

    @property
    def _counted(self) -> list[Found]:
        """A search plays so few games that only a clear gain is more than noise."""
        return [
            duel
            for duel in self.duels
            if duel["challenger"] == "reply" or clear_side(duel["gain"], 0, len(self.duels)) > 0
        ]

    @property
    def best(self) -> Found | None:
        duels = self._counted or self.duels
        return max(duels, key=lambda duel: duel["gain"]["mean"], default=None)

    @property
    def is_led_by_search(self) -> bool:
        """Whether a search has clearly gained, and more than the reply."""
        best = self.best
        return best is not None and best in self._counted and best["challenger"] == "search"

    @property
    def gain(self) -> float:
        return max([0.0, *(duel["gain"]["mean"] / duel["unit"] for duel in self._counted)])

    @property
    def unclear_gain(self) -> float:
        """The most that a challenger may have gained, of those whose gain does not count."""
        uncounted = (duel for duel in self.duels if duel not in self._counted)
        return max([0.0, *(duel["gain"]["high"] / duel["unit"] for duel in uncounted)])

    @property
    def is_outclassed(self) -> bool:
        """As when a reply has had too little time to learn what a hand-written player knows."""
        return all(duel["gain"]["high"] < _FAR_BEHIND * duel["unit"] for duel in self._counted)

    def seat_gain(self, side: int) -> float:
        gains = (duel["seat_gains"][side]["mean"] / duel["unit"] for duel in self._counted)
        return max([0.0, *gains])

    def gains_clearly(self, over: float = _WORTH_LEARNING) -> bool:
        return any(
            clear_side(duel["gain"], over * duel["unit"], len(self.duels)) > 0
            for duel in self.duels
        )


@dataclass(frozen=True)
class Challenger:
    """Challenges players at one table. Its work is a fixed multiple of `games` of self-play."""

    context: StudyContext
    setup: Setup
    seed: int  # this and the next two numbers give it deals of its own
    games: int

    def _part(self, kind: Any, *players: PlayerRef, **arguments: Any) -> Part:
        usual = {
            "strategies": [text_of(who) for who in players],
            "players": self.setup.players,
            "rules": self.setup.given,
            "seed": self.seed,
            "games": 1,
        }
        return Part(kind, usual | arguments, players)

    def _played(self, parts: Sequence[Part], deals: int) -> list[dict[str, Any]]:
        # Each size is a step of its own, so a study that is extended may choose another.
        sized = [part.with_arguments(size=deals) for part in parts]
        return self.context.results_of_all(sized, deals)

    @property
    def _sides(self) -> int:
        return rival_sides(self.setup)

    def strongest(self, learners: Sequence[Trained]) -> int:
        """The place of the one that does best when each meets each other."""
        pairs, leads = list(combinations(range(len(learners)), 2)), [0.0] * len(learners)
        if not pairs:
            return 0
        self.context.status = "Setting the learners against each other."
        parts = [self._part(Duel, learners[one], learners[other]) for one, other in pairs]
        deals = max(self.games // (len(pairs) * (self._sides + 1)), 1)
        for (one, other), duel in zip(pairs, self._played(parts, deals), strict=True):
            leads[one] += duel["gain"]["mean"]
            leads[other] -= duel["gain"]["mean"]
        return leads.index(max(leads))

    def _fitting_deals(self, duel: Part, pilot: Part, times: float) -> int:
        """As many as take so many `times` the effort of `games` of the player's own."""

        def count() -> str:
            length = effort.game_length(self.context.build(pilot).matches[0])
            efforts = [effort.decision_effort(m, length) for m in self.context.build(duel).matches]
            return json.dumps(efforts[0] / sum(efforts))

        share = self.context.run_locally(f"share of {duel.key}", lambda: interruptibly(count))
        return int(times * self.games * json.loads(share))

    def _search_duel(self, searcher: PlayerRef, who: PlayerRef, pilot: Part) -> Found | None:
        """With the most simulations that leave it enough games."""
        for simulations in _SIMULATIONS:
            names = [f"{text_of(searcher)}:simulations={simulations}", text_of(who)]
            duel = self._part(Duel, searcher, who, strategies=names, seed=self.seed + 1)
            deals = self._fitting_deals(duel, pilot, _SEARCH_EFFORT)
            if deals * self._sides >= _WANTED_SEARCH_GAMES:
                break
        if deals * self._sides < _FEWEST_SEARCH_GAMES:
            return None
        self.context.status = "Challenging the player by search."
        (found,) = self._played([duel], deals)
        return {"challenger": "search", "simulations": simulations} | found

    def duel_with(self, given: str, who: PlayerRef) -> Found:
        """For a `Challenge`: the user's STRATEGY against a player that has learned from it."""
        self.context.status = f"Challenging the player by {given}."
        duel = self._part(Duel, given, who)
        deals = max(self._fitting_deals(duel, self._part(SelfPlay, given), 1), 1)
        (found,) = self._played([duel], deals)
        return {"challenger": "given", "name": given} | found

    def challenge(
        self, who: PlayerRef, train: int, *, network: str | None = None, pilot: str = "random"
    ) -> Challenge:
        """Attack `who` by a reply that trains for `train` games, if any, and by search.

        `network` is the name of `who` without its parameters, if it is a learned player that the
        study did not train. Games of `pilot`, whom it did not train either, set the sizes.
        """
        context, duels, reply, table = self.context, list[Found](), None, None
        sample = self._part(SelfPlay, pilot)
        if train:
            context.status = f"Training a reply to the player, in {train:,} games."
            rules, counts = self.setup.given, [self.setup.players]
            task = TrainingTask.of("reply", who, rules, counts, self.seed + 2).with_games(train)
            (reply,) = context.train([task.against(who) if self._sides > 1 else task])
            context.status = "Challenging the player by that reply."
            duel = self._part(Duel, reply, who)
            deals = max(self._fitting_deals(duel, sample, _REPLY_EFFORT), 1)
            (found,) = self._played([duel], deals)
            duels.append({"challenger": "reply", "trained": train} | found)
            if self._sides > 2 and found["gain"]["mean"] > 0:
                (table,) = self._played([self._part(SelfPlay, reply)], deals * self._sides)
        is_thorough = train >= _FEWEST_TRAINING_GAMES and duels[0]["games"] >= _FEWEST_DUEL_GAMES
        if not self.setup.game.knowledge.unsampled:
            searcher = who if isinstance(who, Trained) else network or reply or "ismcts"
            search = self._search_duel(searcher, who, sample)
            duels += [search] if search else []
            is_thorough = is_thorough and search is not None
        return Challenge(duels, reply, table, is_thorough)


def lesson(
    task: TrainingTask, learner: Trained, challenge: Challenge, setup: Setup
) -> TrainingTask:
    """The task again, from the player that it made, so as to learn from the best challenger.

    A search becomes its teacher (Anthony et al. 2017), and a reply its rival in a third of its
    games. But a bluffer only plays on against itself: a search does not mix its moves, and to
    exploit a fixed reply it would upset its own mixture, and become easier to beat.
    """
    again = task.starting_from(learner)
    if can_bluff(setup):
        return again
    if challenge.is_led_by_search:
        return again.taught_by_search()
    if challenge.reply and setup.outcome.competitive:
        return again.against(ITSELF, ITSELF, challenge.reply)
    return again
