"""Playing a setting for `balance`, and measuring what its goals need."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from simulate.core.errors import InputError
from simulate.experiments.balance.goals import goals_of, measures_of, names_a_table, usual_measures
from simulate.experiments.balance.search import Measurement
from simulate.experiments.balance.space import Point, SearchSpace
from simulate.experiments.playtest.skill import Skill
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.learners import SelfPlayStudy
from simulate.experiments.studies.parts import Part, PlayerRef, text_of
from simulate.experiments.studies.self_play import SelfPlay
from simulate.kit.measures import NO_TALLIES

Changes = dict[str, Any]
_SAMPLE_GAMES = 200
_GAMES_A_SKILL_DEAL = 10  # for each player


class Deals(IntEnum):
    """Each step has deals of its own, so that no setting is judged on those that chose it."""

    LEARNING, SEARCHING, CHOOSING, CONFIRMING = range(4)


class Measurer:
    def __init__(self, study: SelfPlayStudy, goals: Sequence[str]) -> None:
        self.study, self.setup = study, study.setup
        self.goals = goals_of(goals, self.setup.outcome, self._measure_names(goals))

    def part(self, kind: Any, who: PlayerRef, changes: Changes, deals: Deals, **more: Any) -> Part:
        arguments = {
            "strategies": [text_of(who)],
            "rules": self.setup.given | changes,
            "players": self.setup.players,
            "seed": self.study.seed_for(deals),
            "games": 1,
        }
        return Part(kind, arguments | more, (who,))

    def _measure_names(self, goals: Sequence[str]) -> list[str]:
        """The rows of a game's own statistics are known only from play."""
        kept, outcome = self.setup.game.measures, self.setup.outcome
        names = usual_measures(outcome) + [measure.name.lower() for measure in kept.metrics]
        if any(map(names_a_table, goals)) and kept.statistics is not NO_TALLIES:
            sample = self.study.parts.built(
                self.part(SelfPlay, "random", {}, Deals.SEARCHING, detailed=True)
            )
            tallies = sample.chunk(0, _SAMPLE_GAMES, None).tallies
            names += measures_of(sample.results(_SAMPLE_GAMES, tallies), outcome)
        return names

    def refusal(self, changes: Changes) -> InputError | None:
        """Why these changes make no game, if they do not."""
        try:
            self.study.parts.built(self.part(SelfPlay, "random", changes, Deals.SEARCHING))
        except InputError as error:
            return error
        return None

    def results(
        self,
        context: StudyContext,
        tables: Sequence[tuple[PlayerRef, Changes]],
        deals: Deals,
        games: int,
    ) -> list[dict[str, Any]]:
        is_final = deals == Deals.CONFIRMING

        def played(kind: Any, count: int, **more: Any) -> list[dict[str, Any]]:
            # Only the confirmation can be extended. Any other size is a step of its own.
            more["size"] = None if is_final else count
            parts = [self.part(kind, who, changes, deals, **more) for who, changes in tables]
            return context.results_of_all(parts, count)

        measures = [goal.measure for goal in self.goals]
        needs_statistics = any("." in measure for measure in measures)
        found = played(SelfPlay, games, detailed=is_final or needs_statistics)
        if not (is_final or "skill" in measures):
            return found
        skills = played(Skill, max(games // (_GAMES_A_SKILL_DEAL * self.setup.players), 1))
        return [own | skill for own, skill in zip(found, skills, strict=True)]

    def _by_seat(self, found: dict[str, Any]) -> list[float]:
        """Each seat's mean result, on the scale of `unevenness`."""
        if self.setup.outcome.aim != "score":
            return [row["win_share"]["mean"] for row in found["seats"]]
        unit = 2 * found["score_spread"]["mean"] or 1
        return [row["score"]["mean"] / unit for row in found["seats"]]

    def measurements(
        self,
        context: StudyContext,
        space: SearchSpace,
        players: dict[Point, PlayerRef],
        deals: Deals,
        games: int,
    ) -> list[Measurement]:
        """Measure each point with its player. Points that make no game are left out."""
        points = [point for point in players if not self.refusal(space.changes(point))]
        tables = [(players[point], space.changes(point)) for point in points]
        results = self.results(context, tables, deals, games)
        return [
            Measurement(
                point,
                space.change_size(point),
                games,
                measures_of(found, self.setup.outcome),
                self._by_seat(found),
                self.goals,
            )
            for point, found in zip(points, results, strict=True)
        ]
