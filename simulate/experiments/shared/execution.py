"""Carry an experiment out: compile, play, save, and summarise, whether new or resumed."""

import shutil
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path
from typing import Any

from simulate.core.errors import Fault, InputError, PomsimError, unknown
from simulate.core.listener import listener
from simulate.core.parsing import whole_number
from simulate.engine.folder import RECORDINGS, SUMMARY, WORDS, Folder
from simulate.engine.job import Chunk, Progress
from simulate.engine.pools import MAX_THREADS, Pool, ThreadPool, available_cores, interruptibly
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Options, Request
from simulate.experiments.shared.result import WITH_RECORDINGS, Result, checked_words
from simulate.loading.watch import is_repeating_a_script

COMMANDS = (
    "run",
    "compare",
    "tournament",
    "sweep",
    "tune",
    "whatif",
    "learn",
    "playtest",
    "balance",
    "advise",
    "review",
)
_ROW_SAMPLE = 1000  # deals or kept decisions; a smaller Parquet file is mostly header


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a command. It is a `KeyboardInterrupt`.

    Attributes:
        result: The `Result` of the work that was finished.
    """

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def experiment_for(request: Request) -> Experiment:
    if request.command == "play":
        raise InputError("This folder holds games of `play`. The same command goes on with them.")
    if request.command not in COMMANDS:
        raise unknown("command", request.command, COMMANDS)
    module = import_module(f"simulate.experiments.{request.command}")
    kind = getattr(module, "experiment_of", None) or getattr(module, request.command.title())
    experiment: Experiment = kind(request)
    return experiment


def _on_worker(packed: str) -> Experiment:
    experiment = experiment_for(Request.unpack(packed))
    experiment.compile()
    return experiment


def check_options(options: Mapping[str, Any], allowed: Any = Options) -> None:
    for name in options:
        if name not in allowed.__annotations__:
            raise unknown("argument", name, allowed.__annotations__)
    if options.get("threads") is not None:
        whole_number("threads", options["threads"], 1, MAX_THREADS)
        if options.get("cluster") is not None:
            raise InputError(
                "Give --threads or --cluster, not both: workers set their own threads."
            )


def open_pool(experiment: Experiment, options: Mapping[str, Any]) -> Pool:
    if options.get("cluster") is not None:
        if experiment.request.command == "learn":
            raise InputError("learn takes a step many times a second, so it cannot use a cluster.")
        from simulate.engine.cluster import ClusterPool

        return ClusterPool(options["cluster"], experiment, _on_worker, experiment.request.pack())
    # Plain Python gains nothing from threads, and its prints and breakpoints would interleave.
    threads = options.get("threads") or (available_cores() if experiment.is_compiled else 1)
    return ThreadPool(experiment, whole_number("threads", threads, 1, MAX_THREADS))


def timed_compile(experiment: Experiment) -> float:
    began = time.perf_counter()
    interruptibly(experiment.compile)
    experiment.warnings  # noqa: B018 - reading it shows them now, not after a long run
    return time.perf_counter() - began


def save_manifest(experiment: Experiment, folder: Folder) -> None:
    code = {
        "rules_version": experiment.game.version,
        "fingerprints": experiment.fingerprints(),
        "versions": experiment.versions(),
    }
    request = experiment.request
    folder.save_manifest(request.as_manifest() | code, request.sources.saved_files)


def execute(experiment: Experiment, options: Mapping[str, Any]) -> Result:
    check_options(options)
    if is_repeating_a_script():  # only the result is wanted, and this may be a worker
        options = {}
    out, words = options.get("out"), checked_words(options.get("title"), options.get("note"))
    if out == "":
        raise InputError("--out needs the name of a folder.")
    path = Path(out) if out and out is not True else None
    if path:
        Folder(path).require_empty()
    if out or options.get("cluster") is not None:
        experiment.request.gather_files()
    with ExitStack() as stack:
        pool = stack.enter_context(closing(open_pool(experiment, options)))
        compile_seconds, folder = timed_compile(experiment), None
        if out:
            folder = Folder.create(path, f"{experiment.request.command}-{experiment.game.name}")
            stack.enter_context(folder.locked())
            folder.require_empty()
            save_manifest(experiment, folder)
            if words:
                folder.write_json(WORDS, words)
        try:
            result = play(experiment, pool, Progress(), folder, compile_seconds)
        except Fault:
            # So that the same --out works once the strategy is mended.
            if folder and not folder.has_progress:
                folder.empty_out()
            raise
    result.words = words
    return result


def play(
    experiment: Experiment,
    pool: Pool,
    progress: Progress,
    folder: Folder | None,
    compile_seconds: float,
) -> Result:
    keeper = _Keeper(experiment, folder)
    driver = experiment.driver(pool, progress, folder, keeper.after_chunk)

    def conclude(with_recordings: bool) -> Result:
        if folder:
            folder.save_progress(driver.progress)
        summary = experiment.summary(driver.progress, compile_seconds)
        for warning in summary["warnings"][len(experiment.warnings) :]:
            if summary["command"] != "playtest":  # whose warnings are its result
                listener().notice(f"Warning: {warning['message']}")
        recordings = experiment.recordings(driver.progress.tallies) if with_recordings else None
        if folder:
            if summary["command"] in WITH_RECORDINGS:
                folder.write_json(RECORDINGS, recordings)
            for name, content in experiment.files(driver.progress).items():
                folder.write(name, content)
            folder.write_json(SUMMARY, summary, indent=1)
        return Result(
            summary, folder.path if folder else None, recordings, keeper.rows, keeper.decisions
        )

    try:
        try:
            driver.run()
            return conclude(with_recordings=True)
        except KeyboardInterrupt:
            raise Interrupted(conclude(with_recordings=False)) from None
    except PomsimError as error:
        if folder and not isinstance(error, Fault):
            raise PomsimError(f"{error}\nSaved work is safe. {folder.how_to_resume}") from None
        raise


class _Keeper:
    """Shows progress, and looks after the rows of `--keep-games` and `--keep-decisions`."""

    def __init__(self, experiment: Experiment, folder: Folder | None) -> None:
        self._experiment, self._folder = experiment, folder
        self._planned = None if experiment.stops_early else experiment.games_in(experiment.deals)
        self._disk_checked = False
        self.rows: list[bytes] = []
        self.decisions: list[bytes] = []

    def after_chunk(self, progress: Progress, chunk: Chunk | None) -> None:
        listener().progress(self._experiment.played(progress)[0], self._planned)
        if not (chunk and (chunk.rows or chunk.decisions)):
            return
        deals = chunk.stop - chunk.start
        sample = chunk.tallies["decisions"][0] if chunk.decisions else deals
        if not self._folder:
            self.rows += filter(None, [chunk.rows])
            self.decisions += filter(None, [chunk.decisions])
        elif self._planned and not self._disk_checked and sample >= _ROW_SAMPLE:
            self._disk_checked = True
            size = len(chunk.rows or b"") + len(chunk.decisions or b"")
            flag = "--keep-decisions" if chunk.decisions else "--keep-games"
            needed = size / deals * (self._experiment.deals - progress.deals)
            free = shutil.disk_usage(self._folder.path).free
            if needed > 0.9 * free:
                listener().notice(
                    f"{flag} needs about {needed / 1e9:,.1f} GB, and the disk has "
                    f"{free / 1e9:,.1f} GB free. Ctrl-C stops the run."
                )
