"""Measuring the cards of the settings that `balance` tries, where a goal is on cards."""

from collections.abc import Mapping, Sequence
from typing import Any

from simulate.core.game import Setup
from simulate.experiments.balance.card_goals import WASTE, CardGoal, cards_of
from simulate.experiments.balance.card_rows import card_table
from simulate.experiments.balance.goals import card_measures
from simulate.experiments.balance.measuring import Deals
from simulate.experiments.balance.pricing import PricedPlayer, VariedNumbers
from simulate.experiments.balance.space import Point, SearchSpace
from simulate.experiments.cards.appraisal import Appraisal
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.judging import Judgement, judge_cards
from simulate.experiments.cards.sizes import sizes_for
from simulate.experiments.cards.subjects import subjects_of
from simulate.experiments.cards.verdicts import Verdict
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.learners import SelfPlayStudy
from simulate.experiments.studies.parts import PlayerRef

Table = dict[str, Any]
_CARDS_WITH_ALL_GAMES = 2  # more cards share as many games as these have
_FEWEST_GAMES, _MOST_GAMES = 16, 40_000  # of one restriction


def gain_of_restricted(found: Appraisal) -> float:
    """In whole wins."""
    gain = found.best_restriction
    return gain["mean"] / found.bars.unit if gain else 0.0


class CardMeasurer:
    def __init__(
        self,
        study: SelfPlayStudy,
        context: StudyContext,
        goals: Sequence[CardGoal],
        space: SearchSpace,
        first: PlayerRef,
        size: int,
    ) -> None:
        """`first` has learned the game as it stands, and `size` is what the search is sized by."""
        self._study, self._context, self._size = study, context, size
        self._names = cards_of(goals)
        # A card that no setting puts on offer is not in the game. One that a change puts out of
        # reach is, and nobody would call that mended.
        self._in_the_game = {card for goal in goals if goal.are_named for card in goal.cards}
        self._home = self.judged(study.setup, [first], Deals.LEARNING, size // 2)
        bench = self._bench(study.setup, Deals.LEARNING)
        numbers = VariedNumbers(study, bench.subjects, space)
        tries_pursuits = any(goal.kind == WASTE for goal in goals)
        self._priced = PricedPlayer(numbers, bench, first, self._home, tries_pursuits)
        self._space, self._numbers, self._goals = space, numbers, goals
        self._tables([self._home.verdicts])
        self.player = self._priced.player  # the search's, from which the finalists' adapt
        # A change to a card that is not in the game could only win by luck.
        if len(idle := self._priced.idle_axes(self._for_each(size // 16))) < len(space.axes):
            space.hold(idle)

    def first_guesses(self) -> list[Point]:
        """Cards with one flaw change together, as a twin would take the place of a dearer card."""
        at_home = card_measures(self.table())
        sets = [goal.missed_by(at_home) for goal in self._goals]
        sets += [[subject.name for subject in verdict.group] for verdict in self._home.verdicts]
        return [point for cards in sets for point in self._numbers.shifts_of(cards)]

    def _for_each(self, games: int) -> int:
        """The games of one restriction, at a step that plays so many."""
        own = games * min(_CARDS_WITH_ALL_GAMES / len(self._names), 1)
        return max(int(own * min(_MOST_GAMES / self._size, 1)), _FEWEST_GAMES)

    def _bench(self, setup: Setup, deals: Deals) -> Bench:
        subjects = subjects_of(setup, self._names)
        return Bench(self._context, setup, subjects, self._study.seed_for(deals))

    def judged(
        self, setup: Setup, starts: Sequence[PlayerRef], deals: Deals, games: int
    ) -> Judgement:
        """As `cards` does it, by learners that go on from the `starts` for --train games.

        A finalist's player has just learned under bans, and plays as it is.
        """
        study, bench = self._study, self._bench(setup, deals)
        train = 0 if deals == Deals.CHOOSING else study.train or 0
        sizes = sizes_for(bench, study.matches[0], train, self._for_each(games))
        return judge_cards(bench, sizes, starts, confirms=deals == Deals.CONFIRMING)

    def _tables(self, verdicts: Sequence[Sequence[Verdict]]) -> list[Table]:
        self._in_the_game |= {v.subject.name for own in verdicts for v in own if not v.is_idle}
        return [card_table(own, self._in_the_game) for own in verdicts]

    def table(self, judgement: Judgement | None = None) -> Table:
        """By default, of the game as it stands."""
        return self._tables([(judgement or self._home).verdicts])[0]

    def __call__(self, players: Mapping[Point, PlayerRef], deals: Deals, games: int) -> list[Table]:
        """The search has its one player, and each finalist its own."""
        study = self._study
        if deals == Deals.SEARCHING:
            return self._tables([self._priced.verdicts(p, self._for_each(games)) for p in players])
        setups = {p: study.with_rules(study.setup, self._space.changes(p)) for p in players}
        judged = [self.judged(setups[p], [who], deals, games) for p, who in players.items()]
        return self._tables([own.verdicts for own in judged])
