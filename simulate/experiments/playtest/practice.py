"""Trying the actions that a player neglects on one who is made to use them, and learns how.

An action may pay only within a plan. A player who has no such plan shuns it, and rightly so.
"""

from collections.abc import Mapping, Sequence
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
from simulate.experiments.playtest.openers import openers_among
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.playtest.players import Lesson, Players
from simulate.experiments.playtest.trials import Trials
from simulate.experiments.studies.certainty import amount_in_words
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Trained
from simulate.experiments.studies.steps import TrainingTask
from simulate.stats.comparisons import clear_side
from simulate.stats.intervals import Estimate

# With more, each would get too little of the training. The second number includes the suspects.
_MOST_SUSPECTS, _MOST_NEGLECTED = 24, 16
_TIMES, _TIMES_IN_A_PAIR = (1, 2, 3, 4, 5, 6, 8), 2
_MOST_PAIRED = 5
# In multiples of a learner's training. Free games keep the player from forgetting the usual game.
_FREE_SHARE, _USES_SHARE, _SHARE_OF_AN_OPENER = 1 / 3, 2 / 3, 1 / 3
_WEIGHT_OF_A_LESSON = 3  # beside free play
_FIRST_LOOK, _CONFIRMING = 1.5, 2.5  # in multiples of the games at the usual table


@dataclass(frozen=True)
class Practice:
    rows: Sequence[dict[str, Any]] = ()  # for the summary: the best use of each suspect
    # If one of the uses clearly beats the player: by how much, and what teaches it.
    lead: Estimate | None = None
    plan: Restriction = FREE
    lesson: Lesson | None = None

    @property
    def dead(self) -> list[str]:
        return [row["action"] for row in self.rows if row["dead"]]

    def in_words(self, setup: Setup) -> str | None:
        """The plan that has beaten the player, if any."""
        if not self.lead:
            return None
        actions = listed([f"“{name}”" for name, _ in self.plan.forced])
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


def _practised(trials: Trials, players: Players, openers: Sequence[str]) -> Trained:
    """It starts from the best learner, or from the reply to a given player."""
    study, context, challenge = trials.study, trials.context, players.challenge
    setup, seed = study.setup, study.seed_for(Deals.PRACTICE)
    start = players.best if isinstance(players.best, Trained) else challenge.reply
    menu = mixed(
        (_FREE_SHARE, [FREE]),
        (_USES_SHARE, _uses_of(list(trials.sets))),
        *((_SHARE_OF_AN_OPENER, [forced(name, 1)]) for name in openers),
    )
    games = round((study.train or challenge.duels[0]["trained"]) * sum(menu.values()))
    terms = Restrictions(trials.sets, drawn(menu, rival_sides(setup), seed))
    task = TrainingTask.of("practised", start, setup.given, [setup.players], seed)
    context.status = f"Learning to use the actions that the player neglects, in {games:,} games."
    return context.train([task.with_games(games).under(terms)])[0]


def _lead_of(
    plan: Restriction, trials: Trials, learner: Trained, bar: float, games: int
) -> Estimate | None:
    """Over the best player, on fresh deals, if it is clear, above the bar, and due to the plan."""
    without = banned(*dict(plan.forced))
    entrants = (learner, [plan, without]), (trials.best, [FREE])
    own, usual = trials.play(_FIRST_LOOK * games, 3, *entrants)
    lead, gain = trials.gain(own[plan], usual[FREE]), trials.gain(own[plan], own[without])
    return lead if clear_side(lead) > 0 and clear_side(gain) > 0 and lead["mean"] > bar else None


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
    context.status = "Looking for choices that the player never comes to."
    learner = _practised(trials, players, openers_among(trials, games))

    context.status = "Playing with the neglected actions, and without them."
    without, uses = banned(*suspects), _uses_of(names)
    (first,) = trials.play(_FIRST_LOOK * games, 1, (learner, [*uses, without]))
    best = _best_uses(names, {use: trials.gain(first[use], first[without])["mean"] for use in uses})
    plans = sorted(set(best.values()))
    entrants = (learner, [*plans, without]), (players.best, [FREE])
    second, usual = trials.play(_CONFIRMING * games, 2, *entrants)
    gains = {plan: trials.gain(second[plan], second[without]) for plan in plans}
    rows = [
        {"action": name, "uses": dict(best[name].forced), "gain": gains[best[name]]}
        | {"dead": clear_side(gains[best[name]]) < 0}
        for name in suspects
    ]
    plan = max(plans, key=lambda plan: gains[plan]["mean"])
    # What a reply gains as well comes from training against the player, and not from the plan.
    bar = max(players.challenge.duels[0]["gain"]["mean"], 0)
    is_ahead = trials.gain(second[plan], usual[FREE])["mean"] > bar
    if not (is_ahead and (lead := _lead_of(plan, trials, learner, bar, games))):
        return Practice(rows)
    menu = {FREE: 1, replace(plan, is_taught=True): _WEIGHT_OF_A_LESSON}
    terms = Restrictions(trials.sets, drawn(menu, rival_sides(study.setup), study.seed))
    return Practice(rows, lead, plan, Lesson(terms, learner))
