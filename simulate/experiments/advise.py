"""`advise`: what is each legal move worth? The moves race in shared sampled worlds."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, Unpack

import numpy as np

from simulate.core.errors import InputError
from simulate.core.game import Tallies
from simulate.core.parsing import real_number
from simulate.core.rng import Rng
from simulate.engine.effort import MILLION
from simulate.engine.exact import Solution
from simulate.engine.forks import play_out, trial_kernel
from simulate.engine.job import Chunk, Progress, Stage
from simulate.engine.match import Match
from simulate.engine.outlook import imagined, scene_seen
from simulate.experiments.shared import judging
from simulate.experiments.shared.command import TOTALS, flags, totals
from simulate.experiments.shared.execution import check_options, execute
from simulate.experiments.shared.experiment import Experiment, described
from simulate.experiments.shared.outcomes import likely_bounds, score_interval
from simulate.experiments.shared.request import GameName, Options, Place, Request, StrategyName
from simulate.experiments.shared.result import Result
from simulate.kit.glossary import glossary_of
from simulate.stats.intervals import SHARE_BOUNDS, Estimate, clipped, share_interval
from simulate.stats.losses import Pairs, pair_tallies
from simulate.stats.sequential import next_look

EFFORT = 4 * MILLION
_TIMES_FOR_SEARCH = 2  # as its play-outs are so much fewer
MAX_SECONDS = 86_400
_UNSTATED_SECONDS = 2.5  # of a saved run that names neither its seconds nor its effort
_FIRST_LOOK = 8
_next_look = partial(next_look, first=_FIRST_LOOK, parts=2)
_WORLDS_TO_DROP = 60
_WORLDS_TO_STOP = 2000  # so that even a clear best move has its value known to about two points
_CLOSE_SHARE, _CLOSE_SPREADS = 0.005, 0.01  # a smaller loss does not matter
_LEAST_GROWTH = 0.05  # of the worlds so far, for one more stage to be worth it
_MOST_RESULTS_A_CHUNK = 2**18


def advise(
    game: GameName,
    position: Place,
    *,
    player: StrategyName | None = None,
    seconds: float | str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Estimate what each legal move in a position is worth.

    Each move is played out in the same worlds, sampled from what the seat can see, until the answer
    is clear or a fixed count of decisions has been played. Where little enough of a game without
    secrets is left, and no `player` is given, the values are those of best play, and exact.

    Args:
        game: The game, as in `run`.
        position: A position's file, its text, a dict or a `Position`.
        player: The strategy that plays on in every seat. By default the game's strongest quick one
            or a search that fits the count, if that clearly beats it.
        seconds: The longest time to play for, by the clock, in place of that count.
        **options: The common options of `run`. `games` fixes the number for each move, in place of
            `seconds`.

    Returns:
        The result. `best` names the best move, and `actions` has a row for each.
    """
    own = {"position": position, "player": player, "seconds": seconds}
    return advice_on(Request.new("advise", game, options, **own), options)


def advice_on(request: Request, options: Mapping[str, Any]) -> Result:
    """A solution, or a search that is chosen, goes into the request, so a saved run keeps it."""
    check_options(options)
    arguments = request.arguments
    arguments["effort"] = EFFORT
    command, effort = Advise(request), _TIMES_FOR_SEARCH * EFFORT
    if not arguments["player"]:
        if solutions := judging.solved(command.matches):
            arguments.update(solution=asdict(solutions[0]), effort=None)
        elif search := judging.chosen_judge(command, command.matches, effort):
            arguments.update(search, effort=effort)
    return execute(Advise.planned(request), options)


