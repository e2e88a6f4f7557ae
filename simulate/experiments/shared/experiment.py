"""What all experiments share: reading common arguments, and the head of every summary."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from importlib.metadata import version
from platform import python_version
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np

from simulate.compiler.kernel import is_switched_off
from simulate.core.errors import InputError
from simulate.core.game import GameSpec, Setup, Tallies
from simulate.core.listener import listener
from simulate.core.parsing import as_text, whole_number
from simulate.core.rounding import divide_up
from simulate.core.shell import command_text, quoted
from simulate.engine.driver import Driver
from simulate.engine.effort import smaller_count
from simulate.engine.folder import Folder
from simulate.engine.game_loops import rules_reach
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.match import Match
from simulate.engine.pools import Pool
from simulate.engine.strategy_comparison import known_differences
from simulate.engine.wording import rule_flags
from simulate.experiments.shared.request import Request
from simulate.loading.catalog import made_for, set_up
from simulate.loading.players import Player

T = TypeVar("T")
TOTALS = "digest", "decisions", "unfinished", "replaced"
MAX_GAMES = 10**12
_MOST_GAMES_A_CHUNK = 2**16
_GAMES_WITH_SEARCH = 1000  # by default, since each of its decisions costs hundreds of play-outs


Report = Callable[[Progress, Chunk | None], None]


class Runner(Protocol):
    progress: Progress  # the finished work, after any exception too

    def run(self) -> None: ...


class Experiment(ABC):
    """One command: what it plays, when it stops, and what its tallies mean.

    The constructor checks all input and plays nothing. The driver then asks `stage` how far to
    play, calls `chunk` on ranges of those deals, and adds up the tallies. `results` turns them into
    the summary.
    """

    default_games: ClassVar[int] = 100_000
    matches: Sequence[Match]  # all that must be compiled; the first one heads the summary
    games_per_deal: int
    deals: int  # how many are planned, or the cap
    stops_early = False

    def __init__(self, request: Request) -> None:
        self.request, self.arguments = request, request.arguments
        self.game, self.roster = request.game, request.roster()
        self.seed: int = self.arguments["seed"]
        games = self.arguments["games"]
        games = self.default_games if games is None else games
        self.games = whole_number("games", games, 1, MAX_GAMES)

    def set_up(self, players: object = None, **changes: object) -> Setup:
        given = self.arguments["players"] if players is None else players
        if "position" in self.arguments:
            from simulate.experiments.shared.position_files import at_position

            return at_position(self.request, given, self.arguments["rules"] | changes)
        seats = self.game.default_players if given is None else given
        setup = set_up(self.game, seats, self.arguments["rules"] | changes, self.request.sources)
        return replace(setup, named=self.request.game_text)

    def players(self, texts: Sequence[object]) -> list[Player]:
        if not texts:
            raise InputError(
                f"Name a strategy. `pomsim list {quoted(self.request.game_text)}` shows them."
            )
        return [self.roster.player(str(text)) for text in texts]

    def seat(self, players: list[Player], **changes: object) -> tuple[Setup, list[Player]]:
        """One strategy for each seat, one for each team, or a single one for all."""
        given = self.arguments["players"]
        if len(players) in (1, self.game.teams):
            setup = self.set_up(**changes)
            return setup, players * (setup.players // len(players))
        if given is not None and self.set_up(**changes).players != len(players):
            raise InputError(
                f"{given} players need as many strategies, or one for all, not {len(players)}."
            )
        return self.set_up(len(players), **changes), players

    def plan(self, games_per_deal: int, multiple: int = 1) -> None:
        """Round the games up to whole deals, and those to a multiple."""
        if self.arguments["games"] is None and not self.stops_early and self._has_generic_search:
            self.games = min(self.games, _GAMES_WITH_SEARCH)
        self.games_per_deal = games_per_deal
        self.deals = divide_up(self.games, games_per_deal * multiple) * multiple

    @property
    def _parts(self) -> list[Player]:
        return [part for match in self.matches for one in match.entrants for part in one.parts()]

    @property
    def _has_generic_search(self) -> bool:
        searchers = (part for part in self._parts if part.values.get("simulations"))
        return any(
            part.strategy._is_learned
            or (part.is_built_in and part.strategy not in made_for(self.game).values())
            for part in searchers
        )

    def compile(self) -> None:
        for match in self.matches:
            match.compile()

    @property
    def is_compiled(self) -> bool:
        return all(
            one.is_compiled for part in self._parts for one in part.binding.reachable_with_defaults
        )

    @property
    def is_counted(self) -> bool:
        """Whether a count of effort has set a size that the user left open."""
        return self.arguments.get("effort") is not None

    @cached_property
    def warnings(self) -> list[dict[str, str]]:
        """What makes its numbers doubtful before any game is played. Each is told once."""
        if is_switched_off():
            listener().notice("NUMBA_DISABLE_JIT is set, so all runs as plain Python, very slowly.")
        found = [difference.as_warning() for difference in known_differences(self.matches)]
        if any(
            one.strategy._is_learned
            for part in self._parts
            for one in part.binding.reachable_with_defaults
        ):
            from simulate.experiments.shared.fit import fit_warnings

            found += fit_warnings(self._expected_to_fit)
        for warning in found:
            listener().notice(f"Warning: {warning['message']}")
        return found

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        """The matches whose learned players should have been trained for their rules."""
        return self.matches

    def driver(
        self, pool: Pool, progress: Progress, folder: Folder | None, report: Report
    ) -> Runner:
        return Driver(self, pool, progress, folder, report)

    def fingerprints(self) -> dict[str, str]:
        """A hash of each piece of code that decides the games, by its name in a message."""
        players = {entrant.name: entrant for match in self.matches for entrant in match.entrants}
        found = {f"the rules of {self.game.title}": rules_reach(self.game).fingerprint}
        for name, player in players.items():
            label = f"the strategy {name}"
            if not player.is_built_in:
                label += " or a built-in one that it uses"
            found[label] = player.fingerprint
        return found

    @property
    def chunk_limits(self) -> tuple[int, float]:
        rotations = max(match.rotations for match in self.matches)
        # Every match has a fixed cost in each chunk, which a wide sweep has to outweigh.
        return _MOST_GAMES_A_CHUNK // rotations, max(0.2, 0.005 * len(self.matches))

    def stage(self, progress: Progress) -> Stage | None:
        """The deals to play next, or None when the command is finished."""
        return Stage(self.deals) if progress.deals < self.deals else None

    @abstractmethod
    def chunk(self, start: int, stop: int, detail: Any) -> Chunk: ...

    @abstractmethod
    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        """The command's own part of the summary. There may be no deals yet."""

    @abstractmethod
    def command_words(self) -> list[str]:
        """The command's own part of its command line."""

    def recordings(self, tallies: Tallies) -> dict[str, Any] | None:
        """Games for the report's viewer."""
        return None

    def games_in(self, deals: int) -> int:
        return deals * self.games_per_deal

    def played(self, progress: Progress) -> tuple[int, int]:
        """The games so far, and their deals."""
        return self.games_in(progress.deals), progress.deals

    def require_not_past(self, progress: Progress) -> None:
        """Before a resume, which may have changed the games."""
        if self.deals < progress.deals:
            played = progress.deals * self.games_of_a_deal
            raise InputError(f"The run has {played:,} games already; --games is the new total.")

    @property
    def games_of_a_deal(self) -> int:
        """The games of a deal as --games counts them: in a sweep, those of one setting."""
        return self.games_per_deal

    def files(self, progress: Progress) -> dict[str, bytes]:
        """What the folder gets besides the summary, by name."""
        return {}

    def games_flag(self) -> Any:
        """The --games of a command that repeats this one."""
        return self.games

    def command_line(self) -> str:
        words = ["pomsim", self.request.command, self.request.game_text, *self.command_words()]
        words += flags(players=self.arguments["players"], games=self.games_flag(), seed=self.seed)
        return command_text(words + self.position_flags() + rule_flags(self.arguments["rules"]))

    def position_flags(self) -> list[str]:
        return flags(position=self.arguments.get("position"))

    def _position(self) -> dict[str, Any]:
        if "position" not in self.arguments:
            return {}
        from simulate.experiments.shared.position_files import described_position

        return described_position(self.matches[0].setup)

    def summary(self, progress: Progress, compile_seconds: float) -> dict[str, Any]:
        setup = self.matches[0].setup
        tallies = progress.tallies or self.chunk(0, 0, self.first_detail()).tallies
        games, deals = self.played(progress)
        return {
            "command": self.request.command,
            "game": self.game.name,
            "title": self.game.title,
            "family": self.game.look.pages,
            "outcome": asdict(setup.outcome),
            "players": setup.players,
            "rules": setup.options,
            "seed": self.seed,
            "games": games,
            "deals": deals,
            "decisions": int(tallies["decisions"][0]),
            "partial": self.is_partial(progress),
            **self._position(),
            **self.results(progress.deals, tallies),
            "unfinished": int(tallies.get("unfinished", [0])[0]),
            "warnings": self.warnings + play_warnings(self.game, tallies, games),
            **(smaller_count(self.matches) if self.is_counted else {}),
            "layout": setup.layout,
            "digest": f"{int(tallies['digest'][0]) % 2**64:016x}",
            "timing": {"compile_seconds": compile_seconds, "play_seconds": progress.play_seconds},
            "repeat": self.command_line(),
            "versions": self.versions(),
        }

    def versions(self) -> dict[str, str]:
        return versions()

    def is_partial(self, progress: Progress) -> bool:
        return self.stage(progress) is not None

    def first_detail(self) -> Any:
        """The `detail` that `chunk` gets for the very first deals."""
        stage = self.stage(Progress())
        return stage and stage.detail


