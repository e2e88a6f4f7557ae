"""Drafts of a shipped guide, played on the same deals."""

from collections.abc import Sequence

from simulate.experiments.guide import Guide
from simulate.experiments.guide.arena import Arena, Tried
from simulate.experiments.guide.rules import RuleSet
from simulate.experiments.shared.request import Request
from simulate.experiments.studies.context import StudyContext


def tried_among(
    rival: str, game: str, guides: Sequence[RuleSet], players: int, games: int, seed: int
) -> Tried:
    """What each guide gains over the first."""
    own = {"strategy": rival, "lines": None, "train": None}
    study = Guide(Request.new("guide", game, {"players": players}, **own))
    arena = Arena(StudyContext(study.parts, {}), study.setup, rival, seed)
    trial = arena.trial(arena.part("drafts", guides, slips=False))
    trial.compile()
    found = trial.chunk(0, games // players, None).tallies
    return Tried(found["sums"], found["squares"], found["deals"], players)