class Advise(Experiment):
    """Here a "deal" is a sampled world, in which every move that is still racing is played out."""

    default_games = 10**9
    is_traceable = False

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        if not self.arguments.get("position"):
            raise InputError("Give a position to advise on.")
        self.stops_early, seconds = self.arguments["games"] is None, self.arguments["seconds"]
        self.seconds = real_number("seconds", seconds or _UNSTATED_SECONDS, 0.01, MAX_SECONDS)
        self.given = self.players([self.arguments["player"] or judging.quick_player(self.game)])
        self.setup, lineup = self.seat(self.given)
        self.match = Match.of(self.setup, lineup, self.seed, "fixed")
        self.matches, self.moves = [self.match], judging.legal_moves(self.setup)
        self.deals, self.games_per_deal = self.games, len(self.moves)

    @classmethod
    def planned(cls, request: Request) -> "Advise":
        return (_Solved if "solution" in request.arguments else cls)(request)

    @property
    def is_counted(self) -> bool:
        return self.stops_early and not self.arguments["seconds"] and super().is_counted

    def command_words(self) -> list[str]:
        seconds = self.arguments["seconds"] if self.stops_early else None
        return [self.arguments["position"], "--with", self.given[0].name, *flags(seconds=seconds)]

    def position_flags(self) -> list[str]:
        return []

    def games_flag(self) -> Any:
        return None if self.stops_early else self.games

    @property
    def games_of_a_deal(self) -> int:
        return 1

    def played(self, progress: Progress) -> tuple[int, int]:
        return int(np.sum(progress.tallies.get("worlds", 0))), progress.deals

    def compile(self) -> None:
        self.match.compile(batches=False)
        trial_kernel(self.setup.game)

    @property
    def chunk_limits(self) -> tuple[int, float]:
        return _MOST_RESULTS_A_CHUNK // len(self.moves), 0.1

    def stage(self, progress: Progress) -> Stage | None:
        done, tallies = progress.deals, progress.tallies
        if not done:
            first = min(_FIRST_LOOK, self.deals) if self.stops_early else self.deals
            return Stage(first, list(range(len(self.moves))))
        racing = self._pairs(tallies).contenders
        if not self.stops_early:
            return Stage(self.deals, racing) if done < self.deals else None
        if _next_look(done - 1) == done:
            if self._verdict(tallies):
                return None
            racing = self._survivors(tallies)
            if self.is_counted and self._is_spent(progress):
                return None
        if self.is_counted:
            return Stage(_next_look(done), racing)
        pace = progress.play_seconds / self.played(progress)[0] * len(racing)
        affordable = int((self.seconds - progress.play_seconds) / max(pace, 1e-9))
        if affordable < max(_LEAST_GROWTH * done, 1):
            return None
        return Stage(min(_next_look(done), done + affordable), racing)

    def _is_spent(self, progress: Progress) -> bool:
        """Whether the next look would be further from the count than this one is."""
        decisions, games = int(progress.tallies["decisions"][0]), self.played(progress)[0]
        midway = (1 + _next_look(progress.deals) / progress.deals) / 2
        spent = judging.play_out_effort(self.match, decisions, games)
        return bool(midway * spent >= self.arguments["effort"])

    def _survivors(self, tallies: Tallies) -> list[int]:
        """The runner-up always stays, so that the gap to it is known as well as can be."""
        pairs = self._pairs(tallies)
        racing = pairs.contenders
        if pairs.worlds.max() < _WORLDS_TO_DROP:
            return racing
        losses = pairs.losses()
        return racing[:2] + [move for move in racing[2:] if not losses[move]["low"]]

    def _margin(self, tallies: Tallies) -> float:
        if self.setup.outcome.aim != "score":
            return _CLOSE_SHARE
        return _CLOSE_SPREADS * self._spread(tallies)

    def _spread(self, tallies: Tallies) -> float:
        games = max(int(tallies["worlds"].sum()), 1)
        mean, square = (sum(tallies[name].tolist()) / games for name in ("score", "score_squares"))
        return math.sqrt(max(square - mean**2, 0))

    def _verdict(self, tallies: Tallies) -> str | None:
        pairs = self._pairs(tallies)
        if pairs.worlds.max() < _WORLDS_TO_STOP:
            return None
        losses, (best, *others) = pairs.losses(), pairs.contenders
        if all(losses[move]["low"] for move in others):
            return "clear"
        return "close" if losses[best]["high"] <= self._margin(tallies) else None

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        racing, count = sorted(detail), len(self.moves)
        endings = play_out(self.match, [self.moves[move] for move in racing], start, stop)
        seat, tallies = self.setup.start.seat, totals(endings.table)
        by_move = {"worlds": np.array(stop - start)}
        for name, results in (("share", endings.shares), ("score", endings.scores)):
            own = results[:, :, seat]
            by_move |= {name: own.sum(axis=1), f"{name}_squares": np.square(own).sum(axis=1)}
        for name, values in by_move.items():
            tallies[name] = np.zeros(count, np.int64)
            tallies[name][racing] = values
        paired = pair_tallies(judging.payoffs(endings, self.setup)[:, :, seat])
        for name, values in zip(("leads", "lead_squares"), paired, strict=True):
            tallies[name] = np.zeros((count, count), np.int64)
            tallies[name][np.ix_(racing, racing)] = values
        return Chunk(start, stop, tallies)

    def _pairs(self, tallies: Tallies) -> Pairs:
        worlds, span = tallies["worlds"], None
        if self.setup.outcome.aim == "score":
            total, squares, games = (
                sum(tallies[name].tolist()) for name in ("score", "score_squares", "worlds")
            )
            low, high = likely_bounds(total, squares, games, 1, self.setup.score_bounds)
            span = high - low
        has_peeked = self.stops_early or bool(worlds.min() < worlds.max())
        scale = judging.payoff_scale(self.setup)
        return Pairs(worlds, tallies["leads"], tallies["lead_squares"], scale, span, has_peeked)

    def _levels(self, move: int, tallies: Tallies) -> dict[str, Estimate]:
        def moments(name: str) -> tuple[int, int, int]:
            total, squares = int(tallies[name][move]), int(tallies[f"{name}_squares"][move])
            return total, squares, int(tallies["worlds"][move])

        return {
            "win_share": share_interval(*moments("share"), scale=self.game.whole_win),
            "score": score_interval(*moments("score"), scale=1, bounds=self.setup.score_bounds),
        }

    def _row(self, move: int, pairs: Pairs, tallies: Tallies) -> dict[str, Any]:
        """A dropped move was tried in few worlds, so its value is the best move's, less the gap."""
        best, outcome, levels = pairs.contenders[0], self.setup.outcome, self._levels(move, tallies)
        is_dropped = bool(pairs.worlds[move] < pairs.worlds[best])
        if is_dropped:
            by_score = outcome.aim == "score"
            name, sign = ("score", outcome.sign) if by_score else ("win_share", 1)
            top, gap = self._levels(best, tallies)[name], pairs.difference(best, move)
            half_width = math.hypot(top["high"] - top["low"], gap["high"] - gap["low"]) / 2
            low, high = self.setup.score_bounds if by_score else SHARE_BOUNDS
            mean = min(max(top["mean"] - sign * gap["mean"], low), high)
            levels[name] = clipped(mean, half_width, half_width, (low, high))
        name = self.setup.action_name(self.moves[move])
        return {"action": name, **levels, "games": int(pairs.worlds[move]), "dropped": is_dropped}

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        pairs = self._pairs(tallies)
        losses, best = pairs.losses(), pairs.contenders[0]
        order = sorted(
            range(len(self.moves)), key=lambda move: (move != best, losses[move]["mean"])
        )
        rows = [self._row(move, pairs, tallies) | {"loss": losses[move]} for move in order]
        limit = "count" if self.is_counted else "time"
        stopped = (self._verdict(tallies) or limit) if self.stops_early else "games"
        return {
            "best": rows[0]["action"],
            "certainty": judging.certainty(False, self.arguments),
            "stopped": stopped,
            "margin": self._margin(tallies),
            "actions": rows,
            "strategies": [described(self.given[0]) | {"seats_held": self.setup.players}],
            **self._for_telling(),
        }

    def _for_telling(self) -> dict[str, Any]:
        """What the report needs to put the moves into words."""
        setup, start = self.setup, self.setup.start
        scene = scene_seen(setup, imagined(setup, start, Rng(0)), start.seat)
        return {"scene": scene, "glossary": glossary_of(setup)}


class _Solved(Advise):
    """Its request has the answer, so nothing is played."""

    def command_words(self) -> list[str]:
        return [self.arguments["position"]]

    def compile(self) -> None:
        pass

    def stage(self, progress: Progress) -> Stage | None:
        return None

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        return Chunk(start, stop, {name: np.zeros(1, np.int64) for name in TOTALS})

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        solution, seat = Solution(**self.arguments["solution"]), self.setup.start.seat
        rows = [
            {
                "action": self.setup.action_name(self.moves[move]),
                "win_share": judging.exactly(solution.shares[move][seat]),
                "score": judging.exactly(solution.scores[move][seat]),
                "games": 0,
                "dropped": False,
                "loss": judging.exactly(solution.losses[move]),
            }
            for move in solution.order
        ]
        return {
            "best": rows[0]["action"],
            "certainty": judging.certainty(True, self.arguments),
            "stopped": "solved",
            "margin": 0.0,
            "actions": rows,
            "strategies": [judging.BEST_PLAY | {"seats_held": self.setup.players}],
            **self._for_telling(),
        }