def versions() -> dict[str, str]:
    return {
        "pomsim": version("pomsim"),
        "python": python_version(),
        "numba": version("numba"),
        "numpy": np.__version__,
    }


def play_warnings(game: GameSpec, tallies: Tallies, games: int) -> list[dict[str, str]]:
    """Warnings about games that were cut off, or in which a choice was replaced."""
    texts = {
        "unfinished": f"were stopped at the step limit of {game.rules.max_steps:,}, "
        "and scored as they stood. If they would have ended, "
        "give the game a larger max_steps.",
        "replaced": "had a strategy of the base game choose what this variant forbids. A legal "
        "action was drawn at random in its place, so that strategy plays below its best.",
    }
    kinds = {"unfinished": "does not end", "replaced": "forbidden choice"}
    counts = {name: int(tallies.get(name, [0])[0]) for name in texts}
    return [
        {"kind": kinds[name], "message": f"{count:,} of {games:,} games {texts[name]}"}
        for name, count in counts.items()
        if count
    ]


def lone_among(setup: Setup, lone: T, others: T) -> list[T]:
    """A line-up with one player, or one team, among others."""
    return [others if slot % setup.sides else lone for slot in range(setup.players)]


def flags(**values: object) -> list[str]:
    """Command-line options for the values that are not None."""
    words = []
    for name, value in values.items():
        if value is not None:
            words += [f"--{name.replace('_', '-')}", as_text(value)]
    return words


def totals(*sources: Any) -> Tallies:
    """The tallies that every chunk has, from a table or from what was played at one."""
    return {
        name: np.array([getattr(source, name) for source in sources]).sum(keepdims=True)
        for name in TOTALS
    }


def described(player: Player) -> dict[str, Any]:
    return {"name": player.name, "description": player.strategy.description}
