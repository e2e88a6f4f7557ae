"""Cut a job into chunks, keep the workers busy, and add the results up in the order of the deals.

Finished work is always an unbroken run of deals from 0, so saving and resuming need one number,
and the first failing game is the same however many workers there are.
"""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait

from simulate.core.listener import listener
from simulate.core.rounding import divide_up
from simulate.engine.folder import DECISIONS, Folder
from simulate.engine.job import Chunk, Job, Progress, Stage
from simulate.engine.pacing import Pace
from simulate.engine.pools import Pool

SAVE_SECONDS = 2.0
_MOST_TIME_SAVING = 0.05  # of all the time, which large tallies would exceed
_POLL_SECONDS = 0.25
_CHUNKS_PER_WORKER = 3


class Session:
    """What a command plays through: the pool, the progress so far, and the folder that saves it."""

    def __init__(
        self,
        job: Job,
        pool: Pool,
        progress: Progress,
        folder: Folder | None = None,
        report: Callable[[Progress, Chunk | None], None] = lambda progress, chunk: None,
    ) -> None:
        self.pool, self.progress, self.folder = pool, progress, folder
        self._pace, self._report = Pace(*job.chunk_limits), report
        self._warned: set[str] = set()
        self._saved, self._next_save = progress, time.perf_counter() + SAVE_SECONDS
        self._origin = time.perf_counter() - progress.play_seconds
        self._in_flight: deque[Future[Chunk]] = deque()

    def play(self, stage: Stage) -> None:
        """To its end. After any exception, `progress` still holds the finished work."""
        self._report(self.progress, None)
        try:
            self._play(stage)
        finally:
            for future in self._in_flight:
                future.cancel()

    def _play(self, stage: Stage) -> None:
        first_stage, start = self.progress.deals == 0, self.progress.deals
        if stage.limits:
            self._pace = Pace(*stage.limits)
        while self.progress.deals < stage.stop:
            workers, size = self.pool.workers, self._pace.size
            if start < stage.stop and self._pace.wants_empty_chunk():
                self._in_flight.append(self.pool.submit(start, start, stage.detail))
            while start < stage.stop and len(self._in_flight) < _CHUNKS_PER_WORKER * workers:
                # Chunks shrink towards the end of a stage, so that all workers finish together.
                fair_share = max(divide_up(stage.stop - start, workers), self._pace.smallest_size)
                stop = min(start + min(size, fair_share), stage.stop)
                self._in_flight.append(self.pool.submit(start, stop, stage.detail))
                start = stop
                if size == 1 and len(self._in_flight) >= workers:
                    break
            chunk = self._next_chunk()
            self._pace.learn(chunk.stop - chunk.start, chunk.seconds)
            if chunk.stop > chunk.start:
                self._add(chunk, first_stage)
                self._report(self.progress, chunk)
                self._save_when_due()

    def _next_chunk(self) -> Chunk:
        while not wait([self._in_flight[0]], _POLL_SECONDS).done:
            self._save_when_due()
            for key, text in self.pool.warnings().items():
                if key not in self._warned:
                    self._warned.add(key)
                    listener().notice(text)
        return self._in_flight.popleft().result()

    def _add(self, chunk: Chunk, first_stage: bool) -> None:
        if self.folder and chunk.rows:
            self.folder.save_rows(chunk.start, chunk.rows)
        if self.folder and chunk.decisions:
            self.folder.save_rows(chunk.start, chunk.decisions, DECISIONS)
        self.progress = self.progress.plus(chunk, time.perf_counter() - self._origin, first_stage)

    def _save_when_due(self) -> None:
        began = time.perf_counter()
        if began >= self._next_save and self.folder and self._saved is not self.progress:
            self.folder.save_progress(self.progress)
            now = time.perf_counter()
            self._saved = self.progress
            self._next_save = now + max(SAVE_SECONDS, (now - began) / _MOST_TIME_SAVING)
