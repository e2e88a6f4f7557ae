"""`playtest`: is this game fair, deep, and free of dead or dominant choices?

It checks the rules, tries to prove the result, gets players, challenges them, measures, and judges.
"""

import json
from dataclasses import replace
from typing import Any, Unpack

from simulate.core.errors import GameError
from simulate.core.game import Tallies
from simulate.experiments.check.game import GameCheck
from simulate.experiments.playtest import verdict
from simulate.experiments.playtest.certainty import Certainty
from simulate.experiments.playtest.plan import Deals, PlaytestPlan
from simulate.experiments.playtest.players import given_player, learned_players, taught_players
from simulate.experiments.playtest.skill import Skill
from simulate.experiments.playtest.suspense import Suspense
from simulate.experiments.playtest.tables import (
    figures,
    looked_at_longer,
    played_tables,
    weaker_players,
)
from simulate.experiments.playtest.weighing import weigh
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, StrategyName
from simulate.experiments.shared.result import Result
from simulate.experiments.studies.certainty import larger_sizes
from simulate.experiments.studies.challenge import Challenge
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.parts import PlayerRef, text_of
from simulate.experiments.studies.proof import proofs, proved_table
from simulate.learning.player import Learned

_CHECK_SHARE = 0.25  # of the effort of `check`


def playtest(
    game: GameName,
    strategy: StrategyName | None = None,
    *,
    train: int | float | str | None = None,
    learners: int | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Check a game, play it well, and say what is wrong with it.

    Args:
        game: The game, as in `run`.
        strategy: The player in every seat. By default the game's `master`, or else a player that
            first learns the game.
        train: The games that each learner learns from. By default they fit a fixed count of
            decisions. With 0 nothing is trained, which needs a `strategy` or a `master`.
        learners: How many players learn the game, each on its own. By default 4.
        **options: The common options of `run`. `games` is for the usual number of players, and by
            default fits such a count too.

    Returns:
        The result, with the verdict in `warnings`, and how sure that is in `certainty`.
    """
    return carry_out(Playtest, game, options, strategy=strategy, train=train, learners=learners)


class Playtest(PlaytestPlan):
    warnings_are_results = True

    def _check(self) -> str:
        request = self.request.derived("check", {"games": None})
        check = GameCheck(request, share=_CHECK_SHARE)
        found = check.summary()
        if stuck := next((p for p in found["problems"] if p["kind"] == "endless loop"), None):
            error = GameError()
            error.account = stuck["message"]
            raise error
        as_played = (b.finding for b in check.batches if b.match.setup.given == self.setup.given)
        ends = not any(finding and finding.kind == "does not end" for finding in as_played)
        kept = {key: found[key] for key in ("passed", "problems", "notes", "actions")}
        return json.dumps(kept | {"random_games_end": ends})

    def _skill(self, context: StudyContext, who: PlayerRef, games: float) -> dict[str, Any]:
        """Where a first look leaves open whether there is any, a second and longer one counts."""
        found = context.results(self.part(Skill, who, 1.5 * games))
        if found["skill"]["low"] > 0 or found["skill"]["high"] < verdict.LITTLE_SKILL:
            return found
        return context.results(
            self.part(Skill, who, 15 * games, seed=self.seed_for(Deals.FURTHER_LOOKS))
        )

    def _judge(self, context: StudyContext, games: int) -> PlayerRef:
        """A network that knows the chances of the given player among copies of itself."""
        doing = "Learning to judge its chances"
        if self.given and isinstance(self.given.strategy, Learned):
            # If it has trained against weaker players, it overrates its own seat.
            context.status = f"{doing}."
            task = self.training_task("judge", self.setups[:1])
            return context.train([task.with_games(games)])[0]
        return self.trained(context, [self.watching_task], "playtest: adapting", doing)[0]

    def _suspense(self, context: StudyContext, who: PlayerRef, games: int) -> dict[str, Any]:
        if self.setup.outcome.aim == "score" or self.train == 0:
            return {"drama": None, "course": []}
        judge = who if self.learns else self._judge(context, games)
        context.status = "Following the chances through each game."
        part = self.part(Suspense, who, games / 3, judge=text_of(judge))
        return context.results(replace(part, players=(who, judge)))

    def _command_that_goes_on(self, challenge: Challenge, games: int) -> str:
        """A larger playtest. If a named player was clearly beaten, learners take its place."""
        words = []
        if not (self.is_named and challenge.gains_clearly()):
            words += [str(self.given)] * self.is_named + larger_sizes(self.train or games, games)
        return self.command_with(words)

    def _conclude(self, summary: dict[str, Any], certainty: Certainty, games: int) -> None:
        """Give the warnings and their certainty, and widen the figures to what is still open."""
        found = summary["certainty"] = certainty.as_json()
        # A proven verdict must not rest on a player that is in doubt.
        dropped = certainty.doubts_of_the_player if found["level"] == "proven" else []
        summary |= {flaw: [] for flaw in ("dead", "dominant") if f"{flaw} action" in dropped}
        flaws = verdict.flaws(summary, self.setup.outcome, self.game.rules.max_steps)
        if "little skill" in dropped:
            flaws = [flaw for flaw in flaws if flaw["kind"] != "little skill"]
        if found["level"] == "unsettled":
            found["go_on"] = self._command_that_goes_on(certainty.challenge, games)
        if summary["training"]:
            summary["training"]["unsettled"] = certainty.doubts
        if not self.is_named:  # a named player's figures are asked for as its own
            summary |= figures(certainty.opened)
        summary["warnings"] = flaws

    def run_steps(self, context: StudyContext) -> None:
        summary = context.summary
        summary["strategies"] = self.described(None if self.learns else self.given)
        context.status = "Checking the rules."
        summary["check"] = json.loads(context.run_locally("check", self._check))
        context.status = "Trying to prove the result."
        proved = json.loads(context.run_locally("proofs", lambda: proofs(self.setups)))
        summary["check"]["problems"] += proved["problems"]
        summary["check"]["passed"] &= not proved["problems"]
        # Where all is proved, further learners would have nothing to agree on.
        learners = 1 if all(proved["payoffs"]) else self.learners
        players = (
            learned_players(self, context, learners) if self.learns else given_player(self, context)
        )
        games = self.usual_games(context, players.best)
        weighed = weigh(self, context, players, games)
        if self.learns and weighed.practice.lesson:
            players = taught_players(self, context, players, weighed.practice.lesson)
            weighed = weigh(self, context, players, games, saved_as="forks of the taught")
        who = players.best
        summary |= weighed.found

        context.status = "Measuring fairness and skill."
        played = played_tables(self, context, players, games)
        summary |= self._skill(context, who, games)
        tables = [
            proved_table(table, payoffs, setup) if payoffs else table
            for table, payoffs, setup in zip(played, proved["payoffs"], self.setups, strict=True)
        ]
        tables = looked_at_longer(self, context, players, tables, games)
        summary |= figures(tables)
        summary |= self._suspense(context, who, games)
        usual = played[0] if tables[0].get("proved") else tables[0]
        summary |= weaker_players(self, context, players, usual, games)

        trained, missed = learners if self.learns else 0, weighed.practice.in_words(self.setup)
        certainty = Certainty(
            self.setups, tables, summary, players.challenge, trained, weighed.disputed, missed
        )
        self._conclude(summary, certainty, games)

    def _play_warnings(self, tallies: Tallies, games: int) -> list[dict[str, str]]:
        """The verdict says whether games end, and leaves out those of a player in training."""
        return [w for w in super()._play_warnings(tallies, games) if w["kind"] != "does not end"]
