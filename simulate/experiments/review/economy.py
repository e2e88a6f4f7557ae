"""What a review saves on, so that it covers the whole of a long game within its effort."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from simulate.core.rounding import divide_up
from simulate.experiments.review.findings import Decision

FEWEST_WORLDS = 8  # of a round, where nothing needs to be saved
_FEWER_WORLDS = 4, 2
_MOST_OVERRUN = 1.5  # of the effort


@dataclass(frozen=True)
class Economy:
    has_others: bool = True  # whether the moves of the seats that are not judged are measured
    fewest_worlds: int = FEWEST_WORLDS
    skipped: list[int] = field(default_factory=list)  # steps of a seat that is judged

    def leaves_out(self, step: int, is_judged: bool) -> bool:
        return step in self.skipped if is_judged else not self.has_others


def economy_for(judged: Sequence[tuple[Decision, float]], others: float, effort: float) -> Economy:
    """First the others' moves go, then worlds, and only then decisions, evenly over the game.

    Each decision comes with the effort of one world in each round. `others` is that of the rest.
    """
    allowed, own = _MOST_OVERRUN * effort, sum(cost for _, cost in judged)
    if FEWEST_WORLDS * (own + others) <= allowed:
        return Economy()
    for worlds in (FEWEST_WORLDS, *_FEWER_WORLDS):
        if worlds * own <= allowed:
            return Economy(not others, worlds)
    # A decision with one legal move cannot be a mistake.
    choices = [(decision, cost) for decision, cost in judged if len(decision.legal) > 1] or judged
    stride = divide_up(int(worlds * sum(cost for _, cost in choices)), int(allowed))
    kept = set()
    for seat in {decision.seat for decision, _ in choices}:
        steps = [decision.noted["step"] for decision, _ in choices if decision.seat == seat]
        kept.update(steps[:: max(stride, 1)])
    skipped = [step for decision, _ in judged if (step := decision.noted["step"]) not in kept]
    return Economy(not others, worlds, skipped)
