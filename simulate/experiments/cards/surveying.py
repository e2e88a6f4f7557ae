"""A quick look at every card, which says what deserves more training and a closer look."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simulate.engine.restrictions import Restriction
from simulate.experiments.cards import pairs, plans, pursuits, replacements
from simulate.experiments.cards.bars import Bars
from simulate.experiments.cards.bench import Bench
from simulate.experiments.cards.looks import Look
from simulate.experiments.cards.plans import Commitment, Plan
from simulate.experiments.cards.subjects import without
from simulate.experiments.studies.parts import PlayerRef


@dataclass(frozen=True)
class Leads:
    look: Look
    bars: Bars
    pursuits: Sequence[Plan]  # that come near free play, the best first
    hopes: Sequence[Plan]  # that might, with practice
    openers: Sequence[Plan]  # pursuits that need much practice
    groups: Sequence[replacements.Group]
    pairs: Sequence[pairs.Pair]
    plans: Sequence[Plan]
    commitments: Sequence[Commitment]

    @property
    def restrictions(self) -> list[Restriction]:
        """All that the last look needs."""
        found = [without([subject]) for subject in self.look.subjects.judged]
        found += [ban for group in self.groups for ban in replacements.bans_of(group)]
        found += [ban for pair in self.pairs for ban in pairs.bans_of_pair(pair)]
        found += [plan.restriction for plan in self.plans]
        found += [one for commitment in self.commitments for one in commitment.restrictions]
        return [restriction for restriction in dict.fromkeys(found) if restriction]


def survey(
    bench: Bench, purpose: str, players: Sequence[PlayerRef], games: float, before: Leads | None
) -> Leads:
    """After an earlier survey, it leaves out the pursuits that were hopeless there."""
    judged = bench.subjects.judged

    def look_at(step: str, restrictions: Iterable[Restriction]) -> Look:
        return bench.look(f"{purpose}: {step}", players, restrictions, games)

    if before:
        of_pairs = (Plan(pairs.made_to_take_both(pair), pair) for pair in before.pairs)
        tried = list(dict.fromkeys([*before.pursuits, *before.hopes, *of_pairs]))
    else:
        tried = pursuits.first_pursuits(look_at("free play", []))
    look = look_at("all", [*(without([s]) for s in judged), *(p.restriction for p in tried)])
    bars = Bars.of(look)
    near = pursuits.within_reach(look, bars, tried)
    hopes = pursuits.best_of_each(look, before.hopes) if before else pursuits.hopes(look, tried)
    groups = replacements.likely_groups(look, bars, look_at)
    ways = [*near, *(plans.avoiding([subject]) for subject in judged)]
    return Leads(
        look,
        bars,
        near,
        hopes,
        pursuits.openers(look, near),
        groups,
        pairs.likely_pairs(look, bars, near),
        [
            *plans.distinct_plans(look, bars, ways, 2 * plans.MOST_PLANS),
            *map(plans.avoiding, groups),
        ],
        plans.likely_commitments(look, near),
    )
