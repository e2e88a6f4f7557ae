"""The usual kind of command: it plays deals from 0 on, and adds up their tallies."""

from collections.abc import Sequence
from typing import Any, TypeVar

from simulate.core.errors import InputError
from simulate.core.game import Setup, Tallies
from simulate.core.rounding import divide_up
from simulate.core.settings import Setting
from simulate.engine.folder import Folder
from simulate.engine.job import Progress, Stage
from simulate.engine.match import Match
from simulate.experiments.shared.command import Command
from simulate.experiments.shared.request import Request
from simulate.loading.catalog import made_for
from simulate.loading.players import Player
from simulate.stats.sequential import next_look

T = TypeVar("T")
_SEATS = Setting("seats", "rotate", choices=("rotate", "fixed"))
_GAMES_WITH_SEARCH = 1000  # by default, since each of its decisions costs hundreds of play-outs


class Experiment(Command):
    """A subclass sets `matches` and calls `plan`, and writes `chunk` and `results`."""

    games_per_deal: int
    deals: int  # how many are planned, or the cap
    stops_early = False  # as soon as `is_settled` says so
    _multiple = 1  # it stops only after a multiple of so many deals

    def plan(self, games_per_deal: int, multiple: int = 1) -> None:
        """Round the games up to whole deals, and those to a multiple."""
        if self.arguments["games"] is None and not self.stops_early and self._has_generic_search:
            self.games = min(self.games, _GAMES_WITH_SEARCH)
        self.games_per_deal, self._multiple = games_per_deal, multiple
        self.deals = divide_up(self.games, games_per_deal * multiple) * multiple

    @property
    def _has_generic_search(self) -> bool:
        parts = (part for match in self.matches for one in match.entrants for part in one.parts())
        searchers = (part for part in parts if part.values.get("simulations"))
        return any(
            part.strategy.is_learned
            or (part.is_built_in and part.strategy not in made_for(self.game).values())
            for part in searchers
        )

    def is_settled(self, deals: int, tallies: Tallies) -> bool:
        """It is asked only after fixed numbers of deals, so no timing changes where it stops."""
        return False

    def _look_after(self, deals: int) -> int:
        return divide_up(next_look(deals - deals % self._multiple), self._multiple) * self._multiple

    def stage(self, progress: Progress) -> Stage | None:
        deals = progress.deals
        if deals >= self.deals:
            return None
        if not self.stops_early:
            return Stage(self.deals)
        is_look = deals > 0 and self._look_after(deals - 1) == deals
        if is_look and self.is_settled(deals, progress.tallies):
            return None
        return Stage(min(self._look_after(deals), self.deals))

    def games_in(self, deals: int) -> int:
        return deals * self.games_per_deal

    @property
    def games_of_a_deal(self) -> int:
        """The games of a deal as --games counts them: in a sweep, those of one setting."""
        return self.games_per_deal

    @property
    def planned_games(self) -> int | None:
        return None if self.stops_early else self.games_in(self.deals)

    def played(self, progress: Progress) -> tuple[int, int]:
        return self.games_in(progress.deals), progress.deals

    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        if self.deals < progress.deals:
            played = progress.deals * self.games_of_a_deal
            raise InputError(f"The run has {played:,} games already; --games is the new total.")


class OneMatch(Experiment):
    """An experiment whose argument `strategies` is the line-up of its only match."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.given = self.players(self.arguments["strategies"])
        self.setup, lineup = self.seat(self.given)
        seats = _SEATS.parse(self.arguments.get("seats", "rotate"))
        self.match = Match.of(self.setup, lineup, self.seed, seats)
        self.matches = [self.match]
        self.plan(self.match.rotations)

    def command_words(self) -> list[str]:
        return [player.name for player in self.given]


def lone_among(setup: Setup, lone: T, others: T) -> list[T]:
    """A line-up with one player, or one team, among others."""
    return [others if slot % setup.sides else lone for slot in range(setup.players)]


def described(player: Player, slots: Sequence[int] = ()) -> dict[str, Any]:
    """What leads its row in a summary's `strategies`."""
    held = {"seats_held": len(slots)} if slots else {}
    return {"name": player.name, "description": player.strategy.description} | held
