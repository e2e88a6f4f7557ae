"""`--keep-games` and `--keep-decisions`. Parquet is slow to import, so that waits for them."""

import shutil
from typing import Any

from simulate.core.listener import listener
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Progress
from simulate.engine.match import Played
from simulate.engine.session import Session
from simulate.experiments.shared.experiment import OneMatch
from simulate.experiments.shared.request import Request

_ROW_SAMPLE = 1000  # deals or kept decisions; a smaller Parquet file is mostly header


class KeepsRows(OneMatch):
    """The session writes a chunk's rows to its folder. Without one, they are held here."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.keeps_games = self.arguments.get("keep_games", False)
        self.keeps_decisions = self.arguments.get("keep_decisions", False)
        self._held = list[bytes](), list[bytes]()
        self._folder: Folder | None = None
        self._has_checked_disk = False

    def compile(self) -> None:
        super().compile()
        if self.keeps_decisions:
            from simulate.engine.decisions import recorder_kernel

            recorder_kernel(self.setup.game)

    @property
    def chunk_limits(self) -> tuple[int, float]:
        if not self.keeps_decisions:
            return super().chunk_limits
        from simulate.engine.decision_rows import chunk_limits

        return chunk_limits(self.match)

    def play(self, session: Session) -> None:
        self._folder = session.folder
        super().play(session)

    def play_keeping(
        self, start: int, stop: int, **wanted: Any
    ) -> tuple[Played, bytes | None, bytes | None]:
        """With the Parquet of the games and of the decisions, where they are kept."""
        wanted |= {"measures": True, "columns": self.keeps_games}
        if self.keeps_decisions:
            from simulate.engine import decision_rows
            from simulate.engine.decisions import play_noted

            played, pages = play_noted(self.match, start, stop, **wanted)
            decisions = decision_rows.to_parquet(self.match, played, pages)
        else:
            played, decisions = self.match.play(start, stop, **wanted), None
        if not self.keeps_games:
            return played, None, decisions
        from simulate.engine.rows import to_parquet

        return played, to_parquet(self.match, played), decisions

    def after_chunk(self, progress: Progress, chunk: Chunk | None) -> None:
        super().after_chunk(progress, chunk)
        if not (chunk and (chunk.rows or chunk.decisions)):
            return
        if not self._folder:
            for held, rows in zip(self._held, (chunk.rows, chunk.decisions), strict=True):
                held += [rows] if rows else []
        elif not (self.stops_early or self._has_checked_disk):
            self._check_disk(self._folder, chunk, self.deals - progress.deals)

    def _check_disk(self, folder: Folder, chunk: Chunk, deals_left: int) -> None:
        deals = chunk.stop - chunk.start
        if (chunk.tallies["decisions"][0] if chunk.decisions else deals) < _ROW_SAMPLE:
            return
        self._has_checked_disk = True
        needed = (len(chunk.rows or b"") + len(chunk.decisions or b"")) / deals * deals_left
        if needed > 0.9 * (free := shutil.disk_usage(folder.path).free):
            listener().notice(
                f"--keep-{'decisions' if chunk.decisions else 'games'} needs about "
                f"{needed / 1e9:,.1f} GB, and the disk has {free / 1e9:,.1f} GB free. "
                "Ctrl-C stops the run."
            )

    def unsaved_rows(self) -> tuple[list[bytes], list[bytes]]:
        return self._held

    def require_resumable(self, progress: Progress, folder: Folder) -> None:
        super().require_resumable(progress, folder)
        if self.keeps_games:
            folder.require_rows(progress.deals, self.games_in(progress.deals) * self.setup.players)
        if self.keeps_decisions:
            from simulate.engine.decision_rows import require_extendable

            require_extendable(folder, self.setup, progress)
