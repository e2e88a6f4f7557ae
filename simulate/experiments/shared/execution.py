"""Carry a command out: compile, play, save, and summarise, whether new or resumed."""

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
from simulate.engine.job import Progress
from simulate.engine.pools import MAX_THREADS, Pool, ThreadPool, available_cores, compile_apart
from simulate.engine.session import Session
from simulate.experiments.shared.command import Command
from simulate.experiments.shared.request import GameName, Options, Request
from simulate.experiments.shared.result import LIVE_GAMES, Result, checked_words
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
    "cards",
    "guide",
    "advise",
    "review",
)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a command. It is a `KeyboardInterrupt`.

    Attributes:
        result: The `Result` of the work that was finished.
    """

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def command_class(name: str) -> type[Command]:
    """For a saved or a sent request. Each command's module has a class of the command's name."""
    if name == LIVE_GAMES:
        raise InputError("This folder holds games of `play`. The same command goes on with them.")
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    kind: type[Command] = getattr(import_module(f"simulate.experiments.{name}"), name.title())
    return kind


def _on_worker(packed: str) -> Command:
    request = Request.unpack(packed)
    command = command_class(request.command).planned(request)
    command.compile()
    return command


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


def open_pool(command: Command, options: Mapping[str, Any]) -> Pool:
    if options.get("cluster") is not None:
        if command.why_no_cluster:
            raise InputError(command.why_no_cluster)
        from simulate.engine.cluster import ClusterPool

        return ClusterPool(options["cluster"], command, _on_worker, command.request.pack())
    # Plain Python gains nothing from threads, and its prints and breakpoints would interleave.
    threads = options.get("threads") or (available_cores() if command.is_compiled else 1)
    return ThreadPool(command, whole_number("threads", threads, 1, MAX_THREADS))


def timed_compile(command: Command) -> float:
    began = time.perf_counter()
    compile_apart(command.compile)
    command.warnings  # noqa: B018 - reading it shows them now, not after a long run
    return time.perf_counter() - began


def save_manifest(command: Command, folder: Folder) -> None:
    code = {
        "rules_version": command.game.version,
        "fingerprints": command.fingerprints(),
        "versions": command.versions(),
    }
    request = command.request
    folder.save_manifest(request.as_manifest() | code, request.sources.saved_files)


def carry_out(
    kind: type[Command], game: GameName, options: Mapping[str, Any], **own: Any
) -> Result:
    """A new command of this kind. `own` has the arguments that only it takes."""
    return execute(kind.planned(Request.new(kind.__name__.lower(), game, options, **own)), options)


def execute(command: Command, options: Mapping[str, Any]) -> Result:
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
        command.request.gather_files()
    with ExitStack() as stack:
        pool = stack.enter_context(closing(open_pool(command, options)))
        compile_seconds, folder = timed_compile(command), None
        if out:
            folder = Folder.create(path, f"{command.request.command}-{command.game.name}")
            stack.enter_context(folder.locked())
            folder.require_empty()
            save_manifest(command, folder)
            if words:
                folder.write_json(WORDS, words)
        try:
            result = play(command, pool, Progress(), folder, compile_seconds)
        except Fault:
            # So that the same --out works once the strategy is mended.
            if folder and not folder.has_progress:
                folder.empty_out()
            raise
    result.words = words
    return result


def play(
    command: Command, pool: Pool, progress: Progress, folder: Folder | None, compile_seconds: float
) -> Result:
    session = Session(command, pool, progress, folder, command.after_chunk)
    try:
        try:
            command.play(session)
            return _concluded(command, session, compile_seconds, with_recordings=True)
        except KeyboardInterrupt:
            partial = _concluded(command, session, compile_seconds, with_recordings=False)
            raise Interrupted(partial) from None
    except Fault as fault:
        if not command.is_traceable:
            fault.repeated_by(command.command_line())
        raise
    except PomsimError as error:
        if folder:
            raise PomsimError(f"{error}\nSaved work is safe. {folder.how_to_resume}") from None
        raise


def _concluded(
    command: Command, session: Session, compile_seconds: float, with_recordings: bool
) -> Result:
    progress, folder = session.progress, session.folder
    if folder:
        folder.save_progress(progress)
    summary = command.summary(progress, compile_seconds)
    if not command.warnings_are_results:
        for warning in summary["warnings"][len(command.warnings) :]:
            listener().notice(f"Warning: {warning['message']}")
    recordings = command.recordings(progress.tallies) if with_recordings else None
    if not folder:
        return Result(summary, None, recordings, *command.unsaved_rows())
    if recordings or (folder.path / RECORDINGS).exists():
        folder.write_json(RECORDINGS, recordings)
    for name, content in command.files(progress).items():
        if command.keeps_earlier_files and (earlier := folder.set_aside(name, content)):
            listener().notice(f"{name} is replaced. The earlier one is kept as {earlier}.")
        folder.write(name, content)
    folder.write_json(SUMMARY, summary, indent=1)
    return Result(summary, folder.path, recordings)
