"""A command rebuilt from its run folder, with the source that the folder saved."""

from typing import Any

from simulate.core.errors import Fault, InputError
from simulate.core.listener import listener
from simulate.engine.folder import MANIFEST, SUMMARY, Folder
from simulate.engine.job import Progress
from simulate.engine.pools import interruptibly
from simulate.experiments.shared.command import Command
from simulate.experiments.shared.execution import command_class
from simulate.experiments.shared.request import Request


def rebuilt(folder: Folder, manifest: dict[str, Any]) -> Command:
    folder.require_unedited(manifest)
    request = Request.from_manifest(manifest, folder.read_sources(manifest))
    with folder.reading(MANIFEST):
        command = command_class(request.command).planned(request)
    if command.has_fixed_length and not manifest["checksum"]:
        _require_same_plan(command, folder)
    if unsaved := request.sources.left_out:
        listener().notice(
            f"{folder.path} holds no copy of {', '.join(sorted(unsaved))}, so the run goes by "
            "what is on the disk now."
        )
    return command


def _require_same_plan(command: Command, folder: Folder) -> None:
    """Without a checksum, the same sums must at least give the summary's head again."""
    if not (folder.path / SUMMARY).exists():
        return
    summary, progress = folder.read_json(SUMMARY), folder.read_progress()
    with folder.reading(SUMMARY):
        if summary["deals"] != progress.deals:
            return
        then = summary["seed"], summary["games"], summary["partial"]
    now = command.seed, command.played(progress)[0], command.is_partial(progress)
    if then != now:
        raise InputError(
            f"{folder.path / MANIFEST} has been edited: it does not agree with {SUMMARY}."
        )


def require_same_play(
    command: Command, manifest: dict[str, Any], progress: Progress, folder: Folder
) -> None:
    """Refuse to go on with a saved run if the code now plays other games.

    An edit may be harmless. So edited code plays the run's first deals again, and passes if their
    digest is the saved one.
    """
    refusal = f"The games of {folder.path} cannot be played again"
    maker = f"It was made by pomsim {manifest['versions'].get('pomsim')}."
    game = command.game
    if manifest["rules_version"] != game.version:
        raise InputError(f"{refusal}: the rules of {game.title} have changed since.\n{maker}")
    now = command.fingerprints()
    edited = [name for name, old in manifest["fingerprints"].items() if now.get(name) != old]
    edited += sorted(command.request.sources.left_out)
    if not manifest["checksum"]:
        edited.append(f"the arguments in {MANIFEST}")
    # Plain Python can depend on what no fingerprint covers, such as a file read during play.
    if not progress.deals or (not edited and command.is_compiled):
        return
    try:
        chunk = interruptibly(lambda: command.first_chunk(progress.reference_deals))
        alike = chunk.tallies["digest"][0] == progress.reference_digest
    except Fault:
        alike = False
    if alike:
        return
    if edited:
        raise InputError(f"{refusal}: there has been a change in {', or '.join(edited)}.\n{maker}")
    listener().notice(
        f"The first deals of {folder.path} now go differently. A strategy depends on something "
        "outside the run, such as a file that it reads during play, or chance other than `rng`."
    )
