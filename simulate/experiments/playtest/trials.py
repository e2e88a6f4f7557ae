"""Games in which one side is restricted, among copies of a playtest's best player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simulate.core.game import Counts, Ratio
from simulate.engine import restricted_loop as counted
from simulate.engine.referee import rival_sides
from simulate.engine.restrictions import Restriction, Restrictions, alone
from simulate.experiments.playtest.choices import Choices, Rows, real_choices
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.shared import outcomes
from simulate.experiments.shared.restricted import RestrictedPlay
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part, PlayerRef, text_of
from simulate.stats.intervals import DIFFERENCE_BOUNDS, Estimate

_FEWEST_GAMES = 150  # of each restriction


def really_open(
    study: PlaytestPlan, context: StudyContext, who: PlayerRef, games: int
) -> list[set[str]]:
    """The actions that this player shows not to be dead, and those shown not to be dominant."""
    names = Rows.of(study.setup).names
    tallies = context.finish(study.part(Choices, who, games / 8)).tallies
    return [{names[row] for row in rows} for rows in real_choices(tallies["sums"].sum(axis=0))]


@dataclass(frozen=True)
class Trial:
    """The tallies of one restriction, in the terms of `restricted_loop`."""

    deals: int
    results: Counts
    chances: Counts  # by set

    @property
    def chances_a_game(self) -> Any:
        return self.chances / self.results[:, counted.SEATS].sum()


@dataclass(frozen=True)
class Trials:
    study: PlaytestPlan
    context: StudyContext
    best: PlayerRef
    sets: Mapping[str, Sequence[int]]

    def _part(self, who: PlayerRef, tried: Sequence[Restriction], **arguments: Any) -> Part:
        arguments["strategies"] = [text_of(who), text_of(self.best)]
        arguments["restrictions"] = Restrictions(self.sets, [alone(one) for one in tried])
        whole = self.study.part(RestrictedPlay, who, 1, **arguments)
        return replace(whole, players=(who, self.best))

    def play(
        self, games: float, look: int, *entrants: tuple[PlayerRef, Sequence[Restriction]]
    ) -> list[dict[Restriction, Trial]]:
        """Each player under each of its restrictions. All share the deals of this `look`."""
        each = max(int(games) // sum(len(tried) for _, tried in entrants), _FEWEST_GAMES)
        deals = each // rival_sides(self.study.setup)
        seed = self.study.seed_of(Deals.PRACTICE, look)
        parts = [self._part(who, tried, seed=seed, size=deals) for who, tried in entrants]
        played = self.context.results_of_all(parts, deals)
        return [
            {
                one: Trial(deals, found["results"][place], found["chances"][place])
                for place, one in enumerate(tried)
            }
            for (_, tried), found in zip(entrants, played, strict=True)
        ]

    def gain(self, trial: Trial, over: Trial) -> Estimate:
        """In win share or, where that is the aim, in points. More is always better."""
        setup = self.study.setup
        change, seats = trial.results - over.results, trial.results[:, counted.SEATS]
        if setup.outcome.aim == "score":
            points = setup.outcome.sign * change[:, counted.SCORE]
            ratio = Ratio(points, seats, outcomes.gap_bounds(setup))
        else:
            ratio = Ratio(change[:, counted.SHARE], seats, DIFFERENCE_BOUNDS, setup.game.whole_win)
        gain = outcomes.estimate(ratio, trial.deals)
        assert gain
        return gain
