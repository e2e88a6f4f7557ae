"""A training as it was asked for, by `learn` or by a study."""

from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import GameSpec, Setup, Tallies
from simulate.core.parsing import real_number
from simulate.core.rng import subkey
from simulate.core.rounding import divide_up
from simulate.engine import effort
from simulate.engine.match import Match
from simulate.engine.referee import Rulebook
from simulate.engine.restrictions import Restrictions
from simulate.experiments.learn.workers import kernels_of
from simulate.experiments.shared.axes import axis_values, grid
from simulate.experiments.shared.command import MAX_GAMES
from simulate.experiments.shared.experiment import Experiment, lone_among
from simulate.experiments.shared.request import Request
from simulate.learning.files import HORIZON, MAX_HORIZON, About, PlayerFile
from simulate.learning.player import Learned, player_of
from simulate.loading.catalog import find_option
from simulate.loading.players import Player, Roster

IMITATION_SHARE = 0.1  # the part of a run that is spent copying a hand-written start
DEFAULT_MINUTES, MAX_MINUTES = 2.0, 100_000  # the first is for a saved run that names no length
ITSELF = "itself"
MOST_LEARNERS = 64
TEACHING_EFFORT = 4  # that of asking a teacher, beside that of the rest of the training
_TEACHING_SIMULATIONS, _MOST_TAUGHT = 100, 0.25


@lru_cache(maxsize=4)
def _blank_player(game: GameSpec) -> Learned:
    """Its network is empty, so it plays at random."""
    about = About.of(game)
    return player_of(game, "random", PlayerFile(about, np.zeros(about.shape.size, np.float32)))


