"""`playtest`: is this game fair, deep, and free of dead or dominant choices?

It checks the rules, gets a player, measures, and judges.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from simulate.core.errors import GameError, InputError
from simulate.core.game import Setup, Tallies
from simulate.engine.match import Match
from simulate.experiments.check.game import GameCheck
from simulate.experiments.playtest import verdict
from simulate.experiments.playtest.choices import Choices, fork_plan
from simulate.experiments.playtest.flawed_actions import flawed_choices
from simulate.experiments.playtest.skill import Skill
from simulate.experiments.playtest.suspense import Suspense
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.learners import SelfPlayStudy
from simulate.experiments.studies.parts import Part, PlayerRef, text_of
from simulate.experiments.studies.self_play import SelfPlay
from simulate.experiments.studies.steps import TrainingTask
from simulate.learning.player import Learned
from simulate.loading.learned import PLAYER

_FEWEST_GAMES, _MOST_GAMES = 200, 200_000
_CHECK_SHARE = 0.25  # of the effort of `check`
_OF_THE_USUAL_TABLE = (
    "seat_gap",
    "turns",
    "length",
    "lengths",
    "metrics",
    "seat_metrics",
    "statistics",
)
_TABLES = "seats", "metrics", "seat_metrics", "lengths", "length", "statistics"
_TRAINING, _MEASURING, _FURTHER_LOOKS = range(3)  # each has deals of its own


def playtest(
    game: GameName,
    strategy: StrategyName | None = None,
    *,
    train: int | float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Check a game, play it well, and say what is wrong with it.

    Args:
        game: The game, as in `run`.
        strategy: The player in every seat. By default the game's `master`, or else a player that
            first learns the game.
        train: The games to learn from. By default they fit a fixed count of decisions.
        **options: The common options of `run`. `games` is for the usual number of players, and by
            default fits such a count too.

    Returns:
        The result, with the verdict in `warnings`.
    """
    return carry_out(Playtest, game, options, strategy=strategy, train=train)


