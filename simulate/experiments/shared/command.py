"""What every command is to shared code: a checked request that can play, and be summarised."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from importlib.metadata import version
from platform import python_version
from typing import Any, ClassVar

import numpy as np

from simulate.compiler.kernel import is_switched_off
from simulate.core.errors import InputError
from simulate.core.game import GameSpec, Setup, Tallies
from simulate.core.listener import listener
from simulate.core.parsing import as_text, whole_number
from simulate.core.shell import command_text, quoted
from simulate.engine.effort import smaller_count
from simulate.engine.folder import Folder
from simulate.engine.game_loops import rules_reach
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.match import Match
from simulate.engine.pools import Pool
from simulate.engine.session import Session
from simulate.engine.strategy_comparison import known_differences
from simulate.engine.wording import rule_flags
from simulate.experiments.shared.request import Request
from simulate.experiments.shared.unread import unread_numbers
from simulate.loading.catalog import set_up
from simulate.loading.players import Player

TOTALS = "digest", "decisions", "unfinished", "replaced"
MAX_GAMES = 10**12
_MOST_GAMES_A_CHUNK = 2**16
_REFERENCE_DEALS = 2


class Command(ABC):
    """The constructor checks all input and plays nothing. Then come `play`, and `summary`.

    Most commands are an `Experiment` or a `Study`. Shared code asks the attributes and methods
    here, and never which command it has.
    """

    default_games: ClassVar[int] = 100_000
    extended_by: ClassVar[tuple[str, ...]] = ("games",)  # the totals that `resume` may raise
    why_no_cluster: ClassVar[str | None] = None
    can_replay: ClassVar[bool] = False  # whether an index names a game of its first match
    is_traceable: ClassVar[bool] = True  # whether `pomsim trace` shows a fault of its games again
    has_fixed_length: ClassVar[bool] = True  # whether a folder of format 1 could not be extended
    keeps_earlier_files: ClassVar[bool] = False  # those of `files` that a `resume` replaces
    warnings_are_results: ClassVar[bool] = False  # so they are not given as notices too
    matches: Sequence[Match]  # all that must be compiled; the first one heads the summary

    def __init__(self, request: Request) -> None:
        self.request, self.arguments = request, request.arguments
        self.game, self.roster = request.game, request.roster()
        self.seed: int = self.arguments["seed"]
        games = self.arguments["games"]
        games = self.default_games if games is None else games
        self.games = whole_number("games", games, 1, MAX_GAMES)

    @classmethod
    def planned(cls, request: Request) -> "Command":
        """Some arguments may turn a command into a study that has it as a part."""
        return cls(request)

    # Reading the request

    def set_up(self, players: object = None, **changes: object) -> Setup:
        given = self.arguments["players"] if players is None else players
        if "position" in self.arguments:
            from simulate.experiments.shared.position_files import at_position

            return at_position(self.request, given, self.arguments["rules"] | changes)
        seats = self.game.default_players if given is None else given
        setup = set_up(self.game, seats, self.arguments["rules"] | changes, self.request.sources)
        return replace(setup, named=self.request.game_text)

    def with_rules(self, setup: Setup, changes: Mapping[str, Any]) -> Setup:
        return self.set_up(setup.players, **setup.given | dict(changes))

    def players(self, texts: Sequence[object]) -> list[Player]:
        if not texts:
            raise InputError(
                f"Name a strategy. `pomsim list {quoted(self.request.game_text)}` shows them."
            )
        return [self.roster.player(str(text)) for text in texts]

    def optional_player(self, argument: str) -> Player | None:
        text = self.arguments[argument]
        return None if text is None else self.roster.player(str(text))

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

    # Its code

    def compile(self) -> None:
        for match in self.matches:
            match.compile()

    @property
    def is_compiled(self) -> bool:
        return all(one.is_compiled for match in self.matches for one in match.bindings)

    @cached_property
    def warnings(self) -> list[dict[str, str]]:
        """What makes its numbers doubtful before any game is played. Each is told once."""
        if is_switched_off():
            listener().notice("NUMBA_DISABLE_JIT is set, so all runs as plain Python, very slowly.")
        found = [difference.as_warning() for difference in known_differences(self.matches)]
        found += unread_numbers(
            self.matches, [*self.arguments["rules"], *self.arguments.get("vary", ())]
        )
        if any(one.strategy.is_learned for match in self.matches for one in match.bindings):
            from simulate.experiments.shared.fit import fit_warnings

            found += fit_warnings(self._expected_to_fit)
        for warning in found:
            listener().notice(f"Warning: {warning['message']}")
        return found

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        """The matches whose learned players should have been trained for their rules."""
        return self.matches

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

    def versions(self) -> dict[str, str]:
        return versions()

    # Playing

    def play(self, session: Session) -> None:
        """Carry it out, from wherever the session's progress stands."""
        while stage := self.stage(session.progress):
            session.play(stage)

    def after_chunk(self, progress: Progress, chunk: Chunk | None) -> None:
        listener().progress(self.played(progress)[0], self.planned_games)

    def stage(self, progress: Progress) -> Stage | None:
        """The deals to play next, or None if there are no more.

        The first are the *reference deals*. A resumed run and a worker play those again, to
        show that their code plays the same games.
        """
        return Stage(_REFERENCE_DEALS) if progress.deals < _REFERENCE_DEALS else None

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        """Play these deals, on any thread or worker. `detail` is the stage's."""
        return Chunk(start, stop, totals(self.matches[0].play(start, stop)))

    def first_chunk(self, deals: int) -> Chunk:
        stage = self.stage(Progress())
        return self.chunk(0, deals, stage and stage.detail)

    @property
    def chunk_limits(self) -> tuple[int, float]:
        return chunk_limits(self.matches)

    @property
    def planned_games(self) -> int | None:
        """None if the results decide when it ends."""
        return None

    @abstractmethod
    def played(self, progress: Progress) -> tuple[int, int]:
        """The games so far, and their deals."""

    def is_partial(self, progress: Progress) -> bool:
        return self.stage(progress) is not None

    # Going on from a folder

    def replayable_games(self, progress: Progress) -> int:
        """Where `can_replay` is true."""
        return self.played(progress)[0]

    def extension(self, progress: Progress, totals: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that change, for new totals of the kinds in `extended_by`."""
        return {"games": whole_number("games", totals["games"], 1, MAX_GAMES), "precision": None}

    @abstractmethod
    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        """Raise if the saved work does not fit, as when it is more than the new total."""

    def carried_over(self, saved: Progress, pool: Pool, made_by: Mapping[str, str]) -> Progress:
        """The saved progress, as this command goes on from it. `made_by` has the versions."""
        return saved

    # Its summary, and its folder

    @abstractmethod
    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        """The command's own part of the summary. There may be no deals yet."""

    def command_words(self) -> list[str]:
        """The command's own part of the command line that repeats it."""
        return []

    def games_flag(self) -> Any:
        """The --games of that command line."""
        return self.games

    def position_flags(self) -> list[str]:
        return flags(position=self.arguments.get("position"))

    def command_line(self) -> str:
        return self.command_with(self.command_words(), self.games_flag())

    def command_with(self, own: Sequence[str], games: Any = None) -> str:
        """The same command at the same table and seed, with other words of its own."""
        words = ["pomsim", self.request.command, self.request.game_text, *own]
        words += flags(players=self.arguments["players"], games=games, seed=self.seed)
        return command_text(words + self.position_flags() + rule_flags(self.arguments["rules"]))

    @property
    def is_counted(self) -> bool:
        """Whether a count of effort has set a size that the user left open."""
        return self.arguments.get("effort") is not None

    def recordings(self, tallies: Tallies) -> dict[str, Any] | None:
        """Games for the report's viewer."""
        return None

    def files(self, progress: Progress) -> dict[str, bytes]:
        """What the folder gets besides the summary, by name."""
        return {}

    def unsaved_rows(self) -> tuple[list[bytes], list[bytes]]:
        """Without a folder: the Parquet of the games and of the decisions that it has kept."""
        return [], []

    def _position(self) -> dict[str, Any]:
        if "position" not in self.arguments:
            return {}
        from simulate.experiments.shared.position_files import described_position

        return described_position(self.matches[0].setup)

    def summary(self, progress: Progress, compile_seconds: float) -> dict[str, Any]:
        setup = self.matches[0].setup
        tallies = progress.tallies or self.first_chunk(0).tallies
        games, deals = self.played(progress)
        own, warnings = self.results(progress.deals, tallies), self.warnings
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
            **own,
            "unfinished": int(tallies.get("unfinished", [0])[0]),
            "warnings": warnings + self._play_warnings(tallies, games) + own.get("warnings", []),
            **(smaller_count(self.matches) if self.is_counted else {}),
            "layout": setup.layout,
            "digest": f"{int(tallies['digest'][0]) % 2**64:016x}",
            "timing": {"compile_seconds": compile_seconds, "play_seconds": progress.play_seconds},
            "repeat": self.command_line(),
            "versions": self.versions(),
        }

    def _play_warnings(self, tallies: Tallies, games: int) -> list[dict[str, str]]:
        return play_warnings(self.game, tallies, games)


def chunk_limits(matches: Sequence[Match]) -> tuple[int, float]:
    """The most deals in a chunk of these matches, and the seconds that it should take."""
    rotations = max(match.rotations for match in matches)
    # Every match has a fixed cost in each chunk, which a wide sweep has to outweigh.
    return _MOST_GAMES_A_CHUNK // rotations, max(0.2, 0.005 * len(matches))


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


def flags(**values: object) -> list[str]:
    """Command-line options. A list repeats its option, and True stands for the option alone."""
    words = []
    for name, given in values.items():
        flag = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [flag] if value is True else [flag, as_text(value)]
    return words


def totals(*sources: Any) -> Tallies:
    """The tallies that every chunk has, from a table or from what was played at one."""
    return {
        name: np.array([getattr(source, name) for source in sources]).sum(keepdims=True)
        for name in TOTALS
    }