class TrainingPlan(Experiment):
    """What to train: at which tables, against whom, from what start and for how long."""

    saved_as = "_Quiet"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        arguments = self.arguments
        if arguments["games"] is not None and arguments["minutes"] is not None:
            raise InputError("Give --games or --minutes, not both.")
        self.minutes = None
        if arguments["games"] is None:
            given = DEFAULT_MINUTES if arguments["minutes"] is None else arguments["minutes"]
            self.minutes = real_number("minutes", given, 0.001, MAX_MINUTES)
        self.start = self.optional_player("start")
        self.horizon = self._horizon(arguments.get("horizon"))
        self.rivals = self._rivals(arguments["against"])
        self.fixed_rivals = list({r.name: r for r in self.rivals if r}.values())
        self.axes = {self._axis(k): axis_values(k, v) for k, v in arguments["vary"].items()}
        self.setups = self._tables()
        if self.fixed_rivals and min(setup.players for setup in self.setups) == 1:
            raise InputError("--against makes no sense for one player, who sits among nobody.")
        self.restrictions: Restrictions | None = arguments.get("restrictions")
        self._rulebooks = [
            Rulebook(self.restrictions, setup, self.with_rules)
            for setup in self.setups
            if self.restrictions
        ]
        self.games_per_deal = len(self.setups) * len(self.rivals)
        self.deals = divide_up(MAX_GAMES if self.minutes else self.games, self.games_per_deal)
        self.stops_early = self.minutes is not None
        self.untrained = Player("random", _blank_player(self.game), {}, self.game)
        self.teacher = self._teacher(arguments.get("teacher"))
        seated = (player for player in (self.untrained, self.start, self.teacher) if player)
        self.matches = [match for player in seated for match in self.seated(player)]

    def _horizon(self, given: Any) -> float:
        """A learned start keeps its own, as a shorter one would undo what that has taught it."""
        if given is not None:
            return real_number("horizon", given, 1, MAX_HORIZON)
        start = self.start and self.start.strategy
        return start.file.about.horizon if isinstance(start, Learned) else HORIZON

    def _teacher(self, text: Any) -> Player | None:
        """The learner's own search has the untrained network, until the training gives it one."""
        if text is None:
            return None
        head, colon, parameters = str(text).partition(":")
        if head.strip().lower() != ITSELF:
            return self.roster.player(str(text))
        if unsampled := self.game.knowledge.unsampled:
            raise InputError(
                f"--teacher itself is a search, which has no way to guess {', '.join(unsampled)} "
                f"in {self.game.title}. Set that under @game.sample."
            )
        roster = Roster(self.game, self.roster.sources, {ITSELF: self.untrained.strategy})
        own = roster.player(ITSELF + colon + parameters)
        if own.given.get("simulations") == 0:
            raise InputError("--teacher itself needs simulations, or it has nothing to teach.")
        return replace(own, given={"simulations": _TEACHING_SIMULATIONS, **own.given})

    @property
    def teaches_itself(self) -> bool:
        return self.teacher is not None and self.teacher.strategy is self.untrained.strategy

    @cached_property
    def taught(self) -> float:
        """The share of the learner's decisions that the teacher makes: as many as it can afford."""
        if not self.teacher:
            return 0.0
        asking = effort.player_effort(self.teacher, self._game_length(self.matches[0]))
        return min(TEACHING_EFFORT * effort.learning_effort(self.game) / asking, _MOST_TAUGHT)

    @property
    def _pilot(self) -> Player:
        return self.start or self.roster.player("random")

    def _game_length(self, match: Match) -> float:
        return effort.game_length(replace(match, entrants=[self._pilot, *match.entrants[1:]]))

    def _rivals(self, given: Any) -> list[Player | None]:
        """None stands for the learner itself."""
        texts = given if isinstance(given, list) else [ITSELF if given is None else given]
        return [
            None if str(text).strip().lower() == ITSELF else self.roster.player(str(text))
            for text in texts or [ITSELF]
        ]

    def _axis(self, key: str) -> str:
        name = find_option(self.game, key, "--vary key", also=["players"]).name
        taken = [find_option(self.game, given).name for given in self.arguments["rules"]]
        if name in taken or (name == "players" and self.arguments["players"] is not None):
            raise InputError(f"{name} is given a value, and is given to --vary too.")
        return name

    def _tables(self) -> list[Setup]:
        if len(self.axes) < len(self.arguments["vary"]):
            raise InputError("--vary names the same thing twice.")
        setups = [self.set_up(**values) for values in grid(self.axes, len(self.rivals))]
        if len({setup.outcome for setup in setups}) > 1:
            raise InputError("A game alone has another aim than one with rivals. Learn them apart.")
        return setups

    def seated(self, learner: Player) -> list[Match]:
        """One match for each table and rival, with the learner as its first entrant."""
        matches = []
        for number, (setup, rival) in enumerate(product(self.setups, self.rivals)):
            entrants = [learner, rival] if rival else [learner]
            seed = subkey(self.seed, number) % 2**63 if number else self.seed
            lineup = lone_among(setup, 0, len(entrants) - 1)
            matches.append(Match(setup, entrants, [lineup], seed, rotations=1))
        return matches

    def rulebook_for(self, match: Match) -> Rulebook:
        return next(book for book in self._rulebooks if book.setup is match.setup)

    def compile(self) -> None:
        super().compile()
        kernels_of(self.game)

    def deal_effort(self, imitation_share: float = IMITATION_SHARE) -> float:
        """Of learning from one game at each table and against each rival."""
        pilot = self._pilot
        copied = 0.0 if not self.start or pilot.strategy.is_learned else imitation_share

        def seat_effort(entrant: Player, length: float) -> float:
            if entrant is not self.untrained:
                return effort.player_effort(entrant, length)
            asking = self.taught * effort.player_effort(self.teacher or pilot, length)
            copying = copied * effort.player_effort(pilot, length)
            return effort.learning_effort(self.game) + asking + copying

        def game_effort(match: Match) -> float:
            length = self._game_length(match)
            return length * fmean(seat_effort(entrant, length) for entrant in match.lineup(0))

        return sum(map(game_effort, self.matches[: self.games_per_deal]))

    @property
    def rival_names(self) -> list[str]:
        return [r.name if r else ITSELF for r in self.rivals] if self.fixed_rivals else []

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        return {
            "start": self.start and self.start.name,
            "against": self.fixed_rivals[0].name if self.fixed_rivals else None,
            "rivals": self.rival_names,
            "teacher": self.teacher and self.teacher.name,
            "minutes": self.minutes,
            "horizon": self.horizon,
            "settings": [{"players": table.players, "rules": table.given} for table in self.setups],
            "trained_decisions": int(tallies.get("notes.decisions", 0)),
        }
