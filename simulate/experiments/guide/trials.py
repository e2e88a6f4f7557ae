"""Guides among their teacher, as a part of a study."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from simulate.core.game import GameSpec, Setup
from simulate.engine.faults import KernelCall
from simulate.engine.job import Chunk
from simulate.engine.match import Match
from simulate.engine.referee import rival_sides
from simulate.engine.table import GROUPS
from simulate.experiments.guide.interpreter import Interpreter, Machine, Program
from simulate.experiments.guide.loop import NEVER, Trials, trial_kernel
from simulate.experiments.guide.rules import RuleSet
from simulate.experiments.guide.vocabulary import vocabulary_of
from simulate.experiments.shared.command import totals
from simulate.experiments.shared.experiment import Experiment
from simulate.experiments.shared.request import Request

_machines: WeakKeyDictionary[GameSpec, dict[int, Machine]] = WeakKeyDictionary()


def machine_of(setup: Setup) -> Machine:
    by_players = _machines.setdefault(setup.game, {})
    if setup.players not in by_players:
        by_players[setup.players] = Machine(setup.game, vocabulary_of(setup))
    return by_players[setup.players]


class GuideTrial(Experiment):
    """The first of its `guides` plays among the one of its `strategies`, and the others are tried.

    With `is_taught`, that teacher plays the guide's seats too. `stirring` has the fields of
    `Trials` for random moves. Its tallies are their `sums` and `squares`, and the interpreter's
    `work`.
    """

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.setup, (self.teacher,) = self.set_up(), self.players(self.arguments["strategies"])
        self.guides: Sequence[RuleSet] = self.arguments["guides"]
        self.sides, lineup = rival_sides(self.setup), [0] * self.setup.players
        self.match = Match(self.setup, [self.teacher], [lineup], self.seed, self.sides, False)
        self.matches, self.machine = [self.match], machine_of(self.setup)
        self.plan(self.sides)

    @cached_property
    def _program(self) -> Program:
        return Program(self.machine, self.guides)

    def compile(self) -> None:
        super().compile()
        self.machine.compile()
        trial_kernel(self.game)

    def play_deals(
        self, interpreter: Interpreter, start: int, stop: int, **given: Any
    ) -> KernelCall:
        """`given` has further fields of `Trials`."""
        outcome, guides = self.setup.outcome, len(self.guides)
        policy, saved = self.machine.policy(interpreter), self.match.new_state()
        usual = {
            "first_deal": start,
            "deals": stop - start,
            "saved_state": saved._address,
            "guide": policy,
            "interpreter": interpreter._address,
            "sides": self.sides,
            "is_taught": self.arguments["is_taught"],
            **self.arguments["stirring"],
            "by_score": outcome.sign * (outcome.aim == "score"),
            "stop_at": NEVER,
            "sums": np.zeros((GROUPS, guides), np.int64),
            "squares": np.zeros(guides, np.int64),
            "payoffs": np.zeros(guides, np.int64),
        }
        call = self.match.fresh_call()
        call.run(trial_kernel(self.game).call, Trials(**usual | given))
        return call

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        interpreter, guides = self._program.interpreter(), len(self.guides)
        found = {
            "sums": np.zeros((GROUPS, guides), np.int64),
            "squares": np.zeros(guides, np.int64),
        }
        table = self.play_deals(interpreter, start, stop, **found).table
        found["deals"] = np.bincount(np.arange(start, stop) % GROUPS, minlength=GROUPS)
        return Chunk(start, stop, totals(table) | found | {"work": np.array([interpreter.work])})

    def results(self, deals: int, tallies: Mapping[str, Any]) -> dict[str, Any]:
        return dict(tallies)
