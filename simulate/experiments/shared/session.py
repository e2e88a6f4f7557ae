"""What a command plays through: the pool, the progress so far, and the folder that saves it."""

from collections.abc import Callable
from contextlib import closing

from simulate.engine.driver import Driver
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Job, Progress, Stage
from simulate.engine.pools import Pool


class Session(Driver):
    """A driver that plays each stage to its end, and reports each chunk."""

    def __init__(
        self,
        job: Job,
        pool: Pool,
        progress: Progress,
        folder: Folder | None = None,
        report: Callable[[Progress, Chunk | None], None] = lambda progress, chunk: None,
    ) -> None:
        super().__init__(job.chunk_limits, pool, progress, folder)
        self._report = report

    def play(self, stage: Stage) -> None:
        self._report(self.progress, None)
        with closing(self.chunks_of(stage)) as chunks:
            for chunk in chunks:
                self._report(self.progress, chunk)
