"""Trying the actions that a player neglects on one who is made to use them, and learns how.

An action may pay only within a plan. A player who has no such plan shuns it, and rightly so.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from simulate.core.game import Setup
from simulate.core.wording import listed
from simulate.engine.referee import rival_sides
from simulate.engine.restrictions import (
    FREE,
    Restriction,
    Restrictions,
    banned,
    drawn,
    forced,
    mixed,
)
from simulate.experiments.playtest.choices import Rows
from simulate.experiments.playtest.flawed_actions import Found
from simulate.experiments.playtest.lessons import Lesson
from simulate.experiments.playtest.openers import openers_among
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.playtest.players import Players
from simulate.experiments.playtest.trials import Trials, really_open
from simulate.experiments.studies.certainty import amount_in_words
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.open_ranges import LARGE_GAIN
from simulate.experiments.studies.parts import PlayerRef, Trained
from simulate.experiments.studies.steps import TrainingTask
from simulate.stats.comparisons import clear_side
from simulate.stats.intervals import Estimate

# With more, each would get too little of the training. The second number includes the suspects.
_MOST_SUSPECTS, _MOST_NEGLECTED = 24, 16
_TIMES, _TIMES_IN_A_PAIR = (1, 2, 3, 4, 5, 6, 8), 2
_MOST_PAIRED = 5
# In multiples of a learner's training. Free games keep the player from forgetting the usual game.
_FREE_SHARE, _USES_SHARE, _SHARE_OF_AN_OPENER = 1 / 3, 2 / 3, 1 / 3
_REACH = 0.1  # a forced use that loses less win share, with two sides, is still worth teaching
_MOST_TAUGHT = 4  # plans in one lesson
_FIRST_LOOK, _CONFIRMING = 1.5, 2.5  # in multiples of the games at the usual table


@dataclass(frozen=True)
class Practice:
    rows: Sequence[dict[str, Any]] = ()  # for the summary: the best use of each suspect
    # If neglected actions clearly beat the player: by how much, and what teaches them.
    lead: Estimate | None = None
    lesson: Lesson | None = None

    @property
    def dead(self) -> list[str]:
        return [row["action"] for row in self.rows if row["dead"]]

    def in_words(self, setup: Setup) -> str | None:
        """The plan that has beaten the player, if any."""
        if not (self.lead and self.lesson):
            return None
        actions = listed([f"“{name}”" for name in self.lesson.actions])
        lead = amount_in_words(self.lead, setup.outcome)
        return f"The player shuns {actions}, but one that has learned to use that gains {lead}."


def _uses_of(names: Sequence[str]) -> list[Restriction]:
    """Each alone, and then each two of the first few together."""
    pairs = combinations(names[:_MOST_PAIRED], 2)
    return [forced(name, times) for name in names for times in _TIMES] + [
        forced(one, _TIMES_IN_A_PAIR) + forced(other, _TIMES_IN_A_PAIR) for one, other in pairs
    ]


def _best_uses(names: Sequence[str], gains: Mapping[Restriction, float]) -> dict[str, Restriction]:
    """For each action, its best use. A pair counts only if each of the two loses alone."""
    single = {name: max((forced(name, n) for n in _TIMES), key=gains.__getitem__) for name in names}
    losing = {name for name in names if gains[single[name]] < 0}
    pairs = [use for use in gains if len(losing.intersection(dict(use.forced))) == 2]
    return {
        name: max([use, *(p for p in pairs if name in dict(p.forced))], key=gains.__getitem__)
        for name, use in single.items()
    }


@dataclass(frozen=True)
class _Practising:
    trials: Trials
    players: Players
    games: int  # at the usual table

    @property
    def _train(self) -> int:
        games: int = self.trials.study.train or self._reply_duel["trained"]
        return games

    @property
    def _reply_duel(self) -> Found:
        return self.players.challenge.duels[0]

    @property
    def bar(self) -> float:
        """What a reply gains as well comes from training against the player, not from a plan."""
        gain: float = max(self._reply_duel["gain"]["mean"], 0)
        return gain

    def _task(self, label: str, start: PlayerRef | None) -> TrainingTask:
        study = self.trials.study
        seed = study.seed_for(Deals.PRACTICE)
        return TrainingTask.of(label, start, study.setup.given, [study.setup.players], seed)

    def practised(self, openers: Sequence[str]) -> Trained:
        """It starts from the best learner, or from the reply to a given player."""
        trials, best = self.trials, self.players.best
        menu = mixed(
            (_FREE_SHARE, [FREE]),
            (_USES_SHARE, _uses_of(list(trials.sets))),
            *((_SHARE_OF_AN_OPENER, [forced(name, 1)]) for name in openers),
        )
        games, seed = round(self._train * sum(menu.values())), trials.study.seed_for(Deals.PRACTICE)
        terms = Restrictions(trials.sets, drawn(menu, rival_sides(trials.study.setup), seed))
        start = best if isinstance(best, Trained) else self.players.challenge.reply
        task = self._task("practised", start).with_games(games).under(terms)
        trials.context.status = (
            f"Learning to use the actions that the player neglects, in {games:,} games."
        )
        return trials.context.train([task])[0]

    def is_within_reach(self, gain: Estimate) -> bool:
        reach: float = _REACH * self._reply_duel["unit"] * 2 / max(self.trials.study.setup.sides, 2)
        return gain["mean"] > -reach

    def after(self, lesson: Lesson) -> Lesson:
        """The same lesson, with a practised player that has had it."""
        study, context = self.trials.study, self.trials.context
        context.status = "Learning when to use those that cost little."
        tasks, pupils = [self._task("taught", None)], [lesson.practised]
        (pupil,) = lesson.taught(study, context, tasks, pupils, self._train)
        return replace(lesson, practised=pupil)

    def lead_of(self, lesson: Lesson, terms: Restriction) -> Estimate | None:
        """Of its practised player under these terms over the best one, on fresh deals.

        It must be clear and above the bar. Unless it is large, it must be due to those actions.
        """
        trials, without = self.trials, banned(*lesson.actions)
        entrants = (lesson.practised, [terms, without]), (trials.best, [FREE])
        own, usual = trials.play(_FIRST_LOOK * self.games, 3, *entrants)
        lead, gain = trials.gain(own[terms], usual[FREE]), trials.gain(own[terms], own[without])
        is_large = clear_side(lead, LARGE_GAIN * self._reply_duel["unit"]) > 0
        is_clear = is_large or (clear_side(lead) > 0 and clear_side(gain) > 0)
        return lead if is_clear and lead["mean"] > self.bar else None


def practise(
    study: PlaytestPlan,
    context: StudyContext,
    players: Players,
    suspects: Sequence[str],
    neglected: Sequence[str],
    games: int,
) -> Practice:
    """Where nothing is trained, no action is dead.

    `suspects` are the actions and kinds that seem dead, and `neglected` those seldom taken. Both
    begin with the one that most deserves a trial.
    """
    suspects, every = suspects[:_MOST_SUSPECTS], Rows.of(study.setup)
    names = list(dict.fromkeys([*suspects, *neglected]))[: max(len(suspects), _MOST_NEGLECTED)]
    if not (names and players.challenge.reply):
        return Practice()
    trials = Trials(study, context, players.best, {name: every.actions_of(name) for name in names})
    practising = _Practising(trials, players, games)
    context.status = "Looking for choices that the player never comes to."
    openers = openers_among(trials, games)
    learner = practising.practised(openers)

    context.status = "Playing with the neglected actions, and without them."
    without, uses = banned(*suspects), _uses_of(names)
    (first,) = trials.play(_FIRST_LOOK * games, 1, (learner, [*uses, without]))
    best = _best_uses(names, {use: trials.gain(first[use], first[without])["mean"] for use in uses})
    plans = sorted(set(best.values()))
    entrants = (learner, [*plans, without]), (players.best, [FREE])
    second, usual = trials.play(_CONFIRMING * games, 2, *entrants)
    gains = {plan: trials.gain(second[plan], second[without]) for plan in plans}

    def rows(revived: Collection[str] = ()) -> list[dict[str, Any]]:
        return [
            {"action": name, "uses": dict(best[name].forced), "gain": gains[best[name]]}
            | {"dead": clear_side(gains[best[name]]) < 0 and name not in revived}
            for name in suspects
        ]

    plan = max(plans, key=lambda plan: gains[plan]["mean"])
    lesson = Lesson([plan], trials.sets, learner)
    is_ahead = trials.gain(second[plan], usual[FREE])["mean"] > practising.bar
    if is_ahead and (lead := practising.lead_of(lesson, plan)):
        return Practice(rows(), lead, lesson)
    # A forced use takes the first chance, good or bad, so one that loses a little may yet pay. So
    # may any opener, as the player has never seen it pay at the right moment either.
    ranked = sorted(suspects, key=lambda name: -gains[best[name]]["mean"])
    near = [name for name in ranked if practising.is_within_reach(gains[best[name]])]
    hoped = list(dict.fromkeys(best[name] for name in [*openers, *near]))[:_MOST_TAUGHT]
    if not hoped:
        return Practice(rows())
    lesson = practising.after(replace(lesson, plans=hoped))
    revived, _ = really_open(study, context, lesson.practised, games)
    lead = practising.lead_of(lesson, FREE)
    return Practice(rows(revived), lead, lesson if lead else None)
