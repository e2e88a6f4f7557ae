"""Cards that are worth much more together than apart."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from simulate.core.rng import subkey
from simulate.engine.restrictions import FREE, Restriction
from simulate.experiments.cards.bars import Bars
from simulate.experiments.cards.looks import Look
from simulate.experiments.cards.plans import Plan
from simulate.experiments.cards.subjects import Subject, Subjects, is_shedding, without
from simulate.stats.comparisons import clear_side

Pair = tuple[Subject, Subject]
_FEWEST_TRIED = 6
_TIMES_EACH = 2
_MUCH, _NEARLY_ALL = 1 / 3, 3 / 4  # of what the two are worth


def some_pairs(among: Sequence[Subject], subjects: Subjects, most: int) -> list[Pair]:
    """All that have a card that is judged, or else so many of them at random."""
    pairs = [pair for pair in combinations(among, 2) if any(s in subjects.judged for s in pair)]
    return [pairs[n] for n in sorted(range(len(pairs)), key=lambda n: subkey(0, n))[:most]]


def made_to_take_both(pair: Pair) -> Restriction:
    return pair[0].made_to_take(_TIMES_EACH) + pair[1].made_to_take(_TIMES_EACH)


def _dependence(look: Look, card: Subject, on: Subject) -> float:
    """The part of its takings of one card that a player gives up without the other."""
    usual = look.used(FREE, card.taking)
    if not usual or without([on]) not in look:
        return 0.0
    return max(1 - look.used(without([on]), card.taking) / usual, 0.0)


def is_wanted(look: Look, card: Subject) -> bool:
    """One that players mostly get rid of, such as a weak starting card, pays with no other."""
    uses = look.subjects.other_uses.items()
    shed = sum(look.used(FREE, n) for n, (own, kind) in uses if own == card and is_shedding(kind))
    return look.used(FREE, card.using) > 2 * shed


def likely_pairs(look: Look, bars: Bars, pursuits: Sequence[Plan]) -> list[Pair]:
    """Two cards add no more to each other than the lesser is worth, so that ranks them first.

    A pair that beats free play is added, as free players are about to learn it.
    """
    every, judged = look.subjects.every, look.subjects.judged

    def most_together(pair: Pair) -> float:
        return min(-look.mean_gain(without([s])) for s in pair if without([s]) in look)

    def promise(pair: Pair) -> float:
        shown = max(_dependence(look, *pair), _dependence(look, *pair[::-1]))
        return most_together(pair) * (0.1 + shown)

    wanted = [subject for subject in every if is_wanted(look, subject)]
    pairs = [pair for pair in combinations(wanted, 2) if any(s in judged for s in pair)]
    pairs = [pair for pair in pairs if most_together(pair) > bars.break_even]
    pairs = sorted(pairs, key=promise, reverse=True)[: max(_FEWEST_TRIED, len(judged) // 2)]
    winning = [p.pursued for p in pursuits if look.mean_gain(p.restriction) > bars.break_even]
    return list(dict.fromkeys([*pairs, *((p[0], p[1]) for p in winning if len(p) == 2)]))


def bans_of_pair(pair: Pair) -> list[Restriction]:
    return [without(pair[:1]), without(pair[1:]), without(pair)]


def pair_rows(look: Look, tried: Sequence[Pair]) -> list[dict[str, Any]]:
    """Those that are clearly worth more together. First come those that give little alone.

    A win share cannot fall below 0, so any two strong cards seem to add to each other. A pair must
    also show on a scale that has no such floor.
    """
    rows: list[dict[str, Any]] = []
    for pair in tried:
        one, other, both = map(look.best_under, bans_of_pair(pair))
        together = look.contrast([FREE, both], [one, other])
        beyond = look.strength(both) - look.strength(one) - look.strength(other)
        if clear_side(together, 0, len(tried) / 2) > 0 and beyond > -_MUCH * look.strength(both):
            names = [subject.name for subject in pair]
            is_all = beyond > -_NEARLY_ALL * look.strength(both)
            worths = {"together": together, "worth": look.loss(both)}
            rows.append({"cards": names, **worths, "only_together": is_all})
    return sorted(rows, key=lambda row: (not row["only_together"], -row["together"]["mean"]))
