"""`learn --learners`: independent learners, on threads or a cluster. The strongest is kept.

Each is just what a plain `learn` with its seed would make. A unit of work is a *lap*: one learner
goes on from its saved state for some seconds. Where the laps end does not change what it learns.
"""

import gc
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean
from threading import Lock
from typing import Any

import numpy as np

from simulate.core.game import Tallies
from simulate.core.listener import listener
from simulate.core.rng import subkey
from simulate.engine.folder import Folder
from simulate.engine.job import ONE_UNIT_A_CHUNK, Chunk, Progress, Stage, from_prefix, with_prefix
from simulate.engine.pools import ThreadPool, interruptibly
from simulate.engine.referee import rival_sides
from simulate.engine.session import Session
from simulate.experiments.learn.course import Course
from simulate.experiments.learn.measured import MeasuredPlan
from simulate.experiments.shared.command import TOTALS, Command, flags
from simulate.experiments.shared.cross_play import CrossPlay
from simulate.experiments.shared.request import Request
from simulate.learning.player import player_in
from simulate.loading.learned import PLAYER

_LAP_SECONDS = 5.0
_SEEDS = -200  # labels those of all learners but the first
# Each learner meets the others in this share of the games that it trained on, within these limits.
_CROSS_PLAY_SHARE, _FEWEST_GAMES, _MOST_GAMES = 0.1, 2000, 40_000
_NO_TOTALS = dict.fromkeys(TOTALS, np.zeros(1, np.int64))


def _file_of(number: int) -> str:
    return f"learners/{number + 1}.npz"


def _learner_in(tallies: Tallies, number: int) -> Progress:
    """One learner's part of the command's tallies."""
    own = from_prefix(tallies, f"learner{number}")
    if not own:
        return Progress()
    return Progress(int(own["notes.deals"]), own, float(own["seconds"]))


@dataclass(frozen=True)
class _Laps:
    """A stage in which each of these learners runs one lap. Its first unit is `offset`."""

    learners: Sequence[tuple[int, Progress]]
    threads: int  # for each
    offset: int


@dataclass(frozen=True)
class _Meeting:
    """A stage of the cross-play. Its deal 0 is the unit `offset`."""

    players: tuple[bytes, ...]
    key: str  # of its tallies
    offset: int


