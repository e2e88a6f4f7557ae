"""What `learn` was asked for: its tables, its players and its length, and then its summary."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Setup, Tallies
from simulate.core.origins import is_shipped
from simulate.core.parsing import join_commas, real_number
from simulate.core.rng import subkey
from simulate.core.rounding import divide_up
from simulate.core.shell import command_text
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Progress
from simulate.engine.match import Match
from simulate.engine.pools import Pool
from simulate.engine.wording import rule_flags
from simulate.experiments.learn import evaluation
from simulate.experiments.learn.driver import LearnDriver
from simulate.experiments.learn.training import TrainingConfig
from simulate.experiments.learn.workers import kernels_of
from simulate.experiments.shared.axes import axis_values, require_small_grid
from simulate.experiments.shared.experiment import MAX_GAMES, Experiment, flags, lone_among, totals
from simulate.experiments.shared.request import Request
from simulate.learning.files import About, PlayerFile
from simulate.learning.player import Learned, player_of
from simulate.loading.catalog import built_in, find_option
from simulate.loading.players import Player

DEFAULT_MINUTES, MAX_MINUTES = 2.0, 100_000  # the first is for a saved run that names no length
ITSELF = "itself"


class Learn(Experiment):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        arguments = self.arguments
        if arguments["games"] is not None and arguments["minutes"] is not None:
            raise InputError("Give --games or --minutes, not both.")
        self.minutes = None
        if arguments["games"] is None:
            given = DEFAULT_MINUTES if arguments["minutes"] is None else arguments["minutes"]
            self.minutes = real_number("minutes", given, 0.001, MAX_MINUTES)
        self.start = None if arguments["start"] is None else self._player(arguments["start"])
        self.rivals = self._rivals(arguments["against"])
        self.fixed_rivals = list({r.name: r for r in self.rivals if r}.values())
        self.axes = {self._axis(k): axis_values(k, v) for k, v in arguments["vary"].items()}
        self.setups = self._tables()
        if self.fixed_rivals and min(setup.players for setup in self.setups) == 1:
            raise InputError("--against makes no sense for one player, who sits among nobody.")
        self.games_per_deal = len(self.setups) * len(self.rivals)
        self.deals = divide_up(MAX_GAMES if self.minutes else self.games, self.games_per_deal)
        self.stops_early = self.minutes is not None
        about = About.of(self.game)
        blank = PlayerFile(about, np.zeros(about.shape.size, np.float32))
        self.untrained = Player("random", player_of(self.game, "random", blank), {}, self.game)
        self.baselines = self._baselines()
        self.matches = self._seated(self.untrained)
        self.matches += [
            Match.of(self.setups[0], [p] * self.setups[0].players, 0) for p in self.baselines
        ]
        self.matches += self._seated(self.start) if self.start else []
        self.player_text = ""

    def _player(self, text: object) -> Player:
        return self.roster.player(str(text))

    def _rivals(self, given: Any) -> list[Player | None]:
        """None stands for the learner itself."""
        if given is None:
            return [None]
        texts = given if isinstance(given, list) else [given]
        rivals = [None if str(t).strip().lower() == ITSELF else self._player(t) for t in texts]
        return rivals or [None]

    def _axis(self, key: str) -> str:
        name = find_option(self.game, key, "--vary key", also=["players"]).name
        taken = [find_option(self.game, given).name for given in self.arguments["rules"]]
        if name in taken or (name == "players" and self.arguments["players"] is not None):
            raise InputError(f"{name} is given a value, and is given to --vary too.")
        return name

    def _tables(self) -> list[Setup]:
        if len(self.axes) < len(self.arguments["vary"]):
            raise InputError("--vary names the same thing twice.")
        require_small_grid(math.prod(map(len, self.axes.values())) * len(self.rivals))
        grid = (dict(zip(self.axes, row, strict=True)) for row in product(*self.axes.values()))
        setups = [self.set_up(**values) for values in grid]
        if len({setup.outcome for setup in setups}) > 1:
            raise InputError("A game alone has another aim than one with rivals. Learn them apart.")
        return setups

    def _seated(self, learner: Player) -> list[Match]:
        """One match for each table and rival, with the learner as its first entrant."""
        matches = []
        for number, (setup, rival) in enumerate(product(self.setups, self.rivals)):
            entrants = [learner, rival] if rival else [learner]
            seed = subkey(self.seed, number) % 2**63 if number else self.seed
            lineup = lone_among(setup, 0, len(entrants) - 1)
            matches.append(Match(setup, entrants, [lineup], seed, rotations=1))
        return matches

    def _baselines(self) -> list[Player]:
        """Whom the curve is measured against: the rival, or else the best quick built-in."""
        if self.fixed_rivals:
            return self.fixed_rivals
        if not self.setups[0].outcome.competitive:
            return []
        quick = [
            name
            for name, strategy in built_in(self.game).items()
            if not isinstance(strategy, Learned)
            and is_shipped(strategy.function)
            and "simulations" not in strategy.parameters
        ]
        found = [self.roster.player("expert" if "expert" in quick else quick[-1])] if quick else []
        if self.start and not evaluation.is_slow(self.start):
            found = [self.start, *(p for p in found if p.identity != self.start.identity)]
        return found

    def compile(self) -> None:
        super().compile()
        kernels_of(self.game)

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        """A learned start is here to adapt, so it need not have met these rules."""
        return self.matches[: self.games_per_deal] if self.fixed_rivals else []

    def driver(
        self, pool: Pool, progress: Progress, folder: Folder | None, report: Callable[..., None]
    ) -> LearnDriver:
        assert folder
        path = str(folder.path)
        self.player_text = f"./{path}" if path.lower() in built_in(self.game) else path
        return LearnDriver(self.config(self.player_text), pool.workers, progress, folder)

    def config(self, name: str) -> TrainingConfig:
        learned = self.start and self.start.strategy
        return TrainingConfig(
            setups=self.setups,
            seed=self.seed,
            deals=None if self.minutes else self.deals,
            seconds=self.minutes and 60 * self.minutes,
            start=self.start,
            start_file=learned.file if isinstance(learned, Learned) else None,
            rivals=self.rivals,
            baselines=self.baselines,
            untrained=self.untrained,
            seated=self._seated,
            name=name,
        )

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        """Untrained play, which shows `resume` whether the rules and the rival are as they were."""
        return Chunk(start, stop, totals(self.matches[0].play(start, stop)))

    def first_detail(self) -> None:
        return None

    def is_partial(self, progress: Progress) -> bool:
        is_short = (
            progress.play_seconds < 60 * self.minutes
            if self.minutes
            else progress.deals < self.deals
        )
        return is_short or not evaluation.Evaluations.of(progress.tallies).is_final(progress.deals)

    @property
    def _rival_names(self) -> list[str]:
        return [r.name if r else ITSELF for r in self.rivals] if self.fixed_rivals else []

    def command_words(self) -> list[str]:
        words = flags(**{"from": self.start})
        words += [word for name in self._rival_names for word in ("--against", name)]
        words += flags(minutes=self.minutes and f"{self.minutes:g}")
        axes = (f"{key}={join_commas(values)}" for key, values in self.axes.items())
        return words + [word for axis in axes for word in ("--vary", axis)]

    def command_line(self) -> str:
        words = ["pomsim", "learn", self.request.game_text, *self.command_words()]
        games = None if self.minutes else self.games
        words += flags(players=self.arguments["players"], games=games, seed=self.seed)
        return command_text(words + rule_flags(self.arguments["rules"]))

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        evaluations, setup = evaluation.Evaluations.of(tallies), self.setups[0]
        names: list[str | None] = [player.name for player in self.baselines]
        description = f"Has taught itself {self.game.title}."
        return {
            "player": self.player_text,
            "start": self.start and self.start.name,
            "against": self.fixed_rivals[0].name if self.fixed_rivals else None,
            "rivals": self._rival_names,
            "minutes": self.minutes,
            "strategies": [{"name": self.player_text, "description": description}],
            "settings": [{"players": table.players, "rules": table.given} for table in self.setups],
            "trained_decisions": int(tallies.get("notes.decisions", 0)),
            **evaluations.results(setup, names or [None], self.games_per_deal, deals),
        }
