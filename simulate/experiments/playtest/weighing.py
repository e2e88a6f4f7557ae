"""The steps that weigh a player's choices, and try whether its dead and dominant actions hold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simulate.experiments.playtest.choices import (
    Choices,
    Rows,
    fork_plan,
    neglected_rows,
)
from simulate.experiments.playtest.flawed_actions import (
    Found,
    flawed_choices,
    rows_by_name,
    without_covered_actions,
)
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.playtest.players import Players
from simulate.experiments.playtest.practice import Practice, practise
from simulate.experiments.playtest.trials import really_open
from simulate.experiments.studies.context import StudyContext

Flawed = dict[str, list[str]]  # the names of the "dead" and of the "dominant"


@dataclass(frozen=True)
class Weighed:
    found: dict[str, Any]  # for the summary
    disputed: list[str]  # the kinds of warning that another player belies, or that were not tried
    practice: Practice


def _agreed(
    study: PlaytestPlan, context: StudyContext, players: Players, flawed: Flawed, games: int
) -> Flawed:
    """Those that no other learner, nor a better reply, belies."""
    if not any(flawed.values()):
        return flawed
    others, challenge = [who for who in players.all if who != players.best], players.challenge
    others += [challenge.reply] if challenge.reply and challenge.gains_clearly() else []
    context.status = "Asking whether the other players choose alike."
    agreed = dict(flawed)
    for who in others:
        for flaw, belied in zip(flawed, really_open(study, context, who, games), strict=True):
            agreed[flaw] = [name for name in agreed[flaw] if name not in belied]
    return agreed


def _commonest_first(found: Found, names: Sequence[str]) -> list[str]:
    """By how often each is legal. A kind with one action has no row of its own."""
    rows = rows_by_name(found)
    known = without_covered_actions([name for name in names if name in rows])
    return sorted(known, key=lambda name: -rows[name]["legal"]["mean"])


def weigh(
    study: PlaytestPlan,
    context: StudyContext,
    players: Players,
    games: int,
    saved_as: str = "forks",
) -> Weighed:
    """A first look at what the player takes says where forks are best spent."""
    context.status, who = "Weighing the choices.", players.best
    first_look = study.part(
        Choices, who, min(games / 4, 2000), seed=study.seed_for(Deals.FURTHER_LOOKS)
    )
    counted = context.finish(first_look).tallies
    # It is kept, so that a playtest that is extended goes on with the same forks.
    forks = context.run_locally(
        saved_as, lambda: json.dumps(fork_plan(counted, games // 2, 5 * games))
    )
    found = context.results(study.part(Choices, who, games / 2, **json.loads(forks)))

    suspected = flawed_choices(found, study.setup.outcome)
    agreed = _agreed(study, context, players, suspected, games)
    flawed = {flaw: agreed[flaw] or suspected[flaw] for flaw in suspected}
    names, suspects = Rows.of(study.setup).names, _commonest_first(found, flawed["dead"])
    neglected = [names[row] for row in neglected_rows(counted["sums"].sum(axis=0))]
    practice = practise(
        study, context, players, suspects, _commonest_first(found, neglected), games
    )
    flawed["dead"] = [name for name in flawed["dead"] if name in practice.dead]
    disputed = [f"{flaw} action" for flaw in flawed if flawed[flaw] and not agreed[flaw]]
    disputed += ["dead action"] * bool(suspects and not practice.rows)
    return Weighed(found | flawed | {"practice": list(practice.rows)}, disputed, practice)
