"""One question, put to several tables."""

from collections.abc import Callable
from typing import Any

from simulate.core.errors import InputError
from simulate.experiments.shared.experiment import Experiment, described
from simulate.experiments.shared.request import Request
from simulate.experiments.shared.tables import MAX_TABLES, table_arguments
from simulate.experiments.studies.answers import answers
from simulate.experiments.studies.parts import Part
from simulate.experiments.studies.study import Study, StudyContext


class Across(Study):
    """The summary is that of the first table, with every table's under `by_table`."""

    def __init__(self, request: Request, kind: Callable[[Request], Experiment]) -> None:
        super().__init__(request)
        given, games = self.arguments["tables"], self.arguments["games"]
        if len(given) >= MAX_TABLES:
            raise InputError(f"That makes {len(given) + 1} tables, and the limit is {MAX_TABLES}.")
        self.parts = [Part(kind, {"games": games})]
        self.first = self.built(self.parts[0])
        self._varies_players = "players" in getattr(self.first, "axes", ())
        players = None if self._varies_players else self.first.matches[0].setup.players
        for table in given:
            own = table_arguments(table, self.arguments["strategies"], players)
            self.parts.append(self.parts[0].with_arguments(**own))
        tables = [self.built(part) for part in self.parts]
        self.names = [self._name_of(table) for table in tables]
        if twice := next((name for name in self.names if self.names.count(name) > 1), None):
            raise InputError(f"The table {twice} is given twice.")
        self.matches = [match for table in tables for match in table.matches]
        if len({match.setup.outcome for match in self.matches}) > 1:
            raise InputError("A game alone has another aim than one with rivals. Ask them apart.")
        self.games = self.first.games

    def _name_of(self, table: Any) -> str:
        names = " ".join(player.name for player in table.given)
        return names if self._varies_players else f"{names}@{table.matches[0].setup.players}"

    def compile(self) -> None:
        for part in self.parts:
            self.ready(part)

    def command_words(self) -> list[str]:
        return self.first.command_words() + [
            word for name in self.names[1:] for word in ("--table", name)
        ]

    def games_flag(self) -> Any:
        """Left out, it may be another number at each table."""
        return self.arguments["games"]

    def prepared(self, context: StudyContext, number: int) -> Part:
        """What the table of this number plays."""
        return self.parts[number]

    def run_steps(self, context: StudyContext) -> None:
        context.summary["strategies"] = [described(p) for p in self.first.matches[0].entrants]
        rows = []
        for number, name in enumerate(self.names):
            part = self.prepared(context, number)
            context.status = f"Playing at the table {name}." if len(self.names) > 1 else "Playing."
            progress, table = context.finish(part), context.build(part)
            games, deals = table.played(progress)
            head = {"table": name, "players": table.matches[0].setup.players}
            rows.append(head | {"games": games, "deals": deals} | context.results(part))
        context.summary |= context.results(self.prepared(context, 0))
        if len(rows) > 1:
            outcome = self.matches[0].setup.outcome
            context.summary |= {"by_table": rows} | answers(self.request.command, outcome, rows)
