"""Which actions a player takes, what they are worth, and how many of its decisions matter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simulate.core.game import Counts, Ratio, Setup, Tallies
from simulate.engine.forks import run_forks
from simulate.engine.job import Chunk
from simulate.engine.table import GROUPS
from simulate.experiments.playtest import surveying
from simulate.experiments.shared.command import totals
from simulate.experiments.shared.experiment import OneMatch
from simulate.experiments.shared.outcomes import estimate, estimated
from simulate.experiments.shared.request import Request
from simulate.stats.comparisons import FEWEST_CASES
from simulate.stats.intervals import DIFFERENCE_BOUNDS, Estimate

# An action is as good as never taken, or never passed over, at this part of a random player's rate.
_RARE = 0.04
_NOT_RARE = 0.2  # and above this part it is a real choice
_NEARLY_ALWAYS = 0.9
_SHARES_OF_FORKS = 0.35, 0.35, 0.3  # for the suspects, for all rows, and for probing decisions
_PLAY_OUTS_A_PROBE = 30


@dataclass(frozen=True)
class Rows:
    """Every action by its number, and then every kind of action."""

    names: list[str]
    kind_of: Counts

    @classmethod
    def of(cls, setup: Setup) -> "Rows":
        game, names = setup.game, [""] * setup.game.actions.size
        kinds: dict[str, int] = {}
        kind_of = np.zeros(game.actions.size, np.int64)
        for action in game.actions.every:
            names[action] = name = _name_of(setup, action)
            kind_of[action] = len(names) + kinds.setdefault(name.partition(" ")[0], len(kinds))
        return cls(names + list(kinds), kind_of)

    def actions_of(self, name: str) -> tuple[int, ...]:
        """Of a kind, or else the one action of that name."""
        row = max(row for row, other in enumerate(self.names) if other == name)
        is_kind = row >= len(self.kind_of)
        return tuple(np.flatnonzero(self.kind_of == row).tolist()) if is_kind else (row,)


def _name_of(setup: Setup, action: int) -> str:
    try:
        return setup.action_name(action)
    except LookupError:  # such as a symbol that this board does not have
        return ""


def _seldom(total: Counts, rate: float) -> tuple[Any, Any]:
    """By row, whether it is taken, and whether it is passed over, at no more than this part of a
    random player's rate. Each is masked where there were too few cases to tell."""
    opened, chosen = total[:, surveying.OPEN], total[:, surveying.CHOSEN]
    even = total[:, surveying.EVEN] / surveying.EVEN_UNIT
    passed_over = opened - chosen <= rate * np.minimum(opened - even, opened / 2)
    return (
        np.ma.masked_where(even < FEWEST_CASES, chosen <= rate * even),
        np.ma.masked_where(opened - even < FEWEST_CASES, passed_over),
    )


def never_or_always(total: Counts) -> list[str | None]:
    """For each row of summed tallies, "never" or "always" if the player as good as does so."""
    never, always = (seldom.filled(False) for seldom in _seldom(total, _RARE))
    return ["never" if n else "always" if a else None for n, a in zip(never, always, strict=True)]


def real_choices(total: Counts) -> list[Counts]:
    """The rows that the player is far from never taking, and those far from always taking."""
    return [np.flatnonzero(~seldom.filled(True)) for seldom in _seldom(total, _NOT_RARE)]


def neglected_rows(total: Counts) -> Counts:
    """Those that are no real choice. Some are still taken where it no longer matters."""
    return np.flatnonzero(_seldom(total, _NOT_RARE)[0].filled(False))


def fork_plan(counted: Tallies, games: int, play_outs: int) -> dict[str, Any]:
    """The arguments that spread so many play-outs over so many games, evenly among the rows."""
    total, counts = counted["sums"].sum(axis=0), counted["counts"].sum(axis=0)
    scale = games / max(int(counted["deals"].sum()), 1)
    chosen = total[:, surveying.CHOSEN]
    cases = scale * np.column_stack([total[:, surveying.OPEN] - chosen, chosen])
    suspects = np.array([[how == "never", how == "always"] for how in never_or_always(total)])
    for_suspects, for_all, for_probes = (share * play_outs for share in _SHARES_OF_FORKS)
    wanted = for_all / max((cases > 0).sum(), 1) + suspects * for_suspects / max(suspects.sum(), 1)
    choices = scale * max(int(counts[surveying.DECISIONS] - counts[surveying.FORCED]), 1)
    return {
        "rates": np.minimum(wanted / np.maximum(cases, 1), 1).round(6).tolist(),
        "probe_rate": round(min(for_probes / _PLAY_OUTS_A_PROBE / choices, 1), 6),
    }


