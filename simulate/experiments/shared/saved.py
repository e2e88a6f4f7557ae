"""An experiment rebuilt from its run folder, with the source that the folder saved."""

from typing import Any

from simulate.core.errors import InputError, StrategyError
from simulate.engine.folder import MANIFEST, Folder
from simulate.engine.job import Progress
from simulate.engine.pools import interruptibly
from simulate.experiments.shared import execution
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import (
    Request,
)


def rebuilt(folder: Folder, manifest: dict[str, Any], **changes: Any) -> Experiment:
    manifest = manifest | {"arguments": manifest["arguments"] | changes}
    request = Request.from_manifest(manifest, folder.read_sources(manifest))
    with folder.reading(MANIFEST):
        return execution.experiment_for(request)


def require_same_play(
    experiment: Experiment, manifest: dict[str, Any], progress: Progress, folder: Folder
) -> None:
    """Code may have been edited harmlessly, so edited code gets to prove that it plays alike."""
    refusal = f"The games of {folder.path} cannot be played again"
    maker = f"It was made by pomsim {manifest['versions'].get('pomsim')}."
    game = experiment.game
    if manifest["rules_version"] != game.version:
        raise InputError(f"{refusal}: the rules of {game.title} have changed since.\n{maker}")
    now = experiment.fingerprints()
    edited = [name for name, old in manifest["fingerprints"].items() if now.get(name) != old]
    if not (edited and progress.deals):
        return
    try:
        chunk = interruptibly(
            lambda: experiment.chunk(0, progress.witness_deals, experiment.first_detail())
        )
        alike = chunk.tallies["digest"][0] == progress.witness_digest
    except StrategyError:
        alike = False
    if not alike:
        raise InputError(f"{refusal}: there has been a change in {', or '.join(edited)}.\n{maker}")
