"""With goals on cards, a setting's players learn under bans, and are compared under them too.

One that has learned only free play may be helpless without its favourite card, whatever that card
costs, and would make it look like a must-have.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

from simulate.core.game import Setup
from simulate.engine.referee import rival_sides
from simulate.engine.restrictions import FREE, Restrictions, drawn, mixed
from simulate.experiments.balance.measuring import Deals
from simulate.experiments.cards.bars import A_FEW_TIMES, ONCE, Bars
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.subjects import Subjects, without
from simulate.experiments.studies.adapting import Adapter, Contest, Learner, Start
from simulate.experiments.studies.steps import TrainingTask

_MOST_BANNED_TOGETHER = 4
_FAR_BETTER = 0.5  # of the bar for a must-have


@dataclass(frozen=True, kw_only=True)
class CardAdapter(Adapter):
    subjects: Subjects  # which judge the cards that the goals are on
    varied: Collection[str]  # the options that may change

    def _restrictions(self, setup: Setup) -> Restrictions:
        subjects, judged = self.subjects, self.subjects.judged
        changing = [
            subject
            for subject in judged
            if any(key in self.varied for card in subject.cards for key in card.options.values())
        ] or judged
        together = [without(changing)] * (len(changing) <= _MOST_BANNED_TOGETHER)
        menu = mixed(
            (0.55, [FREE]),
            (0.15, [without([subject]) for subject in changing] + together),
            (0.15, [without([subject]) for subject in judged]),
            (0.05, [without([subject]) for subject in subjects.every]),
            (0.1, [s.made_to_take(times) for s in changing for times in (ONCE, A_FEW_TIMES)]),
        )
        seed = self.study.seed_for(Deals.LEARNING)
        return Restrictions(subjects.sets, drawn(menu, rival_sides(setup), seed))

    def _task(self, start: Start, kind: str, number: int) -> TrainingTask:
        return super()._task(start, kind, number).under(self._restrictions(start.setup))

    def _contest(self, start: Start, adapted: Learner, fresh: Learner) -> Contest:
        """Where one is far better at doing without some card, it alone is believed."""
        contest = super()._contest(start, adapted, fresh)
        bench = Bench(self.context, start.setup, self.subjects, self.study.seed_for(Deals.CHOOSING))
        bans, both = [without([subject]) for subject in self.subjects.judged], (adapted, fresh)
        games = self._games / max(len(bans), 4)
        among = contest.player if bench.sides > 1 else None
        looks = [
            bench.look("contest", [who], bans, games, None if who is among else among)
            for who in (learner.player for learner in both)
        ]
        lead = min(map(looks[1].payoff, bans)) - min(map(looks[0].payoff, bans))
        is_far = abs(lead) > _FAR_BETTER * Bars.of(looks[0]).must_have
        return replace(contest, peers=[both[lead > 0]]) if is_far else contest
