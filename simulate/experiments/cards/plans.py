"""The distinct ways to win. A plan is a restriction, as played by those who have adapted to it.

Of the plans that take much the same cards, only the best is kept (Mouret and Clune 2015).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from simulate.engine.restrictions import FREE, Restriction, alone, banned
from simulate.experiments.cards.bars import ONCE, Bars
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.looks import Look
from simulate.experiments.cards.subjects import Subject, Subjects, is_shedding, without
from simulate.experiments.studies.parts import PlayerRef
from simulate.stats.comparisons import clear_side
from simulate.stats.intervals import signed, summed

MOST_PLANS, _FEWEST_PLANS = 5, 3
_APART = 1.5  # see `_distance`
_PART_OF_A_PLAN = 0.5  # takings in a game
_FAR_MORE = 3  # times


@dataclass(frozen=True)
class Plan:
    restriction: Restriction
    pursued: tuple[Subject, ...] = ()
    avoided: tuple[Subject, ...] = ()

    @property
    def name(self) -> str:
        word, subjects = ("with", self.pursued) if self.pursued else ("without", self.avoided)
        names = (" and " if self.pursued else " or ").join(subject.name for subject in subjects)
        times = f" ×{self.restriction.forced[0][1]}" if len(self.pursued) == 1 else ""
        return f"{word} {names}{times}" if subjects else "usual"


USUAL = Plan(FREE)


def pursuing(subject: Subject, times: int) -> Plan:
    return Plan(subject.made_to_take(times), (subject,))


def avoiding(subjects: Iterable[Subject]) -> Plan:
    return Plan(without(subjects), avoided=tuple(subjects))


def _distance(look: Look, one: Plan, other: Plan) -> float:
    """By the roots of the takings, as a first copy changes a plan more than a sixth.

    One card in place of another counts 2.
    """
    roots = [np.sqrt(look.takings(plan.restriction)) for plan in (one, other)]
    return float(np.square(roots[0] - roots[1]).sum())


def distinct_plans(look: Look, bars: Bars, tried: Iterable[Plan], most: int) -> list[Plan]:
    """The usual one first. Where too few come near it, the best that do without a card follow."""
    kept = [USUAL]
    near = -bars.must_have * 2 / max(look.setup.sides, 2)
    for plan in sorted(tried, key=lambda plan: -look.mean_gain(plan.restriction)):
        is_wanted = look.mean_gain(plan.restriction) > near
        is_wanted |= len(kept) < _FEWEST_PLANS and not plan.pursued
        if is_wanted and all(_distance(look, plan, other) > _APART for other in kept):
            kept.append(plan)
    return kept[:most]


def _cards_of(look: Look, plan: Plan, plans: Sequence[Plan]) -> dict[str, float]:
    """How often it takes each of its cards. What sets it apart comes first."""
    own = look.takings(plan.restriction)
    apart = np.sqrt(own) - np.mean([np.sqrt(look.takings(p.restriction)) for p in plans], axis=0)
    least = _PART_OF_A_PLAN * min(own.max(), 1)
    order = sorted(
        np.flatnonzero(own > least).tolist(), key=lambda place: (-apart[place], -own[place])
    )
    return {look.subjects.every[place].name: round(float(own[place]), 2) for place in order}


def plan_tables(
    bench: Bench, players: Sequence[PlayerRef], seen: Look, plans: Sequence[Plan], games: int
) -> dict[str, Any]:
    """Each plan meets each other, alone among its followers. `seen` has them among free play."""
    meetings = {(a, b): alone(a.restriction, b.restriction) for a in plans for b in plans}
    look = bench.look("plans", players, meetings.values(), games)
    gains = {(a, b): look.gain(meetings[a, b], meetings[b, b]) for a, b in permutations(plans, 2)}
    if bench.sides == 2 and bench.setup.outcome.aim == "win":  # both meetings are the same one
        for a, b in gains:
            gains[a, b] = summed([look.contrast([meetings[a, b]], [meetings[b, a]])], [0.5])
    sides = {pair: clear_side(gain, 0, len(gains) / 2) for pair, gain in gains.items()}
    rows: list[dict[str, Any]] = []
    for plan in plans:
        others, cards = [other for other in plans if other != plan], _cards_of(seen, plan, plans)
        rows.append(
            {"name": plan.name, "cards": list(cards), "takes": cards}
            | look.standing([meetings[plan, other] for other in others or [plan]])
            | {
                "beats": [other.name for other in others if sides[plan, other] > 0],
                "against": [{"plan": other.name, "gain": gains[plan, other]} for other in others],
            }
        )
    best = (row["name"] for row in rows if 0 < len(row["beats"]) == len(plans) - 1)
    return {"plans": rows, "beats_all": next(best, None)}


@dataclass(frozen=True)
class Commitment:
    """A card whose plan has more to it than taking that card once."""

    subject: Subject
    pursuit: Restriction  # the best of those that force it
    full: Restriction  # that, or free play if it takes the card
    follow_ups: tuple[str, ...]  # the sets that the plan uses, and play without the card does not

    @property
    def half_hearted(self) -> Restriction:
        return self.subject.made_to_take(ONCE) + banned(self.subject.taking, *self.follow_ups)

    @property
    def restrictions(self) -> list[Restriction]:
        return [self.full, self.half_hearted, without([self.subject])]


def is_far_commoner(look: Look, name: str, under: Restriction, than: Restriction) -> bool:
    """Of the uses of a set."""
    return look.used(under, name) > max(_FAR_MORE * look.used(than, name), _PART_OF_A_PLAN)


def likely_commitments(look: Look, tried: Sequence[Plan]) -> list[Commitment]:
    """Of the cards that pay when they are taken at once. Any other may just have come too early."""
    subjects, found = look.subjects, []
    uses = {s.taking: s for s in subjects.every} | {
        n: s for n, (s, _) in subjects.other_uses.items()
    }
    for subject in subjects.judged:
        ways = [plan.restriction for plan in tried if plan.pursued == (subject,)]
        lacking, best = without([subject]), max(ways, key=look.mean_gain, default=None)
        if not best or look.mean_gain(best) < look.mean_gain(lacking):
            continue
        is_usual = look.used(FREE, subject.taking) > _PART_OF_A_PLAN
        full = FREE if is_usual else best
        follow_ups = tuple(
            name
            for name, other in uses.items()
            if other != subject and is_far_commoner(look, name, full, lacking)
        )
        copies = look.used(full, subject.taking)
        pays_in_numbers = copies > 2 and any(
            way.forced[0][1] > ONCE and look.mean_gain(way) > look.mean_gain(lacking)
            for way in ways
        )
        if copies > _PART_OF_A_PLAN and (follow_ups or pays_in_numbers):
            found.append(Commitment(subject, best, full, follow_ups))
    return found


def _in_words(subjects: Subjects, follow_ups: Sequence[str]) -> list[str]:
    """That a card is played, once it is taken, goes without saying."""
    taken = [subject for subject in subjects.every if subject.taking in follow_ups]
    others = (subjects.other_uses[name] for name in follow_ups if name in subjects.other_uses)
    return [subject.name for subject in taken] + [
        f"{kind} {subject.name}"
        for subject, kind in others
        if subject not in taken or is_shedding(kind)
    ]


def commitment_rows(look: Look, tried: Sequence[Commitment]) -> list[dict[str, Any]]:
    """Those that gain over doing without the card, and that lose if left half done."""
    subjects, rows = look.subjects, []
    for one in tried:
        lacking = without([one.subject])
        full, half = look.gain(one.full, lacking), look.gain(one.half_hearted, lacking)
        if all(clear_side(gain, 0, len(tried) / 2) > 0 for gain in (full, signed(half, -1))):
            rows.append(
                {
                    "card": one.subject.name,
                    "times": round(look.used(one.full, one.subject.taking), 2),
                    "needs": _in_words(subjects, one.follow_ups),
                    "followed_through": full,
                    "half_hearted": half,
                }
            )
    return rows
