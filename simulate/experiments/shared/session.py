"""What a command plays through: the pool, the progress so far, and the folder that saves it."""

from collections.abc import Callable

from simulate.engine.driver import Driver
from simulate.engine.folder import Folder
from simulate.engine.job import Chunk, Job, Progress, Stage
from simulate.engine.pools import Pool


class Session(Driver):
    """A driver that is told each stage. After any exception, `progress` has the finished work."""

    def __init__(
        self,
        job: Job,
        pool: Pool,
        progress: Progress,
        folder: Folder | None = None,
        report: Callable[[Progress, Chunk | None], None] = lambda progress, chunk: None,
    ) -> None:
        super().__init__(job, pool, progress, folder, report)
        self.folder, self._told = folder, list[Stage]()

    def play(self, stage: Stage) -> None:
        self._told.append(stage)
        self.run()

    def _next_stage(self) -> Stage | None:
        return self._told.pop() if self._told else None