class Choices(OneMatch):
    """With the arguments of a `fork_plan` it forks its games, and otherwise it only counts."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.rows = Rows.of(self.setup)
        self._rates = np.array(self.arguments.get("rates", np.zeros((len(self.rows.names), 2))))

    def compile(self) -> None:
        super().compile()
        surveying.survey_kernel(self.game)

    def chunk(self, start: int, stop: int, detail: Any) -> Chunk:
        match, rows = self.matches[0], len(self.rows.names)
        tallies = {
            "sums": np.zeros((GROUPS, rows, surveying.SUMS), np.int64),
            "counts": np.zeros((GROUPS, surveying.COUNTS), np.int64),
            "winning": np.zeros(rows, np.int64),
        }
        world, members = match.new_state(), np.zeros(rows, np.int64)
        survey = surveying.Survey(
            rows=rows,
            by_score=self.setup.outcome.aim == "score",
            forks="rates" in self.arguments,
            probe_rate=self.arguments.get("probe_rate", 0.0),
            kind_of=self.rows.kind_of,
            members=members,
            rates=self._rates,
            world=world._address,
            **tallies,
        )
        table = run_forks(match, surveying.survey_kernel(self.game), survey, start, stop)
        dealt = np.bincount(np.arange(start, stop) % GROUPS, minlength=GROUPS)
        return Chunk(start, stop, totals(table) | tallies | {"deals": dealt})

    def _gain(self, gains: Counts, cases: Counts) -> Ratio:
        if self.setup.outcome.aim != "score":
            return Ratio(gains, cases, DIFFERENCE_BOUNDS, self.game.whole_win, conditional=True)
        low, high = self.setup.score_bounds
        return Ratio(gains, cases, (low - high, high - low), conditional=True)

    def _table(
        self, key: str, rows: Sequence[int], deals: int, tallies: Tallies
    ) -> list[dict[str, Any]]:
        decisions, found = (
            tallies["counts"][:, surveying.DECISIONS],
            never_or_always(tallies["sums"].sum(axis=0)),
        )
        # An older run did not count these.
        winning, chosen = tallies.get("winning", 0), tallies["sums"][..., surveying.CHOSEN].sum(0)
        wins_at_once = (winning > _NEARLY_ALWAYS * chosen) & (self.setup.outcome.aim != "score")
        table = []
        for row in rows:
            own = tallies["sums"][:, row].T
            ratios = {
                "legal": Ratio(own[surveying.LEGAL], decisions),
                "chosen": Ratio(own[surveying.CHOSEN], own[surveying.OPEN], conditional=True),
                "instead": self._gain(own[surveying.PASSED_GAIN], own[surveying.PASSED_FORKS]),
                "over_others": self._gain(own[surveying.CHOSEN_GAIN], own[surveying.CHOSEN_FORKS]),
            }
            table.append(
                {key: self.rows.names[row]}
                | estimated(ratios, deals)
                | {"habit": found[row], "wins_at_once": bool(wins_at_once[row])}
            )
        return table

    def results(self, deals: int, tallies: Tallies) -> dict[str, Any]:
        rows, counts = self.rows, tallies["counts"].T
        was_legal = tallies["sums"].sum(axis=0)[:, surveying.LEGAL]
        # A game's own numbering may have room for actions that its rules never have.
        has_kit_numbering = bool(self.game.actions.stretches)
        actions = [
            action for action in self.game.actions.every if has_kit_numbering or was_legal[action]
        ]
        sizes = np.bincount(rows.kind_of[actions], minlength=len(rows.names))
        forced = estimate(Ratio(counts[surveying.FORCED], counts[surveying.DECISIONS]), deals)
        idle = estimate(Ratio(counts[surveying.IDLE], counts[surveying.PROBED]), deals)
        return {
            "actions": self._table("action", actions, deals, tallies),
            "kinds": self._table("kind", np.flatnonzero(sizes > 1).tolist(), deals, tallies),
            "choices": {"forced": forced, "no_difference": _of_the_rest(idle, forced)},
        }


def _of_the_rest(share: Estimate | None, others: Estimate | None) -> Estimate | None:
    """A share of what `others` leaves, as a share of the whole."""
    if not (share and others):
        return None
    return {
        "mean": share["mean"] * (1 - others["mean"]),
        "low": share["low"] * (1 - others["high"]),
        "high": share["high"] * (1 - others["low"]),
    }
