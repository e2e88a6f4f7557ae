"""What a finished guide is worth, on deals that had no part in making it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from simulate.core.game import Counts, Ratio
from simulate.engine.referee import rival_sides
from simulate.experiments.guide.arena import Arena, Tried
from simulate.experiments.guide.examples import Examples
from simulate.experiments.guide.rules import Edit, RuleSet
from simulate.experiments.guide.wording import explanations, how_to_use, named_points, sentence
from simulate.experiments.shared import outcomes
from simulate.kit.terms import Vocabulary
from simulate.stats.intervals import DIFFERENCE_BOUNDS, Estimate, signed

_WORTH_EFFORT, _CURVE_EFFORT = 4.0, 3.0


class _Scale:
    """Turns payoffs into estimates: of a win share, or of a score where that is the aim."""

    def __init__(self, arena: Arena) -> None:
        setup = self.setup = arena.setup
        self.by_score, self.seats = (
            setup.outcome.aim == "score",
            setup.players // rival_sides(setup),
        )
        self.unit = 1 if self.by_score else setup.game.whole_win

    def _estimate(self, tried: Tried, sums: Counts, bounds: Any) -> Estimate:
        ratio = Ratio(sums, tried.deals * tried.sides * self.seats, bounds, self.unit)
        found = outcomes.estimate(ratio, int(tried.deals.sum()))
        assert found
        return found

    def result(self, tried: Tried, guide: int = 0) -> Estimate:
        sums = tried.sums[:, 0] + (tried.sums[:, guide] if guide else 0)
        if self.by_score:
            return self._estimate(tried, self.setup.outcome.sign * sums, self.setup.score_bounds)
        return self._estimate(tried, sums, None)

    def gain(self, tried: Tried, sums: Counts) -> Estimate:
        """More is always better."""
        bounds = outcomes.gap_bounds(self.setup) if self.by_score else DIFFERENCE_BOUNDS
        return self._estimate(tried, sums, bounds)


def _illustrations(arena: Arena, guide: RuleSet) -> dict[str, Any]:
    sampler = arena.sampler("examples", guide, slips=False)
    sample = sampler.sample(arena.games, part=0.6)
    if not len(sample.noted):
        return {"examples": [None] * len(guide.rules), "mistake": None}
    examples = Examples(arena.setup, guide, sampler, sample)
    return {
        "examples": [examples.of_rule(place) for place in range(len(guide.rules))],
        "mistake": examples.commonest_mistake(),
    }


def _shorter_guides(guide: RuleSet, gains: Sequence[float]) -> list[RuleSet]:
    """`gains` are those of leaving each rule out, and the least missed go first."""
    places = [place for place, rule in enumerate(guide.rules) if not rule.map]
    drops = [Edit(place) for place in sorted(places, key=lambda place: -gains[place])]
    shorter = [guide.edited(*drops[:count]) for count in range(1, len(drops))]
    return shorter + [RuleSet(guide.form)] * bool(drops)


def _strength(arena: Arena, guide: RuleSet, scale: _Scale) -> dict[str, Any]:
    own = arena.play(arena.part("judging", [guide], slips=False), arena.deals)
    result, key = scale.result(own), "score" if scale.by_score else "win_share"
    if arena.setup.outcome.aim == "win":
        fair = 1 / arena.setup.sides
        cost: Any = {end: fair + value for end, value in signed(result, -1).items()}  # type: ignore[operator]
        taught: Any = dict.fromkeys(result, fair)
    else:
        part = arena.part("judging", [RuleSet("list")], slips=False, is_taught=True)
        teacher = arena.play(part, arena.deals)
        cost, taught = scale.gain(own, teacher.sums[:, 0] - own.sums[:, 0]), scale.result(teacher)
    return {key: result, f"teacher_{key}": taught, "cost": cost, "fresh_games": own.games}


def judged(arena: Arena, guide: RuleSet, vocabulary: Vocabulary) -> dict[str, Any]:
    """The summary's account of a guide."""
    arena.context.status = "Finding a position for each rule."
    shown = arena.locally("illustrations", partial(_illustrations, arena, guide))
    arena.context.status = "Judging the guide, on fresh deals."
    scale = _Scale(arena)
    found = _strength(arena, guide, scale)
    key = "score" if scale.by_score else "win_share"

    arena.context.status = "Measuring what each rule is worth."
    without = [guide.edited(Edit(place)) for place in range(len(guide.rules))]
    part = arena.part("worth", [guide, *without], slips=False)
    tried, rules = arena.play_for(part, _WORTH_EFFORT, arena.deals), []
    for place, rule in enumerate(guide.rules):
        row = {
            "text": sentence(guide, rule, vocabulary),
            "worth": scale.gain(tried, -tried.sums[:, place + 1]),
            "example": shown["examples"][place],
        }
        if rule.map:
            found["map"] = row | {"points": named_points(rule, vocabulary)}
        else:
            rules.append(row)

    arena.context.status = "Measuring shorter guides."
    shorter = _shorter_guides(guide, tried.means[1:])
    part = arena.part("curve", [guide, *shorter], slips=False)
    tried = arena.play_for(part, _CURVE_EFFORT, arena.deals)
    curve = [{"rules": one.lines, key: scale.result(tried, n)} for n, one in enumerate(shorter, 1)]
    return found | {
        "form": guide.form,
        "how_to_use": how_to_use(guide, vocabulary),
        "rules": rules,
        "glossary": explanations(guide, vocabulary),
        "curve": [*reversed(curve), {"rules": guide.lines, key: found[key]}],
        "mistake": shown["mistake"],
    }
