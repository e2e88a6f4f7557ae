"""`guide`: how do I play well, in a few rules that a person can remember?

It gets a teacher, fits rules to it, improves them by games, and judges them on fresh deals.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, Unpack

from simulate.core.errors import InputError
from simulate.core.parsing import whole_number
from simulate.engine import effort
from simulate.engine.match import Match
from simulate.engine.session import Session
from simulate.experiments.guide.arena import Arena, Pilot
from simulate.experiments.guide.drafting import drafted
from simulate.experiments.guide.judging import judged
from simulate.experiments.guide.rules import DATA, RuleSet
from simulate.experiments.guide.source import FILE, NAME, source_of
from simulate.experiments.guide.trials import machine_of
from simulate.experiments.guide.tuning import tuned
from simulate.experiments.learn.schedule import is_open
from simulate.experiments.shared.command import flags
from simulate.experiments.shared.execution import carry_out
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.experiments.studies import sizing
from simulate.experiments.studies.context import StudyContext
from simulate.experiments.studies.learners import SelfPlayStudy
from simulate.experiments.studies.parts import PlayerRef
from simulate.experiments.studies.steps import TrainingTask
from simulate.loading.learned import PLAYER

_LINES, _MOST_LINES = 10, 30
_FEWEST_GAMES, _MOST_GAMES, _MOST_TRAINING = 40, 30_000, 300_000
_TRAINING, _TRIALS = range(2)  # each has deals of its own


def guide(
    game: GameName,
    strategy: StrategyName | None = None,
    *,
    lines: int | str | None = None,
    train: int | float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Turn a strong player into a few rules that a person can follow.

    The guide is also a strategy file, so a folder is written even without `out`.

    Args:
        game: The game, as in `run`.
        strategy: The teacher. By default the game's `master`, or else a player that first learns
            the game.
        lines: The most rules that the guide may have. By default 10.
        train: The games that the teacher learns from. By default they fit a fixed count of
            decisions.
        **options: The common options of `run`. `games` are those that judge the finished guide,
            and by default fit such a count too. Improving it takes about 25 times as many.

    Returns:
        The result, with the guide's `rules`, its `cost`, and in `strategy` the text that plays it.
    """
    if options.get("out") in (None, False):
        options["out"] = True
    return carry_out(Guide, game, options, strategy=strategy, lines=lines, train=train)


class Guide(SelfPlayStudy):
    extended_by = ()

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        lines, is_named = self.arguments["lines"], self.arguments["strategy"] is not None
        self.lines = whole_number("lines", _LINES if lines is None else lines, 1, _MOST_LINES)
        if is_named and self.train:
            raise InputError(f"--train has no use here: {self.given} teaches as it is.")
        self.learns = not is_named and bool(self.train or not self.knows_the_tables)
        self.vocabulary, self._folder = machine_of(self.setup).vocabulary, Path()
        if not self.vocabulary.kinds:
            raise InputError(f"{self.game.title} gives a guide no words for its moves.")

    @property
    def _expected_to_fit(self) -> Sequence[Match]:
        return [] if self.learns else self.matches

    def command_words(self) -> list[str]:
        return super().command_words() + flags(lines=self.lines, train=self.train)

    def play(self, session: Session) -> None:
        assert session.folder
        self._folder = session.folder.path
        super().play(session)

    def _teacher(self, context: StudyContext) -> PlayerRef:
        start = self.given.name if self.given else None
        if start and not self.learns:
            return start
        counts, seed = [self.setup.players], self.seed_for(_TRAINING)
        task = TrainingTask.of("learned", start, self.setup.given, counts, seed)
        purpose = "guide: adapting" if start else "guide: learning"
        self.train = self.train or min(self.games_to_train(context, task, purpose), _MOST_TRAINING)
        doing = f"Adapting {start}" if start else "Learning to play"
        (teacher,) = self.trained(context, [task], purpose, doing)
        context.files[PLAYER] = teacher.content
        return teacher

    def _arena(self, context: StudyContext, teacher: PlayerRef) -> Arena:
        arena = Arena(context, self.setup, teacher, self.seed_for(_TRIALS))
        untrained = replace(arena, teacher=self.matches[0].entrants[0].name)

        def count() -> tuple[Any, ...]:
            parts = (
                (one, one.part("pilot", [RuleSet("list")], False)) for one in (untrained, arena)
            )
            pilot = Pilot.of(*(one.trial(part) for one, part in parts))
            games = (
                sizing.EFFORTS["guide: judging"] * effort.MILLION / pilot.length / pilot.decision
            )
            return min(max(effort.round_figure(games), _FEWEST_GAMES), _MOST_GAMES), *astuple(pilot)

        context.status = "Counting the decisions in a game."
        context.has_counted |= self.arguments["games"] is None
        fitting, *shown = arena.locally("pilot", count)
        self._sized = self._sized or fitting
        return replace(arena, games=self._sized, pilot=Pilot(*shown))

    def run_steps(self, context: StudyContext) -> None:
        summary = context.summary
        summary["strategies"] = self.described(None if self.learns else self.given)
        arena = self._arena(context, self._teacher(context))
        rules = tuned(arena, drafted(arena, self.lines), self.lines)
        rules = rules.in_order([*self.vocabulary.kinds])
        summary |= judged(arena, rules, self.vocabulary)
        source = source_of(rules, self.game, self.vocabulary, self._folder)
        context.files |= {FILE: source.encode(), DATA: json.dumps(astuple(rules)).encode()}
        has_secrets = self.setup.outcome.competitive and not is_open(self.setup)
        summary |= {
            "strategy": f"{(self._folder / FILE).as_posix()}::{NAME}",
            "lines": self.lines,
            "options": self.setup.options,  # which other summaries have under "rules"
            "training_games": self.train if self.learns else 0,
            "can_be_read": has_secrets and self.game.learning.bluffing,
        }