class Playtest(SelfPlayStudy):
    warnings_are_results = True

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._learns = self.arguments["strategy"] is None and (
            self.train is not None or not self.knows_the_tables
        )

    def _tables(self) -> list[Setup]:
        """The usual one first, and then each other number of players that has the same aim."""
        setups = [self.set_up()]
        if self.arguments["players"] is not None:
            return setups
        for players in self.game.players:
            try:
                setup = self.set_up(players)
            except InputError:  # as with an option that has a value for each seat
                continue
            if players != setups[0].players and setup.outcome == setups[0].outcome:
                setups.append(setup)
        return setups

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        return [] if self._learns else self.matches

    def command_words(self) -> list[str]:
        return super().command_words() + flags(train=self.train)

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

    def _training_task(self, label: str, setups: Sequence[Setup]) -> TrainingTask:
        """The usual table, at which most is measured, gets the most training."""
        counts = [setup.players for setup in setups]
        counts += counts[:1] * (len(counts) // 2)
        start = self.given.name if self.given else None
        return TrainingTask.of(label, start, self.setup.given, counts, self.seed_for(_TRAINING))

    def _part(self, kind: Any, who: PlayerRef, games: float, **arguments: Any) -> Part:
        usual: dict[str, Any] = {"players": self.setup.players, "seed": self.seed_for(_MEASURING)}
        usual |= {"strategies": [text_of(who)], "games": max(int(games), 1)}
        return Part(kind, usual | arguments, (who,))

    def _measured(self, context: StudyContext, who: PlayerRef, games: float) -> dict[str, Any]:
        """At every table, and the skill at the usual one."""
        others = games * min(2 / len(self.setups), 1)
        parts = [self._part(SelfPlay, who, games, detailed=True)]
        parts += [self._part(SelfPlay, who, others, players=s.players) for s in self.setups[1:]]
        usual, *rest = (context.results(part) for part in parts)
        tables = sorted([usual, *rest], key=lambda table: table["players"])
        return {
            **{key: usual[key] for key in _OF_THE_USUAL_TABLE},
            **{key: usual[key] for key in ("tie_rate", "win_rate", "score") if key in usual},
            "fairness": [{k: v for k, v in table.items() if k not in _TABLES} for table in tables],
            "seats": [{"players": t["players"]} | row for t in tables for row in t["seats"]],
            **self._skill(context, who, games),
        }

    def _skill(self, context: StudyContext, who: PlayerRef, games: float) -> dict[str, Any]:
        """Where a first look leaves open whether there is any, a second and longer one counts."""
        found = context.results(self._part(Skill, who, 1.5 * games))
        if found["skill"]["low"] > 0 or found["skill"]["high"] < verdict.LITTLE_SKILL:
            return found
        return context.results(
            self._part(Skill, who, 15 * games, seed=self.seed_for(_FURTHER_LOOKS))
        )

    def _choices(self, context: StudyContext, who: PlayerRef, games: int) -> dict[str, Any]:
        """A first look at what the player takes says where forks are best spent."""
        first_look = self._part(
            Choices, who, min(games / 4, 2000), seed=self.seed_for(_FURTHER_LOOKS)
        )
        # It is kept, so that a playtest that is extended goes on with the same forks.
        counted = context.finish(first_look).tallies
        plan = context.run_locally(
            "forks", lambda: json.dumps(fork_plan(counted, games // 2, 5 * games))
        )
        return context.results(self._part(Choices, who, games / 2, **json.loads(plan)))

    def _judge(self, context: StudyContext, games: int) -> PlayerRef:
        """A network that knows the chances of the given player among copies of itself."""
        task, doing = self._training_task("judge", self.setups[:1]), "Learning to judge its chances"
        if self.given and isinstance(self.given.strategy, Learned):
            # If it has trained against weaker players, it overrates its own seat.
            context.status = f"{doing}."
            return context.train([task.with_games(games)])[0]
        watching = replace(task, only_watching=True)
        return self.trained(context, [watching], "playtest: adapting", doing)[0]

    def _suspense(self, context: StudyContext, who: PlayerRef, games: int) -> dict[str, Any]:
        if self.setup.outcome.aim == "score":
            return {"drama": None, "course": []}
        judge = who if self._learns else self._judge(context, games)
        context.status = "Following the chances through each game."
        part = self._part(Suspense, who, games / 3, judge=text_of(judge))
        return context.results(replace(part, players=(who, judge)))

    def _training(self, context: StudyContext, task: TrainingTask, games: int) -> dict[str, Any]:
        context.status = "Asking whether a less trained player would say the same."
        assert self.train
        halfway = context.player(task.with_games(self.train), "halfway", label="halfway")
        early = self._measured(context, halfway, games / 2) | context.results(
            self._part(Choices, halfway, games / 4)
        )
        return {
            "games": self.train,
            "start": self.given and self.given.name,
            "unsettled": verdict.unsettled(early, context.summary, self.setup.outcome),
            "halfway": {key: early[key] for key in ("seat_gap", "skill", "turns")},
        }

    def run_steps(self, context: StudyContext) -> None:
        context.summary["strategies"] = self.described(None if self._learns else self.given)
        context.status = "Checking the rules."
        context.summary["check"] = json.loads(context.run_locally("check", self._check))
        task = None
        who: PlayerRef = self.given.name if self.given else ""
        if self._learns:
            purpose = "playtest: adapting" if self.given else "playtest: learning"
            doing = f"Adapting {self.given}" if self.given else "Learning to play"
            task = self._training_task("learned", self.setups)
            (who,) = self.trained(context, [task], purpose, doing)
            context.files[PLAYER] = who.content
        # The games at the usual table. Every other step plays a part or a multiple of them.
        usual = self._part(SelfPlay, who, 1)
        games = self.sized(context, usual, "playtest: a table", _FEWEST_GAMES, _MOST_GAMES)
        context.status = "Measuring fairness and skill."
        context.summary |= self._measured(context, who, games)
        context.status = "Weighing the choices."
        context.summary |= self._choices(context, who, games)
        context.summary |= self._suspense(context, who, games)
        context.summary["training"] = task and self._training(context, task, games)
        outcome = self.setup.outcome
        context.summary |= flawed_choices(context.summary, outcome)
        context.summary["warnings"] = verdict.flaws(
            context.summary, outcome, self.game.rules.max_steps
        )

    def _play_warnings(self, tallies: Tallies, games: int) -> list[dict[str, str]]:
        """The verdict says whether games end, and leaves out those of a player in training."""
        return [w for w in super()._play_warnings(tallies, games) if w["kind"] != "does not end"]
