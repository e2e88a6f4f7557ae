"""Making players take cards, to find the plans that they would never stumble on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from simulate.engine.restrictions import FREE, Restriction
from simulate.experiments.cards import pairs
from simulate.experiments.cards.bars import A_FEW_TIMES, ONCE, Bars, is_offered
from simulate.experiments.cards.looks import Look
from simulate.experiments.cards.plans import Plan, is_far_commoner, pursuing
from simulate.experiments.cards.subjects import Subject, without

QUOTAS = ONCE, A_FEW_TIMES, 5, 8  # how often a player is made to take a card
_OUT_OF_REACH = 1.5  # times the bar for a must-have
_NEAR = 0.4  # likewise
_MOST_HOPES, _MOST_HINTS, _MOST_OPENERS = 3, 3, 2
_FAR_LESS = 0.2  # of what the first copy costs; twice that for a pair
_NEGLECTED = 0.25  # takings in a game


def _is_neglected(look: Look, subject: Subject) -> bool:
    """By any of the players."""
    seldom = look.used_by_each(FREE, subject.taking) < _NEGLECTED
    return is_offered(look, subject) and bool(seldom.any())


def first_pursuits(look: Look) -> list[Plan]:
    """Of each card, and of pairs of neglected ones, which may still pay together."""
    subjects = look.subjects
    neglected = [subject for subject in subjects.every if _is_neglected(look, subject)]
    some = pairs.some_pairs(neglected, subjects, len(subjects.judged) + 5)
    offered = [subject for subject in subjects.judged if is_offered(look, subject)]
    singles = [pursuing(subject, times) for subject in offered for times in QUOTAS]
    return singles + [Plan(pairs.made_to_take_both(pair), pair) for pair in some]


def within_reach(look: Look, bars: Bars, tried: Sequence[Plan]) -> list[Plan]:
    """The best first."""
    least = -_OUT_OF_REACH * bars.must_have * 2 / max(look.setup.sides, 2)
    near = [plan for plan in tried if look.mean_gain(plan.restriction) > least]
    return sorted(near, key=lambda plan: -look.mean_gain(plan.restriction))


def _cost_of_last_copies(look: Look, plan: Plan) -> float:
    """What each copy beyond the next lower quota costs, as a part of what the first one does."""

    def taken(terms: Restriction) -> float:
        return sum(look.used(terms, card.taking) for card in plan.pursued)

    firsts = [first for card in plan.pursued if (first := card.made_to_take(ONCE)) in look]
    times, fewer = plan.restriction.forced[0][1], FREE
    if len(plan.pursued) == 1 and times > ONCE:
        fewer = plan.pursued[0].made_to_take(QUOTAS[QUOTAS.index(times) - 1])
    first_cost = -max(map(look.strength, firsts), default=0.0)
    more = taken(plan.restriction) - taken(fewer)
    if first_cost <= 0 or more < 1 / 2 or times == ONCE:
        return 1.0
    return (look.strength(fewer) - look.strength(plan.restriction)) / more / first_cost


def hopes(look: Look, tried: Sequence[Plan]) -> list[Plan]:
    """Where further copies cost far less than the first, they may come to pay, as in a set.

    Each comes with the quotas beside its own, as one too many or too few can spoil it.
    """
    neglected = [p for p in tried if all(_is_neglected(look, card) for card in p.pursued)]
    costs = {plan: _cost_of_last_copies(look, plan) for plan in neglected}
    best: dict[tuple[Subject, ...], Plan] = {}
    for plan in sorted(costs, key=costs.__getitem__):
        if costs[plan] < _FAR_LESS * len(plan.pursued) and len(best) < _MOST_HOPES:
            best.setdefault(plan.pursued, plan)
    found = list(best.values())
    for (subject, *others), plan in best.items():
        times = plan.restriction.forced[0][1]
        found += [] if others else [pursuing(subject, times + step) for step in (-1, 1)]
    return found


def openers(look: Look, near: Sequence[Plan]) -> list[Plan]:
    """The best use of each neglected card that lets a player do new things with other cards.

    Such a card, as one that thins a deck, changes what all else is worth. It pays only once a
    player has learned the rest of the game anew.
    """

    def opens_choices(plan: Plan) -> bool:
        return any(
            other not in plan.pursued and is_far_commoner(look, name, plan.restriction, FREE)
            for name, (other, _) in look.subjects.other_uses.items()
        )

    singles = [p for p in near if len(p.pursued) == 1 and _is_neglected(look, *p.pursued)]
    best = sorted(best_of_each(look, singles), key=near.index)
    return list(filter(opens_choices, best))[:_MOST_OPENERS]


def best_of_each(look: Look, plans: Sequence[Plan]) -> list[Plan]:
    """Of those that pursue the same cards."""
    ranked = sorted(plans, key=lambda plan: look.strength(plan.restriction))
    return list({plan.pursued: plan for plan in ranked}.values())


def _neglecters(look: Look, plan: Plan) -> NDArray[np.bool_]:
    """Whether each player, when free, takes far fewer of its cards."""
    usual, made = (
        sum(look.used_by_each(terms, card.taking) for card in plan.pursued)
        for terms in (FREE, plan.restriction)
    )
    return np.asarray(2 * usual < made)


def _as_lessons(plans: Iterable[Plan]) -> list[Restriction]:
    """Of those that pursue the same cards, only the first."""
    first: dict[tuple[Subject, ...], Plan] = {}
    for plan in plans:
        first.setdefault(plan.pursued, plan)
    return [replace(plan.restriction, is_taught=True) for plan in first.values()]


def hints(look: Look, bars: Bars, plans: Sequence[Plan]) -> list[Restriction]:
    """Neglected plans that come so near free play that it should try them now and then."""
    near = (plan for plan in plans if look.mean_gain(plan.restriction) > -_NEAR * bars.must_have)
    return _as_lessons(plan for plan in near if _neglecters(look, plan).any())[:_MOST_HINTS]


def lessons(
    look: Look, bars: Bars, plans: Sequence[Plan], rising: Sequence[Plan], learner: int
) -> list[Restriction]:
    """The plans that this learner neglects, and should not.

    Each clearly gains for those who neglect it, or the others cannot do without its cards. One that
    is still `rising` with practice need only have drawn level.
    """

    def is_missed(plan: Plan) -> bool:
        neglects = _neglecters(look, plan)
        if not neglects[learner]:
            return False
        bans = [ban for card in plan.pursued if (ban := without([card])) in look]
        if not neglects.all() and all(
            look.gain_of_some(ban, ~neglects)["high"] < -bars.must_have for ban in bans
        ):
            return True
        gain = look.gain_of_some(plan.restriction, neglects)
        return gain["low"] > bars.break_even or (plan in rising and gain["mean"] > 0)

    return _as_lessons(filter(is_missed, plans))
