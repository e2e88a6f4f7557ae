"""The tables at which a check plays: each player count, under each variation of the options."""

from dataclasses import asdict
from typing import Any

from simulate.core.errors import InputError
from simulate.core.game import Setup
from simulate.core.parsing import as_text
from simulate.experiments.run import Run
from simulate.experiments.shared.request import Request
from simulate.loading.catalog import set_up

Rules = dict[str, Any]


class Trial(Run):
    """A run that records no games for a report, and gives no warnings: `check` tests in depth."""

    warnings = []  # noqa: RUF012

    @classmethod
    def of(cls, request: Request, names: list[str], seats: int, rules: Rules, games: int) -> Run:
        arguments = {"strategies": names, "players": seats, "rules": rules, "games": games}
        return cls(request.derived("run", arguments))

    def recordings(self, tallies: Any) -> Any:
        return None


def usual_setup(request: Request) -> Setup:
    """With the players and the options that were asked for."""
    given, rules = request.arguments["players"], request.arguments["rules"]
    seats = request.game.default_players if given is None else given
    return set_up(request.game, seats, rules, request.sources)


def tables_of(request: Request) -> list[tuple[int, Rules]]:
    """(players, options). What the user has set stays as it is."""
    game, usual = request.game, usual_setup(request)
    tables: list[tuple[int, Rules]] = []
    for seats in game.players if request.arguments["players"] is None else [usual.players]:
        for variant in game.check_options:
            table = seats, variant | usual.given
            if table not in tables and (not usual.given or _is_possible(request, *table)):
                tables.append(table)
    return tables


def _is_possible(request: Request, seats: int, rules: Rules) -> bool:
    """An option with a value for each seat, for one, fits a single player count."""
    try:
        set_up(request.game, seats, rules, request.sources)
    except InputError:
        return False
    return True


def options_text(rules: Rules) -> str:
    return ", ".join(f"{name}={as_text(value)}" for name, value in rules.items()) or "default"


def summary_head(request: Request, setup: Setup, games: int, deals: int) -> dict[str, Any]:
    return {
        "command": "check",
        "game": setup.game.name,
        "title": setup.game.title,
        "outcome": asdict(setup.outcome),
        "players": setup.players,
        "seed": request.arguments["seed"],
        "games": games,
        "deals": deals,
        "partial": False,
    }
