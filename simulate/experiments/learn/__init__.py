"""`learn`: a player that teaches itself a game, from its rules alone."""

from collections.abc import Mapping
from typing import Any, Unpack

from simulate.core.parsing import whole_number
from simulate.engine import effort
from simulate.engine.session import Session
from simulate.experiments.learn.driver import LearnDriver
from simulate.experiments.learn.measured import MeasuredPlan
from simulate.experiments.learn.plan import MOST_LEARNERS
from simulate.experiments.learn.side_by_side import SideBySide
from simulate.experiments.shared.command import Command
from simulate.experiments.shared.execution import execute
from simulate.experiments.shared.request import GameName, Options, Request, StrategyName
from simulate.experiments.shared.result import Result

DEFAULT_EFFORT = 160 * effort.MILLION


def learn(
    game: GameName,
    *,
    start: StrategyName | None = None,
    against: StrategyName | list[StrategyName] | None = None,
    teacher: StrategyName | None = None,
    minutes: float | str | None = None,
    vary: Mapping[str, Any] | None = None,
    learners: int | str | None = None,
    horizon: float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Train a player for a game, from its rules alone.

    The player is a file, so a folder is written even without `out`.

    Args:
        game: The game, as in `run`.
        start: A strategy to begin from. A learned one is trained on; any other is first copied.
        against: A strategy to learn the best reply to, or a list of them, in which `"itself"` means
            self-play. By default it plays itself.
        teacher: A strategy that makes a few of the learner's moves throughout, for it to imitate.
            `"itself"` is its own search, and takes parameters, as in `"itself:simulations=400"`.
        minutes: How long to train, by the clock. Give this or `games`. Without either, it trains
            for as many games as fit a fixed count of decisions.
        vary: Settings that the one player learns, such as `{"players": [2, 3, 4]}`. A key is
            `"players"` or a rule option.
        learners: How many players learn, each on its own and for all the `games` or `minutes`.
            They then play each other, and the strongest is kept. By default 1.
        horizon: A move is judged by how the game stands about so many decisions later. By default
            5, or that of a learned `start`. A longer one learns more slowly, but can get further.
        **options: The common options of `run`. On a `cluster`, each learner takes one thread.

    Returns:
        The result. `player` is the new player as strategy text, and `curve` is its strength over
        the run.
    """
    own: dict[str, Any] = {
        "start": start,
        "against": against,
        "teacher": teacher,
        "minutes": minutes,
        "vary": vary or {},
        "horizon": horizon,
    }
    if options.get("out") in (None, False):
        options["out"] = True
    count = whole_number("learners", 1 if learners is None else learners, 1, MOST_LEARNERS)
    if count > 1 or options.get("cluster") is not None:
        own["learners"] = count
    request = Request.new("learn", game, options, **own)
    if minutes is None and request.arguments["games"] is None:
        request.arguments |= {"games": 1, "effort": DEFAULT_EFFORT, "uncounted": True}
    return execute(Learn.planned(request), options)


class Learn(MeasuredPlan):
    """One learner, on this machine."""

    why_no_cluster = (
        "This learn was begun without --cluster or --learners, so it goes on only on one machine."
    )

    @classmethod
    def planned(cls, request: Request) -> Command:
        alone = cls(request)
        return alone if request.arguments.get("learners") is None else SideBySide(request, alone)

    def play(self, session: Session) -> None:
        assert session.folder
        self.name_player(session.folder)
        driver = LearnDriver(self, session)
        try:
            driver.run()
        finally:
            session.progress = driver.progress
