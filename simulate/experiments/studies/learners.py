"""The players of a study: which one it starts from, and the tasks that train others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from simulate.core.game import Setup
from simulate.core.parsing import whole_number
from simulate.experiments.learn.experiment import Learn
from simulate.experiments.shared.experiment import MAX_GAMES, Experiment, described
from simulate.experiments.shared.fit import novelty
from simulate.experiments.studies.parts import Part, PlayerRef, text_of
from simulate.experiments.studies.steps import TrainingTask
from simulate.learning.player import Learned
from simulate.loading.catalog import built_in
from simulate.loading.players import Player


class _Quiet(Learn):
    """A `learn` that is never evaluated, and so needs no baselines."""

    def _baselines(self) -> list[Player]:
        return []


def training_task(
    label: str,
    start: PlayerRef | None,
    rules: Mapping[str, Any],
    counts: Sequence[int],
    seed: int,
    games: int = 1,
) -> TrainingTask:
    """Self-play at these player counts. A count that is listed twice gets twice the games."""
    arguments = {
        "start": start and text_of(start),
        "against": None,
        "minutes": None,
        "vary": {"players": list(counts)},
        "players": None,
        "rules": dict(rules),
        "seed": seed,
        "games": games,
    }
    return TrainingTask(Part(_Quiet, arguments, (start,) if start else ()), label)


def with_games(task: TrainingTask, games: int) -> TrainingTask:
    return replace(task, part=task.part.with_arguments(games=games))


def given_training(experiment: Experiment, fewest: int = 1) -> int | None:
    """The number of --train."""
    given = experiment.arguments["train"]
    return None if given is None else whole_number("train", given, fewest, MAX_GAMES)


def shipped_master(experiment: Experiment) -> Player | None:
    is_learned = isinstance(built_in(experiment.game).get("master"), Learned)
    return experiment.roster.player("master") if is_learned else None


def described_player(experiment: Experiment, given: Player | None) -> dict[str, Any]:
    """For a summary's `strategies`. Without a given one, it is the study's own."""
    taught = f"Has taught itself {experiment.game.title}."
    return described(given) if given else {"name": "learned", "description": taught}


def is_trained_for(player: Player, setups: Sequence[Setup]) -> bool:
    """Whether it is a learned player, and was trained for all of these."""
    strategy = player.strategy
    return isinstance(strategy, Learned) and not any(novelty(s, strategy) for s in setups)
