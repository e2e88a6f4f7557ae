"""Is this strategy sound? It is tried at every player count and variant of the rules."""

from collections.abc import Iterator, Mapping
from typing import Any

from simulate.core.errors import DoesNotCompile, Fault, GameError
from simulate.core.parsing import whole_number
from simulate.core.shell import command_text
from simulate.engine import differences, strategy_comparison
from simulate.engine.effort import MILLION, effort_of, round_figure, smaller_count
from simulate.engine.global_state import changed_outside_memory
from simulate.engine.pools import compile_apart, interruptibly
from simulate.experiments.check.tables import (
    Trial,
    options_text,
    summary_head,
    tables_of,
    usual_setup,
)
from simulate.experiments.run import Run
from simulate.experiments.shared.command import MAX_GAMES, versions
from simulate.experiments.shared.execution import execute
from simulate.experiments.shared.experiment import described
from simulate.experiments.shared.request import Request
from simulate.experiments.shared.result import Result
from simulate.loading.catalog import built_in

OPPONENTS = ("random", "greedy")
_DEFAULT_GAMES = 2000  # for each table, if the strategy is quick enough
_EFFORT = 20 * MILLION  # of one trial at every table
_SPEED_EFFORT = MILLION // 5  # of the games that are timed
_STRENGTH_FACTOR = 10
_COMPARING, _COMPARED_DEALS = 8, 12  # millions of effort at all tables together; deals at each


def _speed(pilot: Result) -> dict[str, float]:
    seconds = pilot["timing"]["play_seconds"]
    return {f"{unit}_per_second": pilot[unit] / seconds for unit in ("games", "decisions")}


class StrategyCheck:
    def __init__(self, request: Request, options: Mapping[str, Any]) -> None:
        self.request, self.game = request, request.game
        self.workers = {"threads": options.get("threads"), "cluster": options.get("cluster")}
        self.player = request.roster().player(str(request.arguments["strategies"][0]))
        self.setup, self.tables = usual_setup(request), tables_of(request)
        self.seats = self.setup.players
        self.problems: dict[str, dict[str, Any]] = {}
        self.played = self.deals = 0

    def _among(self, others: str, seats: int) -> list[str]:
        """A line-up with the strategy in one seat, or in those of one team."""
        sides = self.game.teams or seats
        return [others if slot % sides else self.player.name for slot in range(seats)]

    def _play(self, run: Run, **workers: Any) -> Result | None:
        """None if the strategy failed, which is then on the list of problems."""
        try:
            result = execute(run, workers or self.workers)
        except GameError as error:
            command = command_text(["pomsim", "check", self.request.game_text])
            advice = f"The fault is not the strategy's. Try: {command}"
            self._report("fault in the rules", f"{error}\n{advice}")
            return None
        except Fault as error:
            self._report(error.kind, str(error), error.position)
            return None
        self.played, self.deals = self.played + result["games"], self.deals + result["deals"]
        return result

    def _report(self, kind: str, message: str, position: str | None = None) -> None:
        self.problems.setdefault(kind, {"kind": kind, "message": message, "position": position})

    def _compiles(self) -> bool:
        try:
            compile_apart(self._self_play(1).compile)
        except DoesNotCompile as error:
            if not error.writes_to_view:
                raise
            self._report("write to the view", error.problem)
        return not self.problems

    def _self_play(self, games: int) -> Run:
        return Trial.of(
            self.request, [self.player.name], self.seats, self.request.arguments["rules"], games
        )

    def _look_for_shared_state(self) -> None:
        match = self._self_play(1).match
        if names := interruptibly(lambda: changed_outside_memory(match)):
            self._report(
                "shared state",
                f"{self.player.name} changes {', '.join(names)} as it plays. Every seat and every "
                "game shares that, so one seat can learn another's cards. Declare a memory "
                'instead, as in @strategy(game, memory={"seen": 0}); for a mere cache, use '
                "functools.cache.",
            )

    def _agrees_with_python(self, run: Run) -> bool:
        effort = _COMPARING * MILLION / len(self.tables)
        found = interruptibly(
            lambda: strategy_comparison.find_difference(
                run.setup, self.player, run.seed, _COMPARED_DEALS, effort
            )
        )
        if found:
            self._report(differences.KIND, found.message, found.position)
        return not found

    def _pilot(self) -> Result | None:
        """Self-play on one thread, in enough games to tell their effort and their speed."""
        games = 1
        while result := self._play(self._self_play(games), threads=1):
            if self._effort(result) >= _SPEED_EFFORT:
                return result
            games *= 4
        return None

    def _effort(self, pilot: Result) -> float:
        return effort_of(self._self_play(1).match, pilot["decisions"], pilot["games"])

    def _affordable_games(self, pilot: Result) -> int:
        """For each table."""
        games = pilot["games"] * _EFFORT / self._effort(pilot) / len(self.tables)
        return min(round_figure(games), _DEFAULT_GAMES)

    def _trials(self, games: int) -> Iterator[dict[str, Any]]:
        for seats, rules in self.tables:
            # Random rivals lead into positions that sensible play never reaches.
            run = Trial.of(self.request, self._among("random", seats), seats, rules, games)
            first = self._play(run)
            again = self._play(run) if first else None
            repeats = False
            if first and again:
                repeats = all(first[key] == again[key] for key in ("digest", "decisions"))
            if again and not repeats:
                self._report(
                    "does not repeat",
                    f"{self.player.name} played other games the second time with the same seed. "
                    "Draw from rng, never from np.random, and remember things only in a memory.\n"
                    f"Run this twice to see it: {run.command_line()}",
                )
            yield {
                "players": seats,
                "options": options_text(rules),
                "games": run.games_in(run.deals),
                "passed": repeats and self._agrees_with_python(run),
            }

    def _strength(self, games: int) -> Iterator[dict[str, Any]]:
        rules = self.request.arguments["rules"]
        for who, names in self._lineups():
            if result := self._play(Trial.of(self.request, names, self.seats, rules, games)):
                own = result["strategies"][0]
                yield who | {"games": result["games"]} | {k: own[k] for k in ("win_share", "score")}

    def _lineups(self) -> Iterator[tuple[dict[str, str], list[str]]]:
        """Alone among each baseline that the game has. Without rivals, each plays on its own."""
        baselines = [name for name in OPPONENTS if name in built_in(self.game)]
        if self.setup.outcome.competitive:
            yield from (({"against": name}, self._among(name, self.seats)) for name in baselines)
        else:
            names = dict.fromkeys((self.player.name, *baselines))
            yield from (({"played_by": name}, [name]) for name in names)

    def summary(self) -> dict[str, Any]:
        games = self.request.arguments["games"]
        if games is not None:
            games = whole_number("games", games, 1, MAX_GAMES // _STRENGTH_FACTOR)
        is_counted, pilot = games is None, None
        if self._compiles():
            self._look_for_shared_state()
            pilot = self._pilot()
        games = games or (self._affordable_games(pilot) if pilot else 0)
        checks = list(self._trials(games)) if pilot else []
        strength = [] if self.problems else list(self._strength(games * _STRENGTH_FACTOR))
        return {
            **summary_head(self.request, self.setup, self.played, self.deals),
            "checked": "strategy",
            "strategy": described(self.player) | {"compiled": self.player.strategy.compiled},
            "passed": not self.problems,
            "problems": list(self.problems.values()),
            "checks": checks,
            "speed": _speed(pilot) if pilot else None,
            "strength": strength,
            **(smaller_count([self._self_play(1).match]) if is_counted else {}),
            "versions": versions(),
        }
