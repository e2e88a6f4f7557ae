"""Is this game sound? Random players try it at every player count and the ends of each option."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simulate.core.errors import InputError
from simulate.core.listener import listener
from simulate.core.parsing import whole_number
from simulate.core.shell import command_text
from simulate.engine import differences
from simulate.engine.effort import MILLION, is_compiled, smaller_count
from simulate.engine.global_state import changed_outside_state
from simulate.engine.match import Match
from simulate.engine.rule_comparison import compare_rules
from simulate.experiments.check import census, leaks, playing
from simulate.experiments.check.actions import LegalActions
from simulate.experiments.check.findings import Finding, check_command, note, quoting
from simulate.experiments.check.likeness import Likeness
from simulate.experiments.check.played_states import PlayedStates
from simulate.experiments.check.tables import (
    Rules,
    Trial,
    options_text,
    summary_head,
    tables_of,
    usual_setup,
)
from simulate.experiments.check.worlds import Worlds
from simulate.experiments.shared.command import MAX_GAMES, versions
from simulate.experiments.shared.experiment import described
from simulate.experiments.shared.request import Request
from simulate.loading.catalog import strategies_in

_DEFAULT_GAMES, _RECORDED_GAMES, _COMPARED_GAMES = 10_000, 300, 12  # at most, for each table
# Millions of effort for each kind of look, at all tables together.
_PLAYING, _RECORDING, _COMPARING, _SAMPLING, _SEARCHING = 4.0, 4.0, 4.0, 3.0, 6.0
_USUAL_TABLE_SHARE = 0.25  # of that effort, beyond its equal part
_SEARCHED_GAMES = 20  # times those recorded, for each player and table


class GameCheck:
    def __init__(self, request: Request, share: float = 1.0) -> None:
        """`share` is the part of the usual effort that it spends."""
        self.request, self.game, self._share = request, request.game, share
        self.setup, self.tables = usual_setup(request), tables_of(request)
        usual = self.setup.players, self.setup.given
        self.usual = next(
            (t for t in self.tables if t == usual),
            next(t for t in self.tables if t[0] == self.setup.players),
        )
        games = request.arguments["games"]
        self.games = None if games is None else whole_number("games", games, 1, MAX_GAMES)
        self.recorded_games = min(self.games or _RECORDED_GAMES, _RECORDED_GAMES)
        self.is_compiled = is_compiled(self.game)
        self.legal = LegalActions(self.game)
        self.found: dict[tuple[Any, ...], Finding] = {}
        self.checks: list[dict[str, Any]] = []
        self.batches: list[playing.Batch] = []

    def _match(self, table: tuple[int, Rules], player: str = "random") -> Match:
        return Trial.of(self.request, [player], *table, games=1).match

    def _add(self, finding: Finding) -> None:
        self.found.setdefault(finding.identity, finding)

    @property
    def _problems(self) -> list[Finding]:
        return [finding for finding in self.found.values() if finding.fails]

    def _look(self) -> None:
        self._match(self.usual).compile()
        if not self.is_compiled:  # compiled code cannot write to a global
            self._look_for_shared_state(self._match(self.usual))
        # The usual table goes first, so that a problem is shown there if it can be.
        for table in sorted(self.tables, key=lambda table: table != self.usual):
            self._try(table)
        self._search_for_actions()
        for finding in (*self._never_legal(), *self._notes()):
            self._add(finding)

    def _look_for_shared_state(self, match: Match) -> None:
        if changed := changed_outside_state(match):
            at = next(iter(changed.values()))
            message = (
                f"The rules change {', '.join(changed)} as they run{quoting(at)}\nEvery game and "
                "every world of a search shares that. Keep all that changes in a field of the "
                "state; for a mere cache, use functools.cache."
            )
            self._add(Finding("shared state", message, at, command=check_command(match)))

    def _try(self, table: tuple[int, Rules]) -> None:
        share = (1 - _USUAL_TABLE_SHARE) / len(self.tables)
        share += _USUAL_TABLE_SHARE if table == self.usual else 0
        share *= self._share * MILLION
        match, effort = self._match(table), math.inf if self.games else _PLAYING * share
        batch = playing.Batch(match, self.games or _DEFAULT_GAMES, effort)
        self.batches.append(batch)
        findings = [batch.finding] if batch.finding else []
        findings += self._inspect(match, share, not findings, is_usual=table == self.usual)
        seats, rules = table
        for finding in findings:
            heading = f"With {seats} player{'s' if seats > 1 else ''}"
            heading += f" and {options_text(rules)}:" if rules else ":"
            self._add(replace(finding, message=f"{heading}\n{finding.message}"))
        row = {"players": seats, "options": options_text(rules), "games": batch.games}
        self.checks.append(row | {"passed": not any(found.fails for found in findings)})
        listener().progress(sum(batch.games for batch in self.batches), None)

    def _inspect(self, match: Match, share: float, is_sound: bool, is_usual: bool) -> list[Finding]:
        """Record some games, and test every position of them.

        Sampled worlds are tested only if the real games are sound, or they would repeat the same
        faults.
        """
        positions = PlayedStates(match, range(self.recorded_games), _RECORDING * share)
        self.legal.add(positions)
        if not len(positions):
            return []
        unrepeatable = list(playing.unrepeatable_games(positions, _RECORDING * share / 4))
        wrong = [*unrepeatable, *census.miscounts(positions)]
        if self.is_compiled and not unrepeatable:
            wrong += self._differences(match, _COMPARING * share)
        if is_sound and not wrong:
            wrong += Worlds(positions).findings(_SAMPLING * share)
        is_sampled = not self.game.knowledge.unsampled and positions.has_secrets
        if is_sound and is_sampled and is_usual and not wrong:
            wrong += Likeness(positions).findings(self.recorded_games)
        return [*wrong, *leaks.open_decks(positions), *leaks.revealing_numbers(positions)]

    def _differences(self, match: Match, effort: float) -> Iterator[Finding]:
        if found := compare_rules(match, _COMPARED_GAMES, effort):
            command = check_command(match)
            yield Finding(differences.KIND, found.message, None, found.position, command)

    def _search_for_actions(self) -> None:
        """A kind of action that has not come up may be rare, or may take good play to reach."""
        if not self.legal.dead_kinds or self._is_cut_short:
            return
        own = strategies_in(self.game.source.module).items()
        names = [n for n, s in own if self.game.descends_from(s.game) and not n.startswith("_")]
        trials = [(table, name) for name in ("random", *names) for table in self.tables]
        deals = range(self.recorded_games, self.recorded_games * (1 + _SEARCHED_GAMES))
        for table, name in trials:
            if not self.legal.dead_kinds:
                return
            match = self._match(table, name)
            try:
                match.compile()
            except InputError:  # that is for the strategy's own check to say
                continue
            self.legal.add(PlayedStates(match, deals, _SEARCHING * MILLION / len(trials)))

    @property
    def _is_cut_short(self) -> bool:
        """Whether faults have kept games from their later stages."""
        return any(b.finding and b.finding.kind != "does not end" for b in self.batches)

    def _never_legal(self) -> Iterator[Finding]:
        arguments = self.request.arguments
        is_narrowed = arguments["players"] is not None or bool(arguments["rules"])
        words = ["pomsim", "check", self.request.game_text, "--seed", str(arguments["seed"])]
        return self.legal.findings(command_text(words), not (is_narrowed or self._is_cut_short))

    def _notes(self) -> Iterator[Finding]:
        if self.game.knowledge.unsampled:
            yield note(
                "no search",
                f"flatmc and ismcts cannot play, as they have no way to guess "
                f"{', '.join(self.game.knowledge.unsampled)}. "
                "Set that under @game.sample.",
            )
        has_steps = any(batch.decisions > batch.games for batch in self.batches)
        if has_steps and not any(batch.has_turns for batch in self.batches):
            yield note(
                "no turns",
                "state.turn stays at 1, so reports cannot say how long a game is or who leads "
                "when. Call state.end_turn() as a turn ends.",
            )

    def _speed(self) -> dict[str, float] | None:
        usual = next(iter(self.batches), None)
        if not (usual and usual.seconds):
            return None
        counts = {"games": usual.games, "decisions": usual.decisions}
        return {f"{unit}_per_second": count / usual.seconds for unit, count in counts.items()}

    def summary(self) -> dict[str, Any]:
        if stuck := playing.unless_stuck(self._look):
            self._add(stuck)
        played = sum(batch.games for batch in self.batches)
        return {
            **summary_head(self.request, self.setup, played, played),
            "checked": "game",
            "strategy": described(self.request.roster().player("random")),
            "compiled": self.is_compiled,
            "passed": not self._problems,
            "problems": [problem.as_json() for problem in self._problems],
            "notes": [
                {"kind": found.kind, "message": found.message}
                for found in self.found.values()
                if not found.fails
            ],
            "checks": sorted(self.checks, key=lambda row: row["players"]),
            "inspected_games": self.legal.games,
            "actions": self.legal.as_json(),
            "speed": self._speed(),
            **smaller_count([self._match(self.usual)]),
            "versions": versions(),
        }
