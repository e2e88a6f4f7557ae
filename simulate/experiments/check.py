"""`check`: is this strategy sound? It is tried at every player count and variant of the rules."""

from collections.abc import Iterator
from typing import Any, Unpack

from simulate.core.errors import DoesNotCompile, Fault
from simulate.core.settings import as_text, whole_number
from simulate.engine import differences, twins
from simulate.engine.pools import interruptibly
from simulate.engine.sharing import changed_outside_memory
from simulate.experiments.run import Run
from simulate.experiments.shared.execution import check_options, execute
from simulate.experiments.shared.experiment import MAX_GAMES, described, versions
from simulate.experiments.shared.request import (
    GameName,
    GameOptions,
    Request,
    StrategyName,
    Workers,
)
from simulate.experiments.shared.result import Result

OPPONENTS = ("random", "greedy")
_DEFAULT_GAMES = 2000  # for each table, if the strategy is quick enough
_SECONDS = 20  # about what a slow strategy's trials take in all
_STRENGTH_FACTOR = 10
_COMPARING_SECONDS, _COMPARED_DEALS = 8, 12  # the seconds are for all tables together


class CheckOptions(GameOptions, Workers, total=False):
    games: int | float | str | None


def check(game: GameName, strategy: StrategyName, **options: Unpack[CheckOptions]) -> Result:
    """Look for errors, illegal actions, writes to the view, play that does not repeat, state that
    seats share, and compiled play that differs from the Python.

    `games` is for each table tried; by default it is fitted to the strategy's speed.
    """
    check_options(options, CheckOptions)
    request = Request.new("check", game, options, strategies=[strategy])
    return Result(_Check(request, options).summary())


class _Check:
    def __init__(self, request: Request, options: CheckOptions) -> None:
        self.request, self.game = request, request.game
        self.workers = {"threads": options.get("threads"), "cluster": options.get("cluster")}
        self.player = request.roster().player(str(request.arguments["strategies"][0]))
        given, rules = request.arguments["players"], request.arguments["rules"]
        self.seats = self._run(
            [self.player.name], given or self.game.default_players, rules, 1
        ).setup.players
        self.tables = [
            (seats, variant | rules)
            for seats in (self.game.players if given is None else [self.seats])
            for variant in self.game.variants
        ]
        self.problems: dict[str, dict[str, Any]] = {}
        self.played = self.deals = 0

    def _run(self, names: list[str], seats: Any, rules: dict[str, Any], games: int) -> Run:
        arguments = self.request.arguments | {"strategies": names, "players": seats, "rules": rules}
        arguments |= {"games": games, "seats": "rotate", "precision": None, "keep_games": False}
        request = self.request
        return _Trial(Request("run", arguments, request.sources, request.objects, request.live))

    def _play(self, run: Run, **workers: Any) -> Result | None:
        """None if the strategy failed, which is then on the list of problems."""
        try:
            result = execute(run, workers or self.workers)
        except Fault as error:
            self._report(error.kind, str(error), error.position)
            return None
        self.played, self.deals = self.played + result["games"], self.deals + result["deals"]
        return result

    def _report(self, kind: str, message: str, position: str | None = None) -> None:
        self.problems.setdefault(kind, {"kind": kind, "message": message, "position": position})

    def _compiles(self) -> bool:
        try:
            interruptibly(self._self_play(1).compile)
        except DoesNotCompile as error:
            if not error.writes_to_view:
                raise
            self._report("write to the view", error.problem)
        return not self.problems

    def _self_play(self, games: int) -> Run:
        return self._run([self.player.name], self.seats, self.request.arguments["rules"], games)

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
        seconds = _COMPARING_SECONDS / len(self.tables)
        found = interruptibly(
            lambda: twins.find_difference(
                run.setup, self.player, run.seed, _COMPARED_DEALS, seconds
            )
        )
        if found:
            self._report(differences.KIND, found.message, found.position)
        return not found

    def _speed(self) -> dict[str, float] | None:
        """Self-play on one thread, for long enough to time."""
        games = 1
        while result := self._play(self._self_play(games), threads=1):
            seconds = result["timing"]["play_seconds"]
            if seconds > 0.15:
                return {
                    f"{unit}_per_second": result[unit] / seconds for unit in ("games", "decisions")
                }
            games *= 4
        return None

    def _trials(self, games: int) -> Iterator[dict[str, Any]]:
        for seats, rules in self.tables:
            # Random rivals lead into positions that sensible play never reaches.
            run = self._run([self.player.name] + ["random"] * (seats - 1), seats, rules, games)
            first = self._play(run)
            again = first and self._play(run)
            repeats = first and again and all(first[k] == again[k] for k in ("digest", "decisions"))
            if again and not repeats:
                self._report(
                    "does not repeat",
                    f"{self.player.name} played other games the second time with the same seed. "
                    "Draw from rng, never from np.random, and remember things only in a memory.\n"
                    f"Run this twice to see it: {run.command_line()}",
                )
            yield {
                "players": seats,
                "options": ", ".join(f"{k}={as_text(v)}" for k, v in rules.items()) or "default",
                "games": run.games_in(run.deals),
                "passed": bool(repeats) and self._agrees_with_python(run),
            }

    def _strength(self, games: int) -> Iterator[dict[str, Any]]:
        for opponent in OPPONENTS:
            names = [self.player.name] + [opponent] * (self.seats - 1)
            if result := self._play(
                self._run(names, self.seats, self.request.arguments["rules"], games)
            ):
                own = result["strategies"][0]
                yield {"against": opponent, "games": result["games"]} | {
                    k: own[k] for k in ("win_share", "score")
                }

    def summary(self) -> dict[str, Any]:
        games = self.request.arguments["games"]
        if games is not None:
            games = whole_number("games", games, 1, MAX_GAMES // _STRENGTH_FACTOR)
        speed = None
        if self._compiles():
            self._look_for_shared_state()
            speed = self._speed()
        if games is None:
            affordable = (speed or {}).get("games_per_second", 0) * _SECONDS / len(self.tables)
            games = max(1, min(int(affordable), _DEFAULT_GAMES))
        checks = list(self._trials(games)) if speed else []
        strength = [] if self.problems else list(self._strength(games * _STRENGTH_FACTOR))
        return {
            "command": "check",
            "game": self.game.name,
            "title": self.game.title,
            "players": self.seats,
            "seed": self.request.arguments["seed"],
            "games": self.played,
            "deals": self.deals,
            "partial": False,
            "strategy": described(self.player) | {"compiled": self.player.strategy.compiled},
            "passed": not self.problems,
            "problems": list(self.problems.values()),
            "checks": checks,
            "speed": speed,
            "strength": strength,
            "versions": versions(),
        }


class _Trial(Run):
    """A run with no games for a viewer, and none of the quick looks that `check` takes in depth."""

    warnings = []  # noqa: RUF012

    def recordings(self, tallies: Any) -> Any:
        return None