class SideBySide(Command):
    """--games and --minutes are those of each learner."""

    extended_by = "games", "minutes"
    is_traceable = False

    def __init__(self, request: Request, first: MeasuredPlan) -> None:
        super().__init__(request)
        self._first, self.matches, self._lock = first, first.matches, Lock()
        self._count: int = self.arguments["learners"]
        self._plan, self._cross_play = lru_cache(None)(self._plan_of), lru_cache(1)(self._table_of)

    def compile(self) -> None:
        self._first.compile()

    @cached_property
    def warnings(self) -> list[dict[str, str]]:
        return self._first.warnings

    def _seed_of(self, number: int) -> int:
        return subkey(self.seed, _SEEDS - number) % 2**63 if number else self.seed

    def _plan_of(self, number: int) -> MeasuredPlan:
        own = {"seed": self._seed_of(number)}
        return MeasuredPlan(self.request.derived(self.request.command, own))

    def _table_of(self, files: tuple[bytes, ...]) -> CrossPlay:
        players = {_file_of(n): player_in(self.game, f, _file_of(n)) for n, f in enumerate(files)}
        setup, seed = self._first.setups[0], subkey(self.seed, _SEEDS) % 2**63
        table = {"players": setup.players, "rules": setup.given, "seed": seed, "games": 1}
        arguments = table | {"strategies": list(players)}
        return CrossPlay(self.request.derived(self.request.command, arguments, players))

    def _learners(self, tallies: Tallies) -> list[Progress]:
        return [_learner_in(tallies, number) for number in range(self._count)]

    def _games_of_all(self, tallies: Tallies) -> int:
        return self._first.games_in(sum(own.deals for own in self._learners(tallies)))

    def _behind(self, tallies: Tallies) -> list[tuple[int, Progress]]:
        learners = enumerate(self._learners(tallies))
        return [(number, own) for number, own in learners if self._first.is_partial(own)]

    # The cross-play

    @property
    def _do_learners_meet(self) -> bool:
        """A best reply is judged by its rivals, and not by other replies."""
        return self._count > 1 and not all(self._first.rivals)

    def _meeting(self, tallies: Tallies) -> tuple[_Meeting, int, int]:
        """Of the finished learners: the stage, the deals that it has played, and all its deals."""
        learners, setup = self._learners(tallies), self._first.setups[0]
        files = tuple(own.tallies["player"].tobytes() for own in learners)
        # A run that is extended has other players, so their games are filed apart.
        key = f"cross{sum(own.deals for own in learners)}"
        trained = self._first.games_in(min(own.deals for own in learners))
        games = _CROSS_PLAY_SHARE * trained / (self._count - 1)
        games = min(max(games, min(_FEWEST_GAMES, trained)), _MOST_GAMES)
        deals = max(int(games) // rival_sides(setup), 1)
        return _Meeting(files, key, 0), int(tallies.get(f"{key}/done", [0])[0]), deals

    def _met(self, tallies: Tallies) -> dict[str, Any] | None:
        """The results of the cross-play, once it is over."""
        if not self._do_learners_meet or self._behind(tallies):
            return None
        meeting, done, deals = self._meeting(tallies)
        if done < deals:
            return None
        own = from_prefix(tallies, f"{meeting.key}/found")
        return self._cross_play(meeting.players).results(deals, own)

    # Playing

    def play(self, session: Session) -> None:
        assert session.folder
        self._first.name_player(session.folder)
        super().play(session)
        cores = session.pool.workers if isinstance(session.pool, ThreadPool) else 1
        while behind := self._behind(session.progress.tallies):
            offset, threads = session.progress.deals, max(cores // len(behind), 1)
            laps = _Laps(behind, threads, offset)
            session.play(Stage(offset + len(behind), laps, ONE_UNIT_A_CHUNK))
        if self._do_learners_meet:
            meeting, done, deals = self._meeting(session.progress.tallies)
            listener().step("Setting the learners against each other.")
            limits = interruptibly(lambda: self._cross_play(meeting.players).chunk_limits)
            offset = session.progress.deals - done
            session.play(Stage(offset + deals, replace(meeting, offset=offset), limits))

    def _lap(self, laps: _Laps, unit: int) -> Tallies:
        (number, progress), began = laps.learners[unit - laps.offset], time.perf_counter()
        with self._lock:
            plan = self._plan(number)
            plan.compile()
        course = Course(plan, _file_of(number), progress, laps.threads)
        with closing(course):
            progress = course.round(progress)
            while not course.is_finished and time.perf_counter() - began < _LAP_SECONDS:
                progress = course.round(progress)
        file: Any = np.frombuffer(course.training.finished_file(progress.tallies), np.uint8)
        gc.collect()  # the players that it made for measuring hold their weights in cycles
        more = {"seconds": np.array(progress.play_seconds), "player": file}
        return with_prefix(progress.tallies | more, f"learner{number}")

    def chunk(self, start: int, stop: int, detail: _Laps | _Meeting | None) -> Chunk:
        if isinstance(detail, _Laps):
            laps = (self._lap(detail, unit) for unit in range(start, stop))
            return Chunk(start, stop, _NO_TOTALS, kept={n: t for k in laps for n, t in k.items()})
        if isinstance(detail, _Meeting):
            with self._lock:
                table = self._cross_play(detail.players)
                table.compile()
            found = table.chunk(start - detail.offset, stop - detail.offset, None).tallies
            own = with_prefix(found, "found") | {"done": np.array([stop - start])}
            return Chunk(start, stop, with_prefix(own, detail.key) | _NO_TOTALS)
        return super().chunk(start, stop, detail)

    def after_chunk(self, progress: Progress, chunk: Chunk | None) -> None:
        planned = self._first.planned_games
        listener().progress(self._games_of_all(progress.tallies), planned and self._count * planned)

    def is_partial(self, progress: Progress) -> bool:
        if self._behind(progress.tallies):
            return True
        return self._do_learners_meet and not self._met(progress.tallies)

    # Going on from a folder

    def extension(self, progress: Progress, totals: Mapping[str, Any]) -> dict[str, Any]:
        longest = max(self._learners(progress.tallies), key=lambda own: own.play_seconds)
        return self._first.extension(longest, totals)

    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        furthest = max(self._learners(progress.tallies), key=lambda own: own.deals)
        self._first.require_resumable(furthest, folder)

    # Its summary, and its folder

    def _last_points(self, learner: Progress) -> list[dict[str, Any]]:
        """The end of its curve, against each baseline."""
        curve = self._first.results(learner.deals, learner.tallies)["curve"]
        return [row for row in curve if row["games"] == curve[-1]["games"]]

    def _kept(self, tallies: Tallies) -> int:
        """The strongest. Until all are finished and have met, the one that has come furthest."""
        learners, outcome = self._learners(tallies), self._first.setups[0].outcome
        if met := self._met(tallies):
            return int(met["strongest"])
        if self._do_learners_meet or self._behind(tallies):
            return max(range(self._count), key=lambda number: learners[number].deals)
        key, sign = ("score", outcome.sign) if outcome.aim == "score" else ("win_share", 1)
        results = [fmean(row[key]["mean"] for row in self._last_points(own)) for own in learners]
        return max(range(self._count), key=lambda number: sign * results[number])

    def played(self, progress: Progress) -> tuple[int, int]:
        return self._first.played(_learner_in(progress.tallies, self._kept(progress.tallies)))

    def command_words(self) -> list[str]:
        return self._first.command_words() + flags(learners=self._count)

    def games_flag(self) -> int | None:
        return self._first.games_flag()

    def files(self, progress: Progress) -> dict[str, bytes]:
        learners = enumerate(self._learners(progress.tallies))
        files = {_file_of(n): own.tallies["player"].tobytes() for n, own in learners if own.deals}
        if not files:
            return {}
        kept = {PLAYER: files[_file_of(self._kept(progress.tallies))]}
        return kept | files if self._count > 1 else kept

    def summary(self, progress: Progress, compile_seconds: float) -> dict[str, Any]:
        """Its digest and its counts are those of the learners' own games, as in a plain `learn`."""
        begun = [own.tallies for own in self._learners(progress.tallies) if own.deals]
        totals = {name: np.sum([own[name] for own in [_NO_TOTALS, *begun]], 0) for name in TOTALS}
        return super().summary(
            replace(progress, tallies=progress.tallies | totals), compile_seconds
        )

    def _play_warnings(self, tallies: Tallies, games: int) -> list[dict[str, str]]:
        return super()._play_warnings(tallies, self._games_of_all(tallies))

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        learners, kept, met = self._learners(tallies), self._kept(tallies), self._met(tallies)
        found = self._first.results(learners[kept].deals, learners[kept].tallies)
        if self._count == 1:
            return found
        rows = [
            {
                "learner": number + 1,
                "file": _file_of(number) if own.deals else None,
                "seed": self._seed_of(number),
                "games": self._first.games_in(own.deals),
                "kept": number == kept,
                "lead": met and met["leads"][number],
                "strength": self._last_points(own),
            }
            for number, own in enumerate(learners)
        ]
        pairs = [
            row | {"player": row["player"] + 1, "among": row["among"] + 1}
            for row in (met["pairs"] if met else [])
        ]
        return found | {"learners": rows, "cross_play": pairs}
