"""Measuring the cards with players that are ready for it, and confirming what is flagged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from simulate.engine.restrictions import FREE, Restriction
from simulate.experiments.cards import replacements
from simulate.experiments.cards.bars import A_FEW_TIMES, ONCE, Bars
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.looks import Look
from simulate.experiments.cards.sizes import Sizes
from simulate.experiments.cards.surveying import Leads
from simulate.experiments.cards.verdicts import Verdict
from simulate.experiments.studies.parts import PlayerRef, Trained
from simulate.experiments.studies.steps import TrainingTask
from simulate.stats.comparisons import clear_side
from simulate.stats.intervals import Estimate

_LONGER = 4  # times the games, for a verdict that is still open
_MOST_SPECIALISTS, _SIDE_BY_SIDE = 8, 2
_RESTRICTED_FOR_FREE = 3  # of a specialist's games
_SPECIALISTS_GAMES = 0.6  # of a learner's, for them all


@dataclass
class Appraisal:
    """All that has been measured of the cards so far."""

    look: Look  # at all the leads
    bars: Bars
    groups: Sequence[replacements.Group]
    gains: dict[Restriction, Estimate] = field(default_factory=dict)
    confirmed: set[Restriction] = field(default_factory=set)  # by a player of their own

    def note(self, look: Look, restrictions: Iterable[Restriction]) -> None:
        for restriction in restrictions:
            is_known_ban = restriction in self.look and not restriction.forced
            best = self.look.best_under(restriction) if is_known_ban else restriction
            self.gains[restriction] = look.gain(best) if best in look else self.look.gain(best)

    @property
    def best_restriction(self) -> Estimate | None:
        """The gain of one that clearly beats free play, and so is a challenger too."""
        gains = self.gains.values()
        clear = (gain for gain in gains if clear_side(gain, 0, len(gains) / 2) > 0)
        return max(clear, key=lambda gain: gain["mean"], default=None)

    def verdicts(self) -> list[Verdict]:
        return [
            Verdict(s, self.look, self.bars, dict(self.gains), [g for g in self.groups if s in g])
            for s in self.look.subjects.judged
        ]


def _to_try(verdict: Verdict, leads: Leads) -> list[Restriction]:
    """What it takes to call a card never worth it."""
    subject = verdict.subject
    found = [subject.made_to_take(ONCE), subject.made_to_take(A_FEW_TIMES)]
    found += [
        plan.restriction for plan in (*leads.pursuits, *leads.hopes) if subject in plan.pursued
    ]
    return found + [verdict.taking_ban] * verdict.is_ever_taken


def appraise(bench: Bench, players: Sequence[PlayerRef], leads: Leads, games: int) -> Appraisal:
    """A look at every card, one at those that are passed over, and a longer one at the rest."""
    context = bench.context
    context.status = "Measuring what each card is worth."
    look = bench.look("worth", players, leads.restrictions, games)
    bars = Bars.of(look)
    groups = [
        group
        for group in leads.groups
        if replacements.stand_in_for_each_other(look, group)
        and replacements.make_up_for_each_other(look, bars, group)
    ]
    found = Appraisal(look, bars, groups)
    found.note(look, leads.restrictions)

    def look_at(purpose: str, restrictions: Iterable[Restriction], games: float) -> None:
        if distinct := list(dict.fromkeys(restrictions)):
            found.note(bench.look(purpose, players, distinct, games), distinct)

    context.status = "Making players take the cards that they pass over."
    wanted = (r for v in found.verdicts() if v.is_passed_over for r in _to_try(v, leads))
    look_at("pursuits", (r for r in wanted if r not in found.gains), games / 2)
    context.status = "Looking longer at the verdicts that are still open."
    still_open = list(dict.fromkeys(r for v in found.verdicts() for r in v.open_questions()))
    times = max(min(len(leads.restrictions) / max(len(still_open), 1), _LONGER), 2)
    look_at("open verdicts", still_open, times * games)
    return found


def _specialist_task(
    bench: Bench, number: int, learner: Trained, own: Sequence[Restriction], games: float
) -> TrainingTask:
    """Its rivals stay as they are. If they learned on with it, they could unlearn the card."""
    terms = [*own] * _RESTRICTED_FOR_FREE + [FREE] * len(own)
    task = bench.task(f"specialist {number}", "specialist", learner, terms, games)
    return task.against(learner) if bench.sides > 1 else task


def _heed(
    bench: Bench,
    found: Appraisal,
    specialist: Trained,
    learner: Trained,
    own: Sequence[Restriction],
    games: int,
) -> None:
    """Widen each interval to what the specialist achieves, and if that is clearly more, go by it.

    It is measured against its own free play, so that being the better player counts for nothing.
    Should that have got worse, the learner's stands in.
    """
    look = bench.look("specialists", [specialist], own, games, learner if bench.sides > 1 else None)
    usual = bench.look("specialists", [learner], [], games)
    setback = max(usual.payoff(FREE) - look.payoff(FREE), 0)
    for restriction in own:
        shared, achieved = found.gains[restriction], look.gain(restriction)
        mean, low, high = (achieved[end] - setback for end in ("mean", "low", "high"))
        if mean > shared["mean"]:
            mean = mean if low > shared["high"] else shared["mean"]
            found.gains[restriction] = {
                "mean": mean,
                "low": shared["low"],
                "high": max(high, shared["high"]),
            }
    found.confirmed.update(own)


def confirm(bench: Bench, found: Appraisal, learner: Trained, sizes: Sizes) -> None:
    """Give each flagged card a specialist, or where they are many, each few of them."""
    cases = list(dict.fromkeys(tuple(v.accused_of) for v in found.verdicts() if v.accused_of))
    count = min(len(cases), _MOST_SPECIALISTS)
    shares = [[r for case in cases[n::count] for r in case] for n in range(count)]
    games = _SPECIALISTS_GAMES * sizes.train / max(count, _MOST_SPECIALISTS / 2)
    bench.context.status = "Training players of their own for the flagged cards."
    for first in range(0, count, _SIDE_BY_SIDE):
        batch = shares[first : first + _SIDE_BY_SIDE]
        tasks = [
            _specialist_task(bench, n, learner, own, games) for n, own in enumerate(batch, first)
        ]
        for own, specialist in zip(batch, bench.context.train(tasks), strict=True):
            _heed(bench, found, specialist, learner, own, sizes.games // 2)
