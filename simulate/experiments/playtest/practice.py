"""Trying the actions that seem dead on a player who is made to use them, and learns how.

An action may pay only within a plan. A player who has no such plan shuns it, and rightly so.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from simulate.core.game import Counts, Ratio, Setup
from simulate.core.wording import listed
from simulate.engine import restricted_loop as counted
from simulate.engine.referee import rival_sides
from simulate.engine.restrictions import (
    FREE,
    Restriction,
    Restrictions,
    alone,
    banned,
    drawn,
    forced,
)
from simulate.experiments.playtest.choices import Rows
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.playtest.players import Players
from simulate.experiments.shared import outcomes
from simulate.experiments.shared.restricted import RestrictedPlay
from simulate.experiments.studies.certainty import amount_in_words
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import Part, PlayerRef, Trained, text_of
from simulate.experiments.studies.steps import TrainingTask
from simulate.stats.comparisons import clear_side
from simulate.stats.intervals import DIFFERENCE_BOUNDS, Estimate

MOST_TRIED = 24  # with more, each would get too little of the training
_TIMES, _TIMES_IN_A_PAIR = (1, 2, 3, 4, 5, 6, 8), 2
_MOST_PAIRED = 5
_FREE_SHARE = 1 / 3  # of the training, so that the player does not forget the usual game
_FIRST_LOOK, _CONFIRMING = 1.5, 2.5  # in multiples of the games at the usual table
_FEWEST_DEALS = 100


@dataclass(frozen=True)
class Practice:
    rows: Sequence[dict[str, Any]] = ()  # for the summary: the best use of each action
    # If one of the uses clearly beats the player: by how much, and the terms that teach it.
    lead: Estimate | None = None
    plan: Restriction = FREE
    lesson: Restrictions | None = None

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
    """Each alone, and then each two together."""
    pairs = combinations(names, 2) if len(names) <= _MOST_PAIRED else ()
    return [forced(name, times) for name in names for times in _TIMES] + [
        forced(one, _TIMES_IN_A_PAIR) + forced(other, _TIMES_IN_A_PAIR) for one, other in pairs
    ]


def _gain(setup: Setup, results: Counts, baseline: Counts, deals: int) -> Estimate:
    """In win share or, where that is the aim, in points. More is always better."""
    change, seats = results - baseline, results[:, counted.SEATS]
    if setup.outcome.aim == "score":
        points = setup.outcome.sign * change[:, counted.SCORE]
        ratio = Ratio(points, seats, outcomes.gap_bounds(setup))
    else:
        ratio = Ratio(change[:, counted.SHARE], seats, DIFFERENCE_BOUNDS, setup.game.whole_win)
    gain = outcomes.estimate(ratio, deals)
    assert gain
    return gain


def _best_uses(names: Sequence[str], gains: Mapping[Restriction, float]) -> dict[str, Restriction]:
    """For each action, its best use. A pair counts only if each of the two loses alone."""
    single = {name: max((forced(name, n) for n in _TIMES), key=gains.__getitem__) for name in names}
    losing = {name for name in names if gains[single[name]] < 0}
    pairs = [use for use in gains if len(losing.intersection(dict(use.forced))) == 2]
    return {
        name: max([use, *(p for p in pairs if name in dict(p.forced))], key=gains.__getitem__)
        for name, use in single.items()
    }


def _practised(
    study: PlaytestPlan,
    context: StudyContext,
    players: Players,
    sets: Mapping[str, Sequence[int]],
    uses: Sequence[Restriction],
) -> Trained:
    """It starts from the best learner, or from the reply to a given player."""
    setup, challenge, seed = study.setup, players.challenge, study.seed_for(Deals.PRACTICE)
    start = players.best if isinstance(players.best, Trained) else challenge.reply
    games = study.train or challenge.duels[0]["trained"]
    menu = {FREE: _FREE_SHARE} | dict.fromkeys(uses, (1 - _FREE_SHARE) / len(uses))
    task = TrainingTask.of("practised", start, setup.given, [setup.players], seed)
    task = task.with_games(games).under(Restrictions(sets, drawn(menu, rival_sides(setup), seed)))
    context.status = f"Learning to use the actions that seem dead, in {games:,} games."
    return context.train([task])[0]


def practise(
    study: PlaytestPlan, context: StudyContext, players: Players, names: Sequence[str], games: int
) -> Practice:
    """`names` are the actions and kinds that seem dead. Where nothing is trained, none is."""
    challenge = players.challenge
    if not (names and challenge.reply):
        return Practice()
    setup, every, uses = study.setup, Rows.of(study.setup), _uses_of(names)
    sets = {name: every.actions_of(name) for name in names}
    learner = _practised(study, context, players, sets, uses)

    def gains(
        tried: Sequence[Restriction], effort: float, look: int, over: PlayerRef = learner
    ) -> dict[Restriction, Estimate]:
        """Among the player, over one who takes none of the actions. Each look has its own deals."""
        deals = max(int(effort * games) // ((len(tried) + 1) * rival_sides(setup)), _FEWEST_DEALS)
        seed = study.seed_of(Deals.PRACTICE, look)

        def part(who: PlayerRef, restrictions: Sequence[Restriction]) -> Part:
            arguments = {
                "strategies": [text_of(who), text_of(players.best)],
                "restrictions": Restrictions(sets, [alone(one) for one in restrictions]),
            }
            whole = study.part(RestrictedPlay, who, 1, seed=seed, size=deals, **arguments)
            return replace(whole, players=(who, players.best))

        parts = part(learner, tried), part(over, [banned(*names)])
        made_to, (without,) = (found["results"] for found in context.results_of_all(parts, deals))
        played = zip(tried, made_to, strict=True)
        return {use: _gain(setup, results, without, deals) for use, results in played}

    context.status = "Playing with the actions that seem dead, and without them."
    best = _best_uses(names, {use: g["mean"] for use, g in gains(uses, _FIRST_LOOK, 1).items()})
    found = gains(sorted(set(best.values())), _CONFIRMING, 2)
    rows = [
        {"action": name, "uses": dict(use.forced), "gain": found[use]}
        | {"dead": clear_side(found[use]) < 0}
        for name, use in best.items()
    ]
    plan = max(found, key=lambda use: found[use]["mean"])
    if clear_side(found[plan], among=len(found)) <= 0:
        return Practice(rows)
    lead = gains([plan], _FIRST_LOOK, 3, over=players.best)[plan]
    # What a reply gains as well comes from training against the player, and not from the plan.
    if clear_side(lead) <= 0 or lead["mean"] <= challenge.duels[0]["gain"]["mean"]:
        return Practice(rows)
    lesson = drawn({FREE: 1, replace(plan, is_taught=True): 1}, rival_sides(setup), study.seed)
    return Practice(rows, lead, plan, Restrictions(sets, lesson))
