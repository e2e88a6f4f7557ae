"""The tallies and tables of the statistics that Pom Pom and Pompeji keep for themselves."""

from collections.abc import Sequence

import numpy as np

from simulate.core.game import Tables, Tallies
from simulate.engine.match import Match, Played
from simulate.experiments.shared.outcomes import estimated


def own_tallies(played: Played, slots: Sequence[Sequence[int]]) -> Tallies:
    games, seats = played.game_tallies, played.seat_tallies
    return {f"game.{name}": games[name] for name in games.dtype.names or ()} | {
        f"strategy.{name}": np.array([seats[name][:, held].sum(axis=1) for held in slots])
        for name in seats.dtype.names or ()
    }


def own_tables(match: Match, deals: int, tallies: Tallies) -> Tables:
    def under(prefix: str) -> Tallies:
        return {n.removeprefix(prefix): t for n, t in tallies.items() if n.startswith(prefix)}

    setup, metrics = match.setup, match.setup.game.measures.statistics
    tables = metrics.game_tables(setup, under("game."))
    for index, entrant in enumerate(match.entrants):
        own = {name: tally[index] for name, tally in under("strategy.").items()}
        for name, rows in metrics.strategy_tables(setup, own).items():
            tables.setdefault(name, []).extend({"strategy": entrant.name} | row for row in rows)
    return {name: [estimated(row, deals) for row in rows] for name, rows in tables.items()}
